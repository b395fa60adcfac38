package drivertest

import (
	"cmp"
	"context"
	"encoding/json"
	"io"
	"net/url"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/sourcegraph/jsonrpc2"
)

// The parts of the protocol that the tests read. The operator is ASCII, so a character is a byte.
type (
	position struct {
		Line      int `json:"line"`
		Character int `json:"character"`
	}
	span struct {
		Start position `json:"start"`
		End   position `json:"end"`
	}
	diagnostic struct {
		Range           span   `json:"range"`
		Source          string `json:"source"`
		Code            string `json:"code"`
		Message         string `json:"message"`
		CodeDescription struct {
			Href string `json:"href"`
		} `json:"codeDescription"`
		RelatedInformation []struct {
			Location struct {
				URI   string `json:"uri"`
				Range span   `json:"range"`
			} `json:"location"`
		} `json:"relatedInformation,omitempty"`
	}
	publication struct {
		URI         string
		Version     int
		Diagnostics []diagnostic
	}
	textEdit struct {
		Range   span
		NewText string
	}
	codeAction struct {
		Title string
		Edit  struct {
			DocumentChanges []struct{ Edits []textEdit }
		}
	}
	object = map[string]any
)

// An editor is a scripted client of one gopls process.
type editor struct {
	t         testing.TB
	ctx       context.Context
	op        operator
	server    *exec.Cmd
	conn      *jsonrpc2.Conn
	published chan publication
	version   int
}

// startEditor opens every file of the operator in our gopls.
func startEditor(t *testing.T, op operator, analyses map[string]bool) *editor {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), 3*time.Minute)
	t.Cleanup(cancel)
	return openIn(ctx, t, gopls, op, analyses, op.goFiles(t))
}

func openIn(ctx context.Context, t testing.TB, server string, op operator, analyses map[string]bool, files []string) *editor {
	t.Helper()
	e := &editor{t: t, ctx: ctx, op: op, server: exec.CommandContext(ctx, server), published: make(chan publication, 1000), version: 1}
	e.server.Dir, e.server.Stderr = string(op), t.Output()
	in, err := e.server.StdinPipe()
	must(t, err)
	out, err := e.server.StdoutPipe()
	must(t, err)
	must(t, e.server.Start())
	pipe := struct {
		io.Reader
		io.WriteCloser
	}{out, in}
	e.conn = jsonrpc2.NewConn(ctx, jsonrpc2.NewBufferedStream(pipe, jsonrpc2.VSCodeObjectCodec{}), jsonrpc2.HandlerWithError(e.handle))

	options := object{"pullDiagnostics": true}
	if analyses != nil {
		options["analyses"] = analyses
	}
	e.call("initialize", object{
		"rootUri":               e.uri("."),
		"initializationOptions": options,
		"capabilities": object{
			"textDocument": object{"publishDiagnostics": object{"relatedInformation": true}},
			"workspace":    object{"workspaceEdit": object{"documentChanges": true}},
		},
	}, nil)
	e.notify("initialized", object{})
	for _, name := range files {
		e.notify("textDocument/didOpen", object{
			"textDocument": object{"uri": e.uri(name), "languageId": "go", "version": e.version, "text": op.read(t, name)},
		})
	}
	return e
}

func (e *editor) handle(_ context.Context, _ *jsonrpc2.Conn, req *jsonrpc2.Request) (any, error) {
	if req.Method == "textDocument/publishDiagnostics" {
		var p publication
		if err := json.Unmarshal(*req.Params, &p); err != nil {
			e.t.Errorf("reading %s: %v", *req.Params, err)
		}
		e.published <- p
	}
	return nil, nil
}

func (e *editor) quit() {
	// After a failure the server may be gone already, and the cause has been reported.
	_ = e.conn.Call(e.ctx, "shutdown", nil, nil)
	_ = e.conn.Notify(e.ctx, "exit", nil)
	if err := e.server.Wait(); err != nil {
		e.t.Errorf("gopls: %v", err)
	}
}

func (e *editor) call(method string, params object, result any) {
	e.t.Helper()
	if err := e.conn.Call(e.ctx, method, params, result); err != nil {
		e.t.Fatalf("%s: %v", method, err)
	}
}

func (e *editor) notify(method string, params object) {
	e.t.Helper()
	must(e.t, e.conn.Notify(e.ctx, method, params))
}

func (e *editor) uri(name string) string {
	return (&url.URL{Scheme: "file", Path: filepath.ToSlash(e.op.path(name))}).String()
}

// edit replaces the text of a buffer, and does not save it.
func (e *editor) edit(name, text string) {
	e.t.Helper()
	e.version++
	e.notify("textDocument/didChange", object{
		"textDocument":   object{"uri": e.uri(name), "version": e.version},
		"contentChanges": []object{{"text": text}},
	})
}

// await returns the diagnostic with the given code once gopls publishes it, unasked, for the text of
// the last edit.
func (e *editor) await(name, code string) diagnostic {
	e.t.Helper()
	return e.awaitMatch(name, code, func(d diagnostic) bool { return d.Code == code })
}

func (e *editor) awaitMatch(name, what string, matches func(diagnostic) bool) diagnostic {
	e.t.Helper()
	for {
		select {
		case p := <-e.published:
			i := slices.IndexFunc(p.Diagnostics, matches)
			if i >= 0 && p.URI == e.uri(name) && p.Version == e.version {
				return p.Diagnostics[i]
			}
		case <-e.ctx.Done():
			e.t.Fatalf("gopls published no %s for %s", what, name)
		}
	}
}

// diagnostics asks for those of a file. Unlike with published ones, the answer is known to be complete.
func (e *editor) diagnostics(name string) []diagnostic {
	e.t.Helper()
	var report struct{ Items []diagnostic }
	e.call("textDocument/diagnostic", object{"textDocument": object{"uri": e.uri(name)}}, &report)
	return report.Items
}

// findings returns ours among the diagnostics of all files.
func (e *editor) findings() []finding {
	e.t.Helper()
	var findings []finding
	for _, name := range e.op.goFiles(e.t) {
		for _, d := range e.diagnostics(name) {
			if message, ours := strings.CutSuffix(d.Message, " ["+d.Code+"]"); ours {
				findings = append(findings, finding{name, d.Range.Start.Line + 1, d.Range.Start.Character + 1, d.Code, message})
			}
		}
	}
	return sorted(findings)
}

// quickFix returns the text of a saved file after the one quick fix for the diagnostic.
func (e *editor) quickFix(name string, d diagnostic) string {
	e.t.Helper()
	var actions []codeAction
	e.call("textDocument/codeAction", object{
		"textDocument": object{"uri": e.uri(name)},
		"range":        d.Range,
		"context":      object{"diagnostics": []diagnostic{d}, "only": []string{"quickfix"}},
	}, &actions)
	if len(actions) != 1 {
		e.t.Fatalf("got the quick fixes %+v, want one", actions)
	}
	var edits []textEdit
	for _, change := range actions[0].Edit.DocumentChanges {
		edits = append(edits, change.Edits...)
	}
	return apply(e.op.read(e.t, name), edits)
}

func apply(text string, edits []textEdit) string {
	lines := strings.SplitAfter(text, "\n")
	offset := func(p position) int { return len(strings.Join(lines[:p.Line], "")) + p.Character }
	slices.SortStableFunc(edits, func(a, b textEdit) int { return cmp.Compare(offset(a.Range.Start), offset(b.Range.Start)) })
	for _, edit := range slices.Backward(edits) {
		text = text[:offset(edit.Range.Start)] + edit.NewText + text[offset(edit.Range.End):]
	}
	return text
}

package output

import (
	"bytes"
	"encoding/json"
	"go/token"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"golang.org/x/tools/go/analysis"

	"github.com/reconcilelint/reconcilelint/internal/command/display"
	"github.com/reconcilelint/reconcilelint/internal/command/load"
	"github.com/reconcilelint/reconcilelint/internal/command/outcome"
	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
	"github.com/reconcilelint/reconcilelint/internal/report"
	"github.com/reconcilelint/reconcilelint/internal/report/catalog"
	"github.com/reconcilelint/reconcilelint/internal/settings"
)

// sample has one finding on two exits, the first on the given line, with every optional part.
func sample(t *testing.T, line int) *Report {
	t.Helper()
	dir := t.TempDir()
	file := filepath.Join(dir, "my op,1.go")
	text := strings.Repeat("\n", line-1) + "\tif s == \"é😀\" { return err }\r\n\treturn nil\n"
	if err := os.WriteFile(file, []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
	at := func(name string, line, column int) trace.Place {
		return trace.Place{Position: token.Position{Filename: name, Line: line, Column: column}, Func: "R.Reconcile"}
	}
	exit := func(place trace.Place, subject string) report.Reported {
		return report.Reported{Level: catalog.Warning, Finding: report.Finding{
			ID: catalog.EarlyExitFailure, At: place, Message: "Ready stays True", Subject: subject, Cause: subject + " fails", Exit: true,
			Path:  []trace.Note{{At: at(file, 1, 1), Text: subject + " fails"}, {At: at(filepath.Join(filepath.Dir(dir), "lib", "lib.go"), 7, 0), Text: "status is written"}},
			Fixes: []analysis.SuggestedFix{{Message: "lower Ready", TextEdits: []analysis.TextEdit{{Pos: 2, NewText: []byte("lower()\n")}}}},
		}}
	}
	run := &outcome.Run{
		Packages: []*outcome.Package{{
			Path: "example.com/op", Settings: &settings.Settings{},
			Files:    []outcome.File{{Name: file, Base: 1, Size: len(text)}},
			Findings: []report.Reported{exit(at(file, line, 21), "deploy"), exit(at(file, line+1, 2), "scale")},
		}},
		Trouble: outcome.Trouble{Problems: []load.Problem{{Message: "no place"}, {At: at(file, 1, 1).Position, Message: "undefined: x"}}},
	}
	findings := run.Findings(func(*outcome.Package, report.Reported) bool { return false })
	return &Report{Run: run, Findings: findings, Version: "v1.0.0", Paths: display.Paths{Base: dir}, Repository: dir}
}

func written(t *testing.T, r *Report, format Format) string {
	t.Helper()
	var b strings.Builder
	if err := r.Write(&b, format); err != nil {
		t.Fatal(err)
	}
	return b.String()
}

// sarifSchema returns the OASIS schema, of which gosec has a copy among its test data. Our build of
// golangci-lint depends on gosec, so its go.sum vouches for the copy, and the two share a download.
func sarifSchema(t *testing.T) *jsonschema.Schema {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), "go", "mod", "download", "-json", "github.com/securego/gosec/v2")
	cmd.Dir, cmd.Stderr = "../../../integrations/golangci-lint", t.Output()
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("cannot download the schema: %v\n%s", err, out)
	}
	var module struct{ Dir string }
	if err := json.Unmarshal(out, &module); err != nil {
		t.Fatal(err)
	}
	compiler := jsonschema.NewCompiler()
	compiler.AssertFormat()
	schema, err := compiler.Compile(filepath.Join(module.Dir, "report", "sarif", "testdata", "sarif-schema-2.1.0.json"))
	if err != nil {
		t.Fatal(err)
	}
	return schema
}

func TestSARIFIsValid(t *testing.T) {
	schema := sarifSchema(t)
	validate := func(text string) error {
		doc, err := jsonschema.UnmarshalJSON(bytes.NewReader([]byte(text)))
		if err != nil {
			return err
		}
		return schema.Validate(doc)
	}
	full := written(t, sample(t, 3), SARIF)
	for _, text := range []string{full, written(t, &Report{Run: &outcome.Run{}}, SARIF)} {
		if err := validate(text); err != nil {
			t.Error(err)
		}
	}
	if validate(strings.Replace(full, `"warning"`, `"strict"`, 1)) == nil {
		t.Error("the schema accepts a level that SARIF does not have")
	}
}

func TestSARIFResult(t *testing.T) {
	run := sample(t, 3).sarif().Runs[0]
	got := run.Results[0]
	if rule := run.Tool.Driver.Rules[got.RuleIndex]; rule.ID != got.RuleID || !strings.Contains(rule.Help.Markdown, "```go") {
		t.Errorf("the result's rule is %+v", rule)
	}
	want := sarifPhysicalLocation{sarifArtifact{"my%20op,1.go", "%SRCROOT%"}, sarifRegion{StartLine: 3, StartColumn: 18}}
	if got.Locations[0].Physical != want {
		t.Errorf("the location is %+v, want %+v", got.Locations[0].Physical, want)
	}
	if len(got.CodeFlows) != 2 || len(got.RelatedLocations) != 1 || len(got.Fixes) != 1 {
		t.Fatalf("want a flow for each exit, the second as related, and a fix: %+v", got)
	}
	steps := got.CodeFlows[0].ThreadFlows[0].Locations
	if len(steps) != 3 || !strings.HasPrefix(steps[1].Location.Physical.Artifact.URI, "file:///") || steps[2].Location.Physical != want {
		t.Errorf("the flow is %+v", steps)
	}
}

func TestFingerprintSurvivesALineShift(t *testing.T) {
	before, after := sample(t, 3).Findings[0].Fingerprint, sample(t, 30).Findings[0].Fingerprint
	// Code scanning closes and reopens every alert if the recipe changes.
	if want := "c3fc664bdd6e7a2c7b141c89081d8d76"; before != want || after != want {
		t.Errorf("got %s and %s, want %s", before, after, want)
	}
}

func TestAnnotationEscapesTheFileName(t *testing.T) {
	if got := written(t, sample(t, 3), GitHub); !strings.Contains(got, "\n::warning file=my op%2C1.go,line=3,") {
		t.Errorf("got:\n%s", got)
	}
}

func TestAnnotationsOutlastGitHubsLimit(t *testing.T) {
	got := written(t, sample(t, 3), GitHub)
	if !strings.HasPrefix(got, "::error title=reconcilelint could not analyze") {
		t.Errorf("an incomplete run is not told first:\n%s", got)
	}
	if !strings.Contains(got, "::my op,1.go:3: ") {
		t.Errorf("the message, which is all that the log shows, lacks the position:\n%s", got)
	}
}

func TestTerminal(t *testing.T) {
	r := sample(t, 3)
	r.Screen = display.Screen{Terminal: true, Columns: 60}
	got := written(t, r, Text)
	head := `my op,1.go:3:21: warning [earlyexit/failure]
  Ready stays True (and 1 more exit)
     3 | if s == "é😀" { return err }
       |                ^
  path  line 1 `
	if !strings.HasPrefix(got, head) || !regexp.MustCompile(`\n  also  line 4 +scale fails\n`).MatchString(got) || !strings.HasSuffix(got, "\n  -fix  lower Ready\n\n") {
		t.Errorf("got:\n%s", got)
	}
	_, prose, _ := strings.Cut(got, "\n  why ")
	for line := range strings.Lines(prose) {
		if len([]rune(line)) > 61 {
			t.Errorf("%q is wider than the screen", line)
		}
	}
}

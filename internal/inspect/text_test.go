package inspect

import (
	"go/token"
	"path/filepath"
	"strings"
	"testing"

	"github.com/reconcilelint/reconcilelint/internal/display"
	"github.com/reconcilelint/reconcilelint/internal/outcome"
	"github.com/reconcilelint/reconcilelint/internal/result"
	"github.com/reconcilelint/reconcilelint/internal/settings"
)

func TestWriteText(t *testing.T) {
	dir := t.TempDir()
	at := func(file string, line int) result.Place {
		return result.Place{Position: token.Position{Filename: filepath.Join(dir, file), Line: line, Column: 2}}
	}
	note := func(line int, text string) result.Note { return result.Note{At: at("widget.go", line), Text: text} }
	stale := result.Status{Generation: result.GenerationOld, Top: result.TopInherited}
	fresh := result.Status{Generation: result.GenerationBumped, Top: result.TopRaised}
	done := outcome.Exit{At: at("widget.go", 60), Class: result.Done, Memory: fresh, Stored: fresh, Wrote: true}
	doneElsewhere := done
	doneElsewhere.Return = at("widget.go", 61)

	run := &outcome.Run{Packages: []*outcome.Package{{Reconcilers: []outcome.Reconciler{
		{
			Name: "Widgets.Reconcile", At: at("widget.go", 20), Framework: result.ControllerRuntime,
			Primary: "example.com/op/api/v1.Widget", PrimaryEvidence: note(22, "fetched by the request's name"),
			GenerationField: "Status.ObservedGeneration",
			Top:             "Ready", TopEvidence: result.Note{At: at("status.go", 9), Text: "made True"},
			Policy: settings.PolicyAlways, PolicyEvidence: result.Note{Text: "nothing shows another intent"},
			WritesStatus: true,
			Exits: []outcome.Exit{
				{At: at("widget.go", 23), Class: result.Failure, Exempt: result.NotFetched, Cause: note(22, "Get fails")},
				{At: at("steps.go", 30), Class: result.Failure, Cause: note(29, "validate fails"), Stored: stale, Memory: result.Status{Generation: result.GenerationOld, Top: result.TopLowered}},
				{At: at("widget.go", 50), Class: result.Waiting, Unknown: true},
				done, doneElsewhere,
			},
			Gaps: []result.Gap{{Kind: result.GapEscape, Note: note(48, "Widget is passed to hook")}},
		},
		{Name: "Labels.Reconcile", At: at("labels.go", 5), Framework: result.ClientGo, Primary: "k8s.io/api/core/v1.Pod", Exits: []outcome.Exit{done}},
	}}}}

	var b strings.Builder
	if err := WriteText(&b, run, display.Paths{Base: dir}, display.Screen{}); err != nil {
		t.Fatal(err)
	}
	want := `Widgets.Reconcile  widget.go:20:2
  framework   controller-runtime
  primary     api/v1.Widget  fetched by the request's name (line 22)
  generation  Status.ObservedGeneration
  top         Ready          made True (status.go:9)
  policy      always         nothing shows another intent

  line         exit               generation  top                            written  cause
  23           exempt             -           -                              no       no object to write to: Get fails (line 22)
  steps.go:30  failure, no retry  old         inherited (lowered in memory)  no       validate fails (widget.go:29)
  50           waiting            ?           ?                              ?
  60           done               bumped      true                           yes

  not understood
    escape  Widget is passed to hook (line 48)

Labels.Reconcile  labels.go:5:2
  framework  client-go
  primary    core/v1.Pod
  status     never written

The generation and the top are`
	if got := b.String(); !strings.HasPrefix(got, want) {
		t.Errorf("got:\n%s\nwant:\n%s", got, want)
	}
}

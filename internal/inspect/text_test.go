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

	current := result.Status{Generation: result.GenerationCurrent, Top: result.TopRaised}
	skip := func(line, branch int, memory, stored result.Status) outcome.Exit {
		return outcome.Exit{At: at("widget.go", line), Class: result.Skip, Cause: note(branch, "it is paused"), Memory: memory, Stored: stored, Wrote: stored == fresh}
	}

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
				skip(70, 65, stale, stale), skip(70, 66, fresh, fresh), skip(70, 67, fresh, current), skip(70, 68, stale, stale),
				{At: at("widget.go", 70), Class: result.Failure, Retried: true, Cause: note(69, "Delete fails"), Memory: current, Stored: current},
			},
			Gaps: []result.Gap{
				{Kind: result.GapEscape, Note: note(48, "Widget is passed to hook")},
				{Kind: result.GapEscape, Note: note(44, "Widget is passed to hook")},
			},
		},
		{
			Name: "Jobs.Reconcile", At: at("widget.go", 80), Framework: result.ControllerRuntime, Primary: "example.com/op/api/v1.Job", WritesStatus: true,
			Exits: []outcome.Exit{{At: at("widget.go", 90), Class: result.Done, Unknown: true}, {At: at("widget.go", 90), Class: result.Done, Wrote: true}},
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

  line         exit               generation          top             written  cause
  23           exempt             -                   -               no       no object to write to: Get fails (line 22)
  steps.go:30  failure, no retry  old                 inherited*      no       validate fails (widget.go:29)
  50           waiting            ?                   ?               ?
  60           done               bumped              true            yes
  70           skip               bumped/current/old  inherited/true  no/yes   it is paused (lines 65, 66, 67 and 1 more)
               failure            current             true            no       Delete fails (line 69)

  not understood
    escape  Widget is passed to hook (lines 44, 48)

Jobs.Reconcile  widget.go:80:2
  framework   controller-runtime
  primary     api/v1.Job
  generation  none
  top         none

  line  exit  written  cause
  90    done  yes/?

Labels.Reconcile  labels.go:5:2
  framework  client-go
  primary    core/v1.Pod
  status     never written

The generation and the top are`
	if got := b.String(); !strings.HasPrefix(got, want) || !strings.Contains(got, "slash") || !strings.Contains(got, "star") {
		t.Errorf("got:\n%s\nwant:\n%s", got, want)
	}
}

package inspect

import (
	"go/token"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/reconcilelint/reconcilelint/internal/command/display"
	"github.com/reconcilelint/reconcilelint/internal/command/outcome"
	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
	"github.com/reconcilelint/reconcilelint/internal/settings"
)

func TestWriteText(t *testing.T) {
	dir := t.TempDir()
	at := func(file string, line int) trace.Place {
		return trace.Place{Position: token.Position{Filename: filepath.Join(dir, file), Line: line, Column: 2}}
	}
	note := func(line int, text string) trace.Note { return trace.Note{At: at("widget.go", line), Text: text} }
	stale := trace.Status{Generation: trace.GenerationOld, Ready: trace.ReadyInherited}
	fresh := trace.Status{Generation: trace.GenerationSet, Ready: trace.ReadyRaised}
	done := outcome.Exit{At: at("widget.go", 60), Class: trace.Done, Memory: fresh, Stored: fresh, Wrote: true, Wake: trace.Wake{By: trace.WokenByWatch}}
	doneElsewhere := done
	doneElsewhere.Return = at("widget.go", 61)

	current := trace.Status{Generation: trace.GenerationCurrent, Ready: trace.ReadyRaised}
	skip := func(line, branch int, memory, stored trace.Status) outcome.Exit {
		return outcome.Exit{At: at("widget.go", line), Class: trace.Skip, Cause: note(branch, "it is paused"), Memory: memory, Stored: stored, Wrote: stored == fresh, Wake: done.Wake}
	}

	run := &outcome.Run{Packages: []*outcome.Package{{Reconcilers: []outcome.Reconciler{
		{
			Name: "Widgets.Reconcile", At: at("widget.go", 20), Framework: trace.ControllerRuntime,
			Primary: "example.com/op/api/v1.Widget", PrimaryEvidence: note(22, "fetched by the request's name"),
			GenerationField: "Status.ObservedGeneration",
			Ready:           "Ready", ReadyEvidence: trace.Note{At: at("status.go", 9), Text: "made True"},
			Policy: settings.PolicyAlways, PolicyEvidence: trace.Note{Text: "nothing shows another intent"},
			WritesStatus: true,
			Exits: []outcome.Exit{
				{At: at("widget.go", 23), Class: trace.Failure, Exempt: trace.NotFetched, Cause: note(22, "Get fails"), Wake: trace.Wake{By: trace.WokenByBackoff}},
				{At: at("steps.go", 30), Class: trace.Failure, Cause: note(29, "validate fails"), Stored: stale, Memory: trace.Status{Generation: trace.GenerationOld, Ready: trace.ReadyLowered}, Wake: trace.Wake{By: trace.WokenByNothing}},
				{At: at("widget.go", 50), Class: trace.Waiting, Unknown: true, Wake: trace.Wake{By: trace.WokenByWatch, Kind: "k8s.io/api/batch/v1.Job"}},
				done, doneElsewhere,
				skip(70, 65, stale, stale), skip(70, 66, fresh, fresh), skip(70, 67, fresh, current), skip(70, 68, stale, stale),
				{At: at("widget.go", 70), Class: trace.Failure, Retried: true, Cause: note(69, "Delete fails"), Memory: current, Stored: current, Wake: trace.Wake{By: trace.WokenByDelay, Delay: time.Minute}},
			},
			Controllers: []outcome.Controller{{At: at("widget.go", 74), Watches: []outcome.Watch{
				{At: at("widget.go", 75), Kind: "example.com/op/api/v1.Widget", Route: trace.ToItself, Updates: trace.Only(trace.GenerationChange), Predicates: []string{"GenerationChangedPredicate"}},
				{At: at("widget.go", 76), Kind: "k8s.io/api/batch/v1.Job", Route: trace.ToController, Updates: trace.PassAll},
				{At: at("widget.go", 77), Kind: "k8s.io/api/core/v1.Secret", Route: trace.ToMapped, Updates: trace.Only(trace.GenerationChange), Predicates: []string{"predicate.Funcs"}},
				{At: at("widget.go", 78), Kind: "k8s.io/api/core/v1.Pod", Route: trace.ToController, Updates: trace.PassAll, Uncontrolled: true},
			}}},
			Finalizers: []trace.Finalizer{{Name: trace.FinalizerName{Text: "example.com/release"}, Added: []trace.Place{at("widget.go", 30)}, Removed: []trace.Place{at("widget.go", 26)}, OnDeletion: true}},
			Gaps: []trace.Gap{
				{Kind: trace.GapEscape, Note: note(48, "Widget is passed to hook"), Declare: trace.Declaration{Func: "example.com/op.hook"}},
				{Kind: trace.GapEscape, Note: note(44, "Widget is passed to hook"), Declare: trace.Declaration{Func: "example.com/op.hook"}},
			},
		},
		{
			Name: "Jobs.Reconcile", At: at("widget.go", 80), Framework: trace.ControllerRuntime, Primary: "example.com/op/api/v1.Job", WritesStatus: true,
			Exits: []outcome.Exit{{At: at("widget.go", 90), Class: trace.Done, Unknown: true}, {At: at("widget.go", 90), Class: trace.Done, Wrote: true}},
		},
		{Name: "Labels.Reconcile", At: at("labels.go", 5), Framework: trace.ClientGo, Primary: "k8s.io/api/core/v1.Pod", Exits: []outcome.Exit{done}},
	}}}}

	var b strings.Builder
	if err := WriteText(&b, run, display.Paths{Base: dir}, display.Screen{}); err != nil {
		t.Fatal(err)
	}
	want := `Widgets.Reconcile  widget.go:20:2
  framework   controller-runtime
  primary     api/v1.Widget  fetched by the request's name (line 22)
  generation  Status.ObservedGeneration
  ready       Ready          made True (status.go:9)
  policy      always         nothing shows another intent

  line         exit               generation       ready           written  woken by    cause
  23           exempt             -                -               no       backoff     no object to write to: Get fails (line 22)
  steps.go:30  failure, no retry  old              inherited*      no       nothing     validate fails (widget.go:29)
  50           waiting            ?                ?               ?        Job watch
  60           done               set              true            yes      any watch
  70           skip               current/old/set  inherited/true  no/yes   any watch   it is paused (lines 65, 66, 67 and 1 more)
               failure            current          true            no       delay 1m0s  Delete fails (line 69)

  watches
    Widget  wakes itself                  updates of generation, by GenerationChangedPredicate (line 75)
    Job     wakes its controller          every update (line 76)
    Secret  wakes what its handler picks  no update, by predicate.Funcs (line 77)
    Pod     wakes nothing                 the objects get no controller's reference (line 78)
    ?                                     not all of its sources are known (line 74)

  finalizers
    example.com/release  added (line 30), removed on deletion (line 26)

  not understood
    escape  Widget is passed to hook (lines 44, 48)
            declare example.com/op.hook in functions, with what it does to the status

Jobs.Reconcile  widget.go:80:2
  framework   controller-runtime
  primary     api/v1.Job
  generation  none
  ready       none

  line  exit  written  woken by  cause
  90    done  yes/?    ?

Labels.Reconcile  labels.go:5:2
  framework  client-go
  primary    core/v1.Pod
  status     never written

  line          exit  woken by   cause
  widget.go:60  done  any watch

The table shows observedGeneration and the ready condition`
	if got := b.String(); !strings.HasPrefix(got, want) || !strings.Contains(got, "slash") || !strings.Contains(got, "star") {
		t.Errorf("got:\n%s\nwant:\n%s", got, want)
	}
}

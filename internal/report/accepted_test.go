package report

import (
	"slices"
	"testing"

	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
	"github.com/reconcilelint/reconcilelint/internal/report/catalog"
)

func TestAReturnIsKnownByEachStepThatLeavesThere(t *testing.T) {
	here, there := trace.Place{Pos: 1}, trace.Place{Pos: 2}
	d := &door{engine: &trace.Package{Reconcilers: []*trace.Reconciler{{Exits: []*trace.Exit{
		{ReadyReturn: here, Step: "deploy"}, {ReadyReturn: here, Step: "prune"}, {ReadyReturn: there, Step: "scale"},
	}}}}}
	got := d.withFormerSteps([]Finding{{ID: catalog.EarlyExitFailure, At: here, Subject: "deploy", Exit: true}})[0].Formerly
	if want := []Former{{catalog.EarlyExitFailure, here, "prune"}}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

package inspect

import (
	"strings"
	"testing"

	"github.com/reconcilelint/reconcilelint/internal/command/outcome"
)

func TestSelect(t *testing.T) {
	run := &outcome.Run{Packages: []*outcome.Package{
		{Path: "example.com/op/widget", Reconcilers: []outcome.Reconciler{{Name: "Reconciler.Reconcile", Primary: "example.com/op/api/v1.Widget"}}},
		{Path: "example.com/op/gadget", Reconcilers: []outcome.Reconciler{{Name: "Reconciler.Reconcile"}, {Name: "JobReconciler.sync"}}},
	}}
	for name, want := range map[string]int{
		"Reconciler": 2, "reconciler.reconcile": 2, "gadget.Reconciler": 1, "example.com/op/gadget.(*JobReconciler).sync": 1,
		"Widget": 1, "v1.Widget": 1, "Job": 0, "dget": 0, "*": 0,
	} {
		selected, err := Select(run, name)
		if want == 0 && (err == nil || !strings.Contains(err.Error(), "\n\top/gadget.JobReconciler.sync")) {
			t.Errorf("%s: got %v, want an error with the names", name, err)
		} else if want > 0 && (err != nil || selected.Census().Reconcilers != want) {
			t.Errorf("%s: got %+v, %v, want %d reconcilers", name, selected, err, want)
		}
	}
}

package reconcilelint_test

import (
	"fmt"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// TestInspectWakes checks what inspect says of the watches and the exits of some of the watch rule's cases.
func TestInspectWakes(t *testing.T) {
	if testing.Short() {
		t.Skip("needs the Kubernetes modules")
	}
	command := filepath.Join(t.TempDir(), "reconcilelint")
	if out, err := exec.Command("go", "build", "-o", command, "./cmd/reconcilelint").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	var report struct {
		Reconcilers []struct {
			Package, Name string
			Exits         []struct {
				Wake struct {
					By, Kind string
					Seconds  float64
				}
			}
			Controllers []struct {
				Watches []struct {
					Kind, Wakes string
					Passes      []string
				}
			}
		}
	}
	runOnCases(t, command, &report, "inspect", "-format=json", "./watch/...")
	said := map[string][]string{}
	for _, r := range report.Reconcilers {
		name := path.Base(r.Package) + "." + strings.TrimSuffix(r.Name, ".Reconcile")
		for _, e := range r.Exits {
			wake := e.Wake.By + path.Ext(e.Wake.Kind)
			if e.Wake.Seconds > 0 {
				wake += fmt.Sprint(" ", e.Wake.Seconds)
			}
			said[name] = append(said[name], wake)
		}
		for _, c := range r.Controllers {
			for _, w := range c.Watches {
				said[name] = append(said[name], fmt.Sprint(path.Ext(w.Kind)[1:], " wakes ", w.Wakes, " for ", w.Passes))
			}
		}
	}
	for name, c := range map[string]struct{ has, lacks string }{
		"afterfinalizer.Reconciler":       {has: "nothing"},
		"afterfinalizer.MendedReconciler": {has: "Gadget wakes itself for [generation]", lacks: "nothing"},
		"ownupdates.Deferred":             {has: "nothing"},
		"ownupdates.LabelsToo":            {has: "watch.Gadget", lacks: "nothing"},
		"globalfilter.Reconciler":         {has: "nothing", lacks: "watch.Job"},
		"globalfilter.MendedReconciler":   {has: "watch.Job", lacks: "nothing"},
		"channelwakeup.Reconciler":        {has: "unknown", lacks: "nothing"},
		"plainownerwait.Reconciler":       {has: "nothing", lacks: "watch.Deployment"},
		"plainownerwait.MendedReconciler": {has: "watch.Deployment", lacks: "nothing"},
		"pollschild.Reconciler":           {has: "delay 10"},
		"waits.Created":                   {has: "nothing"},
		"waits.Lowered":                   {has: "Deployment wakes controller for [generation labels]"},
		"waits.ThroughWorkload":           {has: "watch.StatefulSet", lacks: "nothing"},
		"waits.BacksOff":                  {has: "backoff"},
	} {
		if !slices.Contains(said[name], c.has) || slices.Contains(said[name], c.lacks) {
			t.Errorf("%s: got %q, want %q and not %q", name, said[name], c.has, c.lacks)
		}
	}
}

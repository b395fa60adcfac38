package kube_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/reconcilelint/reconcilelint/internal/engine/enginetest"
	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
)

// describe returns the events of the API server and of the status, along each path to a done exit.
func describe(r *trace.Reconciler) []string {
	var paths []string
	for exit, along := range trace.Fold(r, []string{""}, func(paths []string, e *trace.Event) (out []string) {
		for _, path := range paths {
			out = append(out, path+word(r, e))
		}
		return out
	}) {
		if exit.Class == trace.Done {
			paths = trace.Union(paths, along)
		}
	}
	return slices.Sorted(slices.Values(paths))
}

func word(r *trace.Reconciler, e *trace.Event) string {
	switch what := e.What.(type) {
	case trace.Fetch:
		return fmt.Sprintf("fetch(%s, %d aliases) ", what.Object.Type.Short(), len(what.Aliases))
	case trace.Write:
		return fmt.Sprintf("write(%s) ", what.Step.Object.Short())
	case trace.Refresh:
		return fmt.Sprintf("refresh(by %d, same=%t) ", what.By, what.Copy.SameAt(what.Stored, r.GenerationPath.Parent))
	case trace.SetGeneration:
		return "generation "
	case trace.SetCondition:
		return fmt.Sprintf("%s=%s ", what.After.Type, what.After.AsReady())
	case trace.Derive:
		return fmt.Sprintf("derive(%s from %s) ", what.Type, what.From.Text)
	case trace.Escape:
		return "escape "
	case trace.OutdatedUpdate:
		return "outdated "
	case trace.WriteStatus:
		return "store "
	}
	return ""
}

func TestEvents(t *testing.T) {
	const end = "generation Ready=true store "
	const fetch = `if err := r.Get(ctx, client.ObjectKey{Name: "g"}, g); err != nil { return ctrl.Result{}, err }` + "\n"
	enginetest.Check(t, "", map[string]enginetest.Case{
		"Plain": {Want: end},
		"GetReplacesAnEdit": {
			Body: `set(w, "Synced", "False"); r.Get(ctx, req.NamespacedName, w)`,
			Want: "Synced=lowered refresh(by 0, same=false) " + end,
		},
		"UpdateIgnoresTheStatus": {
			Body: `if err := r.Update(ctx, w); err != nil { return ctrl.Result{}, err }`,
			Want: "refresh(by 1, same=true) " + end,
		},
		"FetchAfterWrite": {
			Body: fetch + "if err := r.Update(ctx, g); err != nil { return ctrl.Result{}, err }\n" + fetch,
			Want: "fetch(Gadget, 0 aliases) write(Gadget) fetch(Gadget, 1 aliases) " + end,
		},
		"ReadyFromChild": {
			Body: fetch + `if meta.IsStatusConditionTrue(g.Status.Conditions, "Up") { set(w, "Synced", "True") }`,
			Want: "fetch(Gadget, 0 aliases) derive(Synced from Up) Synced=true " + end + "; fetch(Gadget, 0 aliases) " + end,
		},
		"UpdateOfTheSameCopy": {
			Body: `set(w, "Synced", "False"); r.Status().Update(ctx, w)`,
			Want: "Synced=lowered store " + end,
		},
		"UpdateOfAnOlderCopy": {
			Body: `c := new(*w); set(c, "Synced", "False"); r.Status().Update(ctx, c)`,
			Want: "Synced=lowered store generation Ready=true outdated store ",
		},
		"VersionCopiedBack": {
			Body: `c := new(*w); set(c, "Synced", "False"); r.Status().Update(ctx, c); w.ObjectMeta = c.ObjectMeta`,
			Want: "Synced=lowered store " + end,
		},
		"Plugin": {Body: `r.Plugin.Handle(w)`, Want: "escape " + end},
	}, describe)
}

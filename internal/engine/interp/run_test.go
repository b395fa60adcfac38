package interp_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/reconcilelint/reconcilelint/internal/engine/enginetest"
	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
)

// mayBeSet returns the conditions other than Ready that some path to an exit sets, and the kinds of gap.
func mayBeSet(r *trace.Reconciler) []string {
	var all []string
	for _, names := range trace.Fold(r, nil, func(names []string, e *trace.Event) []string {
		if set, ok := e.What.(trace.SetCondition); ok && set.After.Type != "Ready" {
			return trace.With(names, set.After.Type)
		}
		return names
	}) {
		all = trace.Union(all, names)
	}
	slices.Sort(all)
	for _, g := range r.Gaps {
		all = append(all, fmt.Sprint("gap: ", g.Kind))
	}
	return all
}

// Each case sets the condition Yes on a path that exists, and No on one that does not.
func TestPathsThatExist(t *testing.T) {
	const declarations = `
type stepper interface{ step(*v1.Widget) }
type yes struct{}
type no struct{}

func (yes) step(w *v1.Widget) { set(w, "Yes", "True") }
func (no) step(w *v1.Widget)  { set(w, "No", "True") }

func has(list []metav1.Condition, name string) bool {
	for i := range list {
		if list[i].Type == name {
			return true
		}
	}
	return false
}

func twice(yield func(int) bool) { _ = yield(0) && yield(1) }

func recurse(w *v1.Widget, n int) { set(w, "Yes", "True"); if n > 0 { recurse(w, n-1) } }
`
	const yes, no = `set(w, "Yes", "True")`, `set(w, "No", "True")`
	cases := map[string]enginetest.Case{"Recursion": {Body: `recurse(w, int(w.Spec.Size))`, Want: "Yes; gap: escape"}}
	for name, body := range map[string]string{
		"Flag":         `big := false; if w.Spec.Size == 9 { big = true; YES }; if big && w.Spec.Size != 9 { NO }`,
		"SameTest":     `if w.Spec.Size == 1 { YES; if w.Spec.Size == 2 { NO } }`,
		"NilError":     `if err := r.Remote.Do(ctx); err == nil { YES; if err != nil { NO } }`,
		"Closure":      `f := func() { NO }; f = func() { YES }; f()`,
		"Interface":    `var s stepper = yes{}; s.step(w)`,
		"LiteralSteps": `for _, s := range []stepper{yes{}} { s.step(w) }`,
		"Deferred":     `done := false; defer func() { if done { YES } else { NO } }(); done = true`,
		"Loop":         `for _, f := range r.Flags { if f { YES } }`,
		"RangeFunc":    `for range twice { YES }`,
		"OwnGetter":    `YES; if !has(w.Status.Conditions, "Yes") { NO }`,
		"Panic":        `if w.Spec.Size == 1 { NO; panic("size") }; YES`,
	} {
		cases[name] = enginetest.Case{Body: strings.NewReplacer("YES", yes, "NO", no).Replace(body), Want: "Yes"}
	}
	enginetest.Check(t, declarations, cases, mayBeSet)
}

// A turn of a loop that changes no value is not run again, but its events still lead to the exit.
func TestEventsComeOutOfALoop(t *testing.T) {
	r := enginetest.Run(t, "", map[string]string{"R": `for len(r.Flags) > int(w.Spec.Size) { r.Update(ctx, &v1.Gadget{}) }`})["R"]
	wrote := false
	for _, writes := range trace.Fold(r, nil, func(writes []trace.Site, e *trace.Event) []trace.Site {
		if _, ok := e.What.(trace.Write); ok {
			return trace.With(writes, e.At)
		}
		return writes
	}) {
		wrote = wrote || len(writes) > 0
	}
	if !wrote {
		t.Error("no exit has the write in the loop")
	}
}

func TestAssertionsMayRuleOutNil(t *testing.T) {
	const declarations = `
var check interface {
	NotNil(any) bool
	Require(any)
	Count(*metav1.Condition)
}

func find(w *v1.Widget, name string) *metav1.Condition {
	for i := range w.Status.Conditions {
		if w.Status.Conditions[i].Type == name {
			return &w.Status.Conditions[i]
		}
	}
	return nil
}
`
	const lookup, use = `c := find(w, "Synced"); `, `; set(w, "Copy", c.Status)`
	enginetest.Check(t, declarations, map[string]enginetest.Case{
		"Answers":   {Body: lookup + `if !check.NotNil(c) { return ctrl.Result{}, errSpec }` + use},
		"Stops":     {Body: lookup + `check.Require(c)` + use},
		"OnOnePath": {Body: lookup + `if r.Flags[0] { check.Require(c) }` + use, Want: "Synced"},
		"OfAnother": {Body: lookup + `check.Require(find(w, "Other"))` + use, Want: "Synced"},
		"KeepsType": {Body: lookup + `check.Count(c)` + use, Want: "Synced"},
	}, func(r *trace.Reconciler) (absent []string) {
		for _, use := range trace.All[trace.NilCondition](&r.Trace) {
			absent = trace.With(absent, use.Lookup.Text)
		}
		return absent
	})
}

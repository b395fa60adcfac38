package drivertest

import (
	"slices"
	"strings"
	"testing"
)

func TestGoplsChecksUnsavedText(t *testing.T) {
	t.Parallel()
	const controller, helper, id = "controller/widget.go", "health/health.go", "observedgen/stale-write"
	op := newOperator(t)
	e := startEditor(t, op, nil)
	defer e.quit()

	saved := e.await(controller, id)
	checkEqual(t, "source", "observedgen", saved.Source)
	checkContains(t, saved.CodeDescription.Href, "observedgen", "stale-write")
	if len(saved.RelatedInformation) == 0 {
		t.Errorf("no related locations in %+v", saved)
	}

	e.edit(controller, "// Two lines\n// more.\n"+op.read(t, controller))
	checkEqual(t, "line after an edit above it", saved.Range.Start.Line+2, e.await(controller, id).Range.Start.Line)

	// The mend is in another package, so it has to reach the controller through facts.
	const failed = `set(w, metav1.ConditionFalse, "Failed")`
	e.edit(helper, replaceOnce(t, op.read(t, helper), failed, failed+"; stamp.Seen(w)"))
	var codes []string
	for _, d := range e.diagnostics(controller) {
		codes = append(codes, d.Code)
	}
	if slices.Contains(codes, id) || !slices.Contains(codes, "earlyexit/failure") {
		t.Errorf("after mending the helper got %v, want only %s gone", codes, id)
	}
}

func TestGoplsFollowsAWriterInAnotherPackage(t *testing.T) {
	t.Parallel()
	const controller, helper, id = "controller/slot.go", "scan/scan.go", "cachewrite/event"
	op := newOperator(t)
	e := startEditor(t, op, nil)
	defer e.quit()
	e.await(controller, id)

	e.edit(helper, replaceOnce(t, op.read(t, helper), "delete(", "println("))
	for _, d := range e.diagnostics(controller) {
		if d.Code == id {
			t.Errorf("the helper no longer writes, but got %s", d.Message)
		}
	}
}

func TestGoplsAnalysesTurnsEachRuleOff(t *testing.T) {
	t.Parallel()
	op := newOperator(t)
	all := op.marked(t, defaultProfile)
	for _, rule := range []string{
		"observedgen", "earlyexit", "createdupdated", "conditionset", "statuslost", "stalechild",
		"requeue", "finalizer", "watch", "statusvalue", "cachewrite",
	} {
		t.Run(rule, func(t *testing.T) {
			want := slices.DeleteFunc(slices.Clone(all), func(place string) bool { return strings.Contains(place, " "+rule+"/") })
			if len(want) == len(all) {
				t.Fatal("the operator has no finding of this rule")
			}
			e := startEditor(t, op, map[string]bool{rule: false})
			defer e.quit()
			checkPlaces(t, "gopls", want, e.findings())
		})
	}
}

// gopls only logs an analyzer's error, which would make bad settings look like clean code.
func TestGoplsShowsBadSettings(t *testing.T) {
	t.Parallel()
	op := newOperator(t)
	op.write(t, ".reconcilelint.yml", "strikt: true\n")
	e := startEditor(t, op, nil)
	defer e.quit()

	var messages []string
	for _, d := range e.diagnostics("fixable/gadget.go") {
		messages = append(messages, d.Message)
	}
	checkContains(t, strings.Join(messages, "\n"), ".reconcilelint.yml:1:", `"strict"`)
}

// Package lookups shows dereferences of the conditions of elements: guarded, unguarded, filtered by a
// caller, and after a test helper has stopped.
package lookups

import (
	"sort"
	"testing"

	"k8s.io/apimachinery/pkg/api/meta"

	shopv1 "cases.example/cases/api/shop/v1"
)

func Reasons(byName map[string]*shopv1.Gadget, name string) (string, string) {
	if meta.IsStatusConditionTrue(byName[name].Status.Conditions, "Ready") {
		return meta.FindStatusCondition(byName[name].Status.Conditions, "Ready").Reason, ""
	}
	g := byName[name]
	return "", meta.FindStatusCondition(g.Status.Conditions, "Stalled").Reason // expect: conditionset/nil-deref
}

// ByAge takes gadgets that are ready.
func ByAge(ready []*shopv1.Gadget) {
	sort.Slice(ready, func(i, j int) bool {
		a := meta.FindStatusCondition(ready[i].Status.Conditions, "Ready")
		b := meta.FindStatusCondition(ready[j].Status.Conditions, "Ready")
		return a.LastTransitionTime.Before(&b.LastTransitionTime)
	})
}

func MustReason(t *testing.T, g *shopv1.Gadget) string {
	c := meta.FindStatusCondition(g.Status.Conditions, "Ready")
	if c == nil {
		t.Fatal("no Ready condition")
	}
	return c.Reason
}

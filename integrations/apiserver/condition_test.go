package apiserver

import (
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

func TestInvalidConditionFailsTheWholeWrite(t *testing.T) {
	type row struct {
		field string
		spoil func(*metav1.Condition)
	}
	reason := func(text string) row { return row{"reason", func(c *metav1.Condition) { c.Reason = text }} }
	status := func(s metav1.ConditionStatus) row { return row{"status", func(c *metav1.Condition) { c.Status = s }} }
	each(t, map[string]row{
		"no reason":                         reason(""),
		"a reason with a space":             reason("Not ready"),
		"a reason with a hyphen":            reason("not-ready"),
		"a reason with a dot":               reason("Not.Ready"),
		"a reason that starts with a digit": reason("404"),
		"a reason that ends with a colon":   reason("Failed:"),
		"a reason that is too long":         reason(strings.Repeat("a", 1025)),
		"no status":                         status(""),
		"a status in lower case":            status("true"),
		"no lastTransitionTime":             {"lastTransitionTime", func(c *metav1.Condition) { c.LastTransitionTime = metav1.Time{} }},
		"a type with a space":               {"type", func(c *metav1.Condition) { c.Type = "Not ready" }},
	}, func(t *testing.T, r row) {
		each(t, statusWrites, func(t *testing.T, send write) {
			f, thing := newThing(t, usual, ThingStatus{Conditions: conditions("Ready")})
			before := f.stored()
			err := f.edit(thing, send, func(x *Thing) {
				x.Status = ThingStatus{ObservedGeneration: 1, Conditions: conditions("Ready", "Degraded")}
				x.Status.Conditions[0].Status = metav1.ConditionFalse
				r.spoil(&x.Status.Conditions[1])
			})
			refused(t, err, metav1.StatusReasonInvalid)
			if field := "conditions[1]." + r.field; !strings.Contains(err.Error(), field) {
				t.Errorf("got %v, want an error about %s", err, field)
			}
			equal(t, "the stored object", f.stored(), before)
		})
	})
}

// SetStatusCondition fills in lastTransitionTime, and the message may be empty.
func TestValidConditionIsStored(t *testing.T) {
	f, thing := newThing(t, usual, ThingStatus{})
	for _, c := range []metav1.Condition{
		{Type: "Ready", Status: metav1.ConditionTrue, Reason: "A"},
		{Type: "Ready", Status: metav1.ConditionFalse, Reason: "lower_case,Joined:2_"},
		{Type: "usual.example/Ready", Status: metav1.ConditionUnknown, Reason: strings.Repeat("a", 1024)},
	} {
		must(t, f.edit(thing, updateStatus, func(x *Thing) { meta.SetStatusCondition(&x.Status.Conditions, c) }))
		if got := meta.FindStatusCondition(f.stored().Status.Conditions, c.Type); got == nil || got.Status != c.Status || got.Reason != c.Reason {
			t.Errorf("got %+v, want %+v", got, c)
		}
	}
}

func TestTwoConditionsOfOneTypeAreRefusedOnlyIfTheSchemaSaysSo(t *testing.T) {
	twice := func(x *Thing) { x.Status.Conditions = conditions("Ready", "Ready") }
	f, thing := newThing(t, usual, ThingStatus{})
	refused(t, f.edit(thing, updateStatus, twice), metav1.StatusReasonInvalid)
	f, thing = newThing(t, withAtomicList, ThingStatus{})
	must(t, f.edit(thing, updateStatus, twice))
	equal(t, "the stored conditions", f.stored().Status.Conditions, conditions("Ready", "Ready"))
}

package apiserver

import (
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

func mergeStatus(c client.Client, _, edited *Thing) error {
	return c.Status().Patch(running, edited, client.Merge)
}

// The schema has +listType=map, which a merge patch does not heed.
func TestMergePatchReplacesAListWhole(t *testing.T) {
	f, thing := newThing(t, usual, ThingStatus{Conditions: conditions("Ready")})
	must(t, f.edit(thing.DeepCopy(), updateStatus, func(x *Thing) { x.Status.Conditions = conditions("Ready", "Foreign") }))
	must(t, f.edit(thing, patchStatus, func(x *Thing) { x.Status.Conditions = conditions("Ready", "Degraded") }))
	equal(t, "the stored conditions", f.stored().Status.Conditions, conditions("Ready", "Degraded"))
}

func TestMergePatchMergesAMapByKey(t *testing.T) {
	f, thing := newThing(t, usual, ThingStatus{Zones: map[string]string{"a": "up"}})
	must(t, f.edit(thing.DeepCopy(), updateStatus, func(x *Thing) { x.Status.Zones["b"] = "up" }))
	must(t, f.edit(thing, patchStatus, func(x *Thing) { x.Status.Zones["a"] = "down" }))
	equal(t, "the stored zones", f.stored().Status.Zones, map[string]string{"a": "down", "b": "up"})
}

func TestMergePatchLeavesOutAnEditThatItsBaseHolds(t *testing.T) {
	f, thing := newThing(t, usual, ThingStatus{Endpoint: "old"})
	thing.Status.ObservedGeneration, thing.Status.Conditions = 1, conditions("Ready")
	must(t, f.edit(thing, patchStatus, func(x *Thing) { x.Status.Phase = "Running" }))
	want := ThingStatus{Endpoint: "old", Phase: "Running"}
	equal(t, "the stored status", f.stored().Status, want)
	equal(t, "the status in memory", thing.Status, want)
}

func TestSecondPatchFromOneBaseCannotRestoreAValue(t *testing.T) {
	f, thing := newThing(t, usual, ThingStatus{Phase: "Ready"})
	base := thing.DeepCopy()
	for _, phase := range []string{"Idle", "Ready"} {
		thing.Status.Phase = phase
		must(t, patchStatus(f, base, thing))
	}
	equal(t, "the stored phase", f.stored().Status.Phase, "Idle")
}

func TestOnlyAPatchWithABaseClearsAnOmitemptyField(t *testing.T) {
	type row struct {
		send write
		want ThingStatus
	}
	each(t, map[string]row{
		"client.MergeFrom": {patchStatus, ThingStatus{Phase: "Failed"}},
		"client.Merge":     {mergeStatus, ThingStatus{Phase: "Failed", Ready: true, Conditions: conditions("Ready")}},
	}, func(t *testing.T, r row) {
		f, thing := newThing(t, usual, ThingStatus{Phase: "Running", Ready: true, Conditions: conditions("Ready")})
		must(t, f.edit(thing, r.send, func(x *Thing) { x.Status = ThingStatus{Phase: "Failed", Conditions: []metav1.Condition{}} }))
		equal(t, "the stored status", f.stored().Status, r.want)
		equal(t, "the status in memory", thing.Status, r.want)
	})
}

func TestCustomResourceRefusesAStrategicMergePatch(t *testing.T) {
	f, thing := newThing(t, usual, ThingStatus{})
	base := thing.DeepCopy()
	thing.Status.Phase = "Running"
	refused(t, f.Status().Patch(running, thing, client.StrategicMergeFrom(base)), metav1.StatusReasonUnsupportedMediaType)
}

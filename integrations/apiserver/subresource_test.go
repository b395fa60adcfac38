package apiserver

import (
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

func TestCreateIgnoresTheStatus(t *testing.T) {
	f, _ := newThing(t, usual, ThingStatus{})
	thing := f.blank(ThingStatus{Phase: "Running"})
	thing.Name += "-twin"
	must(t, f.Create(running, thing))
	f.key.Name = thing.Name
	equal(t, "the stored status", f.stored().Status, ThingStatus{})
}

func TestPlainWriteIgnoresTheStatusAndItsReplyReplacesIt(t *testing.T) {
	each(t, map[string]ThingStatus{
		"over a stored status": {Phase: "Pending", Conditions: conditions("Ready"), Zones: map[string]string{"a": "up"}},
		"before any is stored": {},
	}, func(t *testing.T, before ThingStatus) {
		each(t, plainWrites, func(t *testing.T, send write) {
			f, thing := newThing(t, usual, before)
			must(t, f.edit(thing, send, func(x *Thing) {
				x.Spec.Size = 2
				// The reply has no key for most of these, so decoding it over them would leave them.
				x.Status = ThingStatus{ObservedGeneration: 1, Phase: "Running", Conditions: conditions("Degraded", "Ready"), Zones: map[string]string{"b": "up"}}
			}))
			equal(t, "the stored spec", f.stored().Spec.Size, 2)
			equal(t, "the stored status", f.stored().Status, before)
			equal(t, "the status in memory", thing.Status, before)
		})
	})
}

func TestGetReplacesTheStatusInMemory(t *testing.T) {
	f, thing := newThing(t, usual, ThingStatus{Phase: "Pending"})
	thing.Status = ThingStatus{ObservedGeneration: 1, Conditions: conditions("Ready")}
	must(t, f.Get(running, f.key, thing))
	equal(t, "the status in memory", thing.Status, ThingStatus{Phase: "Pending"})
}

func TestStatusWriteIgnoresMetadataAndSpec(t *testing.T) {
	each(t, statusWrites, func(t *testing.T, send write) {
		f, thing := newThing(t, usual, ThingStatus{})
		must(t, f.edit(thing, send, func(x *Thing) {
			x.Labels, x.Annotations, x.Finalizers = map[string]string{"a": "b"}, map[string]string{"c": "d"}, []string{finalizer}
			x.Spec.Size, x.Status.Phase = 2, "Running"
		}))
		each(t, map[string]*Thing{"stored": f.stored(), "in memory": thing}, func(t *testing.T, x *Thing) {
			equal(t, "the status", x.Status, ThingStatus{Phase: "Running"})
			equal(t, "the spec", x.Spec.Size, 1)
			equal(t, "the metadata", metav1.ObjectMeta{Labels: x.Labels, Annotations: x.Annotations, Finalizers: x.Finalizers}, metav1.ObjectMeta{})
		})
	})
}

func TestStatusUpdateStoresTheWholeStatus(t *testing.T) {
	f, thing := newThing(t, usual, ThingStatus{Ready: true, Phase: "Running", Conditions: conditions("Ready", "Degraded")})
	want := ThingStatus{Conditions: conditions("Degraded")}
	must(t, f.edit(thing, updateStatus, func(x *Thing) { x.Status = want }))
	equal(t, "the stored status", f.stored().Status, want)
}

func TestWithoutTheSubresourceOnlyPlainWritesStoreTheStatus(t *testing.T) {
	run := func(x *Thing) { x.Status.Phase = "Running" }
	each(t, plainWrites, func(t *testing.T, send write) {
		f, thing := newThing(t, withoutSubresource, ThingStatus{})
		must(t, f.edit(thing, send, run))
		equal(t, "the stored phase", f.stored().Status.Phase, "Running")
	})
	each(t, statusWrites, func(t *testing.T, send write) {
		f, thing := newThing(t, withoutSubresource, ThingStatus{})
		refused(t, f.edit(thing, send, run), metav1.StatusReasonNotFound)
	})
}

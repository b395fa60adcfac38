package apiserver

import (
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

const (
	finalizer      = "usual.example/first"
	otherFinalizer = "usual.example/second"
)

func beingDeleted(t *testing.T, d definition, finalizers ...string) (fixture, *Thing) {
	t.Helper()
	f, thing := newThing(t, d, ThingStatus{})
	must(t, f.edit(thing, update, func(x *Thing) { x.Finalizers = finalizers }))
	must(t, f.Delete(running, thing))
	if thing = f.stored(); thing.DeletionTimestamp.IsZero() {
		t.Fatal("Delete set no deletionTimestamp")
	}
	return f, thing
}

func TestDeleteWithoutAFinalizerIsImmediate(t *testing.T) {
	f, thing := newThing(t, usual, ThingStatus{})
	must(t, f.Delete(running, thing))
	refused(t, f.Get(running, f.key, thing), metav1.StatusReasonNotFound)
}

func TestNoFinalizerCanBeAddedDuringDeletion(t *testing.T) {
	each(t, plainWrites, func(t *testing.T, send write) {
		f, thing := beingDeleted(t, usual, finalizer)
		refused(t, f.edit(thing, send, func(x *Thing) { x.Finalizers = append(x.Finalizers, otherFinalizer) }), metav1.StatusReasonInvalid)
		equal(t, "the stored finalizers", f.stored().Finalizers, []string{finalizer})
	})
}

func TestRemovingTheLastFinalizerDeletesTheObject(t *testing.T) {
	removeOne := func(x *Thing) { x.Finalizers = x.Finalizers[1:] }
	each(t, plainWrites, func(t *testing.T, send write) {
		f, thing := beingDeleted(t, usual, finalizer, otherFinalizer)
		must(t, f.edit(thing, send, removeOne))
		equal(t, "the stored finalizers", f.stored().Finalizers, []string{otherFinalizer})
		must(t, f.edit(thing, send, removeOne))
		refused(t, f.Get(running, f.key, &Thing{}), metav1.StatusReasonNotFound)
		for _, sendStatus := range statusWrites {
			refused(t, f.edit(thing.DeepCopy(), sendStatus, func(x *Thing) { x.Status.Phase = "Deleted" }), metav1.StatusReasonNotFound)
		}
	})
}

func TestStatusWriteDuringDeletionIsStoredButRemovesNoFinalizer(t *testing.T) {
	each(t, statusWrites, func(t *testing.T, send write) {
		f, thing := beingDeleted(t, usual, finalizer)
		must(t, f.edit(thing, send, func(x *Thing) { x.Finalizers, x.Status.Phase = nil, "Deleting" }))
		equal(t, "the stored finalizers", f.stored().Finalizers, []string{finalizer})
		equal(t, "the stored phase", f.stored().Status.Phase, "Deleting")
	})
}

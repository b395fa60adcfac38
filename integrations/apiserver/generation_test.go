package apiserver

import (
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

func TestWhatRaisesTheGeneration(t *testing.T) {
	type row struct {
		definition
		writes map[string]write
		change func(*Thing)
		want   int64
	}
	spec := func(x *Thing) { x.Spec.Size++ }
	status := func(x *Thing) { x.Status.Phase = "Running" }
	metadata := func(x *Thing) {
		x.Labels, x.Annotations, x.Finalizers = map[string]string{"a": "b"}, map[string]string{"c": "d"}, []string{finalizer}
		x.OwnerReferences = []metav1.OwnerReference{{APIVersion: "v1", Kind: "ConfigMap", Name: "owner", UID: "1"}}
	}
	each(t, map[string]row{
		"the spec does":                             {usual, plainWrites, spec, 2},
		"metadata does not":                         {usual, plainWrites, metadata, 1},
		"the status does not":                       {usual, statusWrites, status, 1},
		"a status that is ignored does not":         {usual, plainWrites, status, 1},
		"assigning it does not":                     {usual, plainWrites, func(x *Thing) { x.Generation = 7 }, 1},
		"without the subresource the spec does":     {withoutSubresource, plainWrites, spec, 2},
		"without the subresource the status does":   {withoutSubresource, plainWrites, status, 2},
		"without the subresource metadata does not": {withoutSubresource, plainWrites, metadata, 1},
	}, func(t *testing.T, r row) {
		each(t, r.writes, func(t *testing.T, send write) {
			f, thing := newThing(t, r.definition, ThingStatus{Phase: "Pending"})
			equal(t, "the first generation", thing.Generation, 1)
			must(t, f.edit(thing, send, r.change))
			equal(t, "the generation in the reply", thing.Generation, r.want)
			equal(t, "the stored generation", f.stored().Generation, r.want)
		})
	})
}

func TestStartingDeletionRaisesTheGenerationOnce(t *testing.T) {
	each(t, map[string]definition{"with the subresource": usual, "without": withoutSubresource}, func(t *testing.T, d definition) {
		f, thing := beingDeleted(t, d, finalizer)
		equal(t, "the generation", thing.Generation, 2)
		must(t, f.Delete(running, thing))
		equal(t, "the generation after a second Delete", f.stored().Generation, 2)
	})
}

func TestObservedGenerationNeverCatchesUpWithoutTheSubresource(t *testing.T) {
	f, thing := newThing(t, withoutSubresource, ThingStatus{})
	for range 3 {
		must(t, f.edit(thing, update, func(x *Thing) { x.Status.ObservedGeneration = x.Generation }))
		equal(t, "the generation", thing.Generation, thing.Status.ObservedGeneration+1)
	}
}

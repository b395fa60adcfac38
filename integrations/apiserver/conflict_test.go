package apiserver

import (
	"maps"
	"testing"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// outdated returns a copy that a write through another copy has left behind.
func outdated(t *testing.T) (fixture, *Thing) {
	f, thing := newThing(t, usual, ThingStatus{Phase: "Pending"})
	must(t, f.edit(thing.DeepCopy(), update, func(x *Thing) { x.Labels = map[string]string{"a": "b"} }))
	return f, thing
}

func TestWriteFromAnOutdatedCopyIsRefused(t *testing.T) {
	locked := func(c client.Client, base, edited *Thing) error {
		return c.Status().Patch(running, edited, client.MergeFromWithOptions(base, client.MergeFromWithOptimisticLock{}))
	}
	each(t, map[string]write{
		"Update": update, "Status().Update": updateStatus, "a patch with a lock": locked, "client.Merge": mergeStatus,
	}, func(t *testing.T, send write) {
		f, thing := outdated(t)
		before := f.stored()
		refused(t, f.edit(thing, send, func(x *Thing) { x.Spec.Size, x.Status.Phase = 2, "Running" }), metav1.StatusReasonConflict)
		equal(t, "the stored object", f.stored(), before)
		equal(t, "the phase in memory", thing.Status.Phase, "Running")
	})
}

func TestAnyWriteOutdatesOtherCopies(t *testing.T) {
	each(t, allWrites(), func(t *testing.T, first write) {
		each(t, map[string]write{"Update": update, "Status().Update": updateStatus}, func(t *testing.T, second write) {
			f, thing := newThing(t, usual, ThingStatus{})
			written := thing.DeepCopy()
			must(t, f.edit(written, first, func(x *Thing) { x.Spec.Size, x.Status.Phase = 2, "Running" }))
			before, change := f.stored(), func(x *Thing) { x.Spec.Size, x.Status.Phase = 3, "Done" }
			refused(t, f.edit(thing, second, change), metav1.StatusReasonConflict)
			equal(t, "the stored object", f.stored(), before)

			thing.ResourceVersion = written.ResourceVersion
			must(t, f.edit(thing, second, change))
		})
	})
}

func TestMergePatchFromAnOutdatedCopyIsAccepted(t *testing.T) {
	f, thing := outdated(t)
	must(t, f.edit(thing, patchStatus, func(x *Thing) { x.Status.Phase = "Running" }))
	equal(t, "the stored phase", f.stored().Status.Phase, "Running")
}

func TestReplyKeepsTheWrittenCopyCurrent(t *testing.T) {
	each(t, allWrites(), func(t *testing.T, send write) {
		f, thing := newThing(t, usual, ThingStatus{})
		before := thing.ResourceVersion
		must(t, f.edit(thing, send, func(x *Thing) { x.Spec.Size, x.Status.Phase = 2, "Running" }))
		if thing.ResourceVersion == before {
			t.Errorf("the resourceVersion is still %s", before)
		}
		must(t, f.edit(thing, updateStatus, func(x *Thing) { x.Status.Phase = "Done" }))
	})
}

func TestWriteThatChangesNothingIsNotStored(t *testing.T) {
	each(t, map[string]func(*Thing){
		"no edit": func(*Thing) {},
		"a fraction of a second": func(x *Thing) {
			x.Status.Conditions[0].LastTransitionTime = metav1.Unix(1e9, int64(900*time.Millisecond))
		},
	}, func(t *testing.T, change func(*Thing)) {
		each(t, allWrites(), func(t *testing.T, send write) {
			f, thing := newThing(t, usual, ThingStatus{Conditions: conditions("Ready")})
			other := thing.DeepCopy()
			must(t, f.edit(thing, send, change))
			equal(t, "the resourceVersion", f.stored().ResourceVersion, other.ResourceVersion)
			must(t, f.edit(other, updateStatus, func(x *Thing) { x.Status.Phase = "Running" }))
		})
	})
}

func allWrites() map[string]write {
	all := maps.Clone(plainWrites)
	maps.Copy(all, statusWrites)
	return all
}

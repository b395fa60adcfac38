package apiserver

import (
	"encoding/json"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// apply sends a status that was built from nothing. The request is the same from client.Apply and
// from an apply configuration.
func (f fixture) apply(manager client.FieldOwner, status ThingStatus, options ...client.SubResourcePatchOption) error {
	thing := f.blank(status)
	body, err := json.Marshal(thing)
	must(f.t, err)
	return f.Status().Patch(running, thing, client.RawPatch(types.ApplyPatchType, body), append(options, manager)...)
}

func TestApplyRemovesWhatItsManagerOwnedAndNowOmits(t *testing.T) {
	f, _ := newThing(t, usual, ThingStatus{})
	must(t, f.apply("ours", ThingStatus{ObservedGeneration: 1, Ready: true, Conditions: conditions("Ready", "Degraded")}))
	want := ThingStatus{Phase: "Failed", Conditions: conditions("Degraded")}
	must(t, f.apply("ours", want))
	equal(t, "the stored status", f.stored().Status, want)
}

func TestApplyLeavesTheFieldsOfAnotherManager(t *testing.T) {
	theirs := ThingStatus{Endpoint: "theirs", Conditions: conditions("Ready")}
	each(t, map[string]func(fixture, *Thing) error{
		"that applied them": func(f fixture, _ *Thing) error { return f.apply("theirs", theirs) },
		// A manager is a name together with an operation.
		"of the same name, that updated them": func(f fixture, thing *Thing) error {
			thing.Status = theirs
			return f.Status().Update(running, thing, client.FieldOwner("ours"))
		},
		"that shares them": func(f fixture, _ *Thing) error {
			must(f.t, f.apply("ours", theirs))
			return f.apply("theirs", theirs)
		},
	}, func(t *testing.T, store func(fixture, *Thing) error) {
		f, thing := newThing(t, usual, ThingStatus{})
		must(t, store(f, thing))
		must(t, f.apply("ours", ThingStatus{Phase: "Failed"}, client.ForceOwnership))
		equal(t, "the stored status", f.stored().Status, ThingStatus{Phase: "Failed", Endpoint: "theirs", Conditions: conditions("Ready")})
	})
}

func TestApplyMergesConditionsByTypeOnlyIfTheSchemaSaysSo(t *testing.T) {
	type row struct {
		definition
		want []metav1.Condition
	}
	each(t, map[string]row{
		"with +listType=map": {usual, conditions("Ready", "Degraded")},
		"without":            {withAtomicList, conditions("Degraded")},
	}, func(t *testing.T, r row) {
		f, _ := newThing(t, r.definition, ThingStatus{})
		must(t, f.apply("theirs", ThingStatus{Conditions: conditions("Ready")}))
		must(t, f.apply("ours", ThingStatus{Conditions: conditions("Degraded")}, client.ForceOwnership))
		equal(t, "the stored conditions", f.stored().Status.Conditions, r.want)
	})
}

func TestApplyChangesAnotherManagersFieldOnlyByForce(t *testing.T) {
	f, _ := newThing(t, usual, ThingStatus{})
	must(t, f.apply("theirs", ThingStatus{Phase: "Running"}))
	ours := ThingStatus{ObservedGeneration: 1, Phase: "Failed"}
	refused(t, f.apply("ours", ours), metav1.StatusReasonConflict)
	equal(t, "the status after the refusal", f.stored().Status, ThingStatus{Phase: "Running"})
	must(t, f.apply("ours", ours, client.ForceOwnership))
	equal(t, "the status after force", f.stored().Status, ours)
}

func TestApplyOfAFetchedObjectNeedsItsManagedFieldsCleared(t *testing.T) {
	f, thing := newThing(t, usual, ThingStatus{})
	thing.TypeMeta, thing.Status.Phase = f.kind, "Running"
	send := func() error {
		return f.Status().Patch(running, thing, client.Apply, client.FieldOwner("ours")) //nolint:staticcheck // Operators still use it.
	}
	refused(t, send(), metav1.StatusReasonBadRequest)
	thing.ManagedFields = nil
	must(t, send())
	equal(t, "the stored phase", f.stored().Status.Phase, "Running")
}

package apiserver

import (
	"encoding/json"
	"maps"
	"reflect"
	"slices"
	"testing"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// A Thing is the custom resource on which the facts are tested.
type Thing struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec   ThingSpec   `json:"spec,omitempty"`
	Status ThingStatus `json:"status,omitempty"`
}

type ThingSpec struct {
	Size int `json:"size,omitempty"`
}

type ThingStatus struct {
	ObservedGeneration int64              `json:"observedGeneration,omitempty"`
	Conditions         []metav1.Condition `json:"conditions,omitempty"`
	Phase              string             `json:"phase,omitempty"`
	Endpoint           string             `json:"endpoint,omitempty"`
	Ready              bool               `json:"ready,omitempty"`
	Zones              map[string]string  `json:"zones,omitempty"`
}

func (in *Thing) DeepCopy() *Thing {
	out := *in
	in.DeepCopyInto(&out.ObjectMeta)
	out.Status.Conditions, out.Status.Zones = slices.Clone(in.Status.Conditions), maps.Clone(in.Status.Zones)
	return &out
}

func (in *Thing) DeepCopyObject() runtime.Object { return in.DeepCopy() }

var (
	usual              = definition{group: "usual.example"}
	withoutSubresource = definition{group: "plain.example", noSubresource: true}
	withAtomicList     = definition{group: "atomic.example", atomicConditions: true}

	installed = map[definition]client.Client{}
)

func newClient(t *testing.T, group string, object client.Object) client.Client {
	t.Helper()
	scheme, version := runtime.NewScheme(), schema.GroupVersion{Group: group, Version: "v1"}
	scheme.AddKnownTypes(version, object)
	metav1.AddToGroupVersion(scheme, version)
	c, err := client.New(server, client.Options{Scheme: scheme})
	must(t, err)
	return c
}

// A fixture is a client, and one Thing that it has created.
type fixture struct {
	client.Client
	t    *testing.T
	key  client.ObjectKey
	kind metav1.TypeMeta
}

// newThing creates a Thing of size 1, and stores a status in it unless that is empty.
func newThing(t *testing.T, d definition, status ThingStatus) (fixture, *Thing) {
	t.Helper()
	if installed[d] == nil {
		d.install(t, reflect.TypeFor[Thing]())
		installed[d] = newClient(t, d.group, &Thing{})
	}
	c := installed[d]
	thing := &Thing{ObjectMeta: metav1.ObjectMeta{Namespace: "default", GenerateName: "thing-"}, Spec: ThingSpec{Size: 1}, Status: status}
	must(t, c.Create(running, thing))
	if !d.noSubresource && !reflect.ValueOf(status).IsZero() {
		thing.Status = status
		must(t, c.Status().Update(running, thing))
	}
	return fixture{c, t, client.ObjectKeyFromObject(thing), metav1.TypeMeta{APIVersion: d.group + "/v1", Kind: "Thing"}}, thing
}

func (f fixture) stored() *Thing {
	f.t.Helper()
	thing := &Thing{}
	must(f.t, f.Get(running, f.key, thing))
	return thing
}

// blank returns an object that names the Thing and has nothing but a status.
func (f fixture) blank(status ThingStatus) *Thing {
	return &Thing{TypeMeta: f.kind, ObjectMeta: metav1.ObjectMeta{Namespace: f.key.Namespace, Name: f.key.Name}, Status: status}
}

// A write sends an object. Only a patch looks at the base, which is the object before it was edited.
type write func(c client.Client, base, edited *Thing) error

func update(c client.Client, _, edited *Thing) error { return c.Update(running, edited) }

func patch(c client.Client, base, edited *Thing) error {
	return c.Patch(running, edited, client.MergeFrom(base))
}

func updateStatus(c client.Client, _, edited *Thing) error { return c.Status().Update(running, edited) }

func patchStatus(c client.Client, base, edited *Thing) error {
	return c.Status().Patch(running, edited, client.MergeFrom(base))
}

var (
	plainWrites  = map[string]write{"Update": update, "Patch": patch}
	statusWrites = map[string]write{"Status().Update": updateStatus, "Status().Patch": patchStatus}
)

// edit changes a Thing and writes it.
func (f fixture) edit(thing *Thing, send write, change func(*Thing)) error {
	base := thing.DeepCopy()
	change(thing)
	return send(f, base, thing)
}

// each runs a subtest for each entry, in a fixed order.
func each[T any](t *testing.T, entries map[string]T, test func(*testing.T, T)) {
	for _, name := range slices.Sorted(maps.Keys(entries)) {
		t.Run(name, func(t *testing.T) { test(t, entries[name]) })
	}
}

// conditions returns valid ones, each of which is True.
func conditions(types ...string) []metav1.Condition {
	var list []metav1.Condition
	for _, name := range types {
		list = append(list, metav1.Condition{Type: name, Status: metav1.ConditionTrue, Reason: "Done", LastTransitionTime: metav1.Unix(1e9, 0)})
	}
	return list
}

// equal compares values as JSON, in which times have no zone.
func equal[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	gotText, err := json.Marshal(got)
	must(t, err)
	wantText, err := json.Marshal(want)
	must(t, err)
	if string(gotText) != string(wantText) {
		t.Errorf("%s:\n got %s\nwant %s", what, gotText, wantText)
	}
}

func refused(t *testing.T, err error, want metav1.StatusReason) {
	t.Helper()
	if got := apierrors.ReasonForError(err); got != want {
		t.Fatalf("got the reason %q and the error %v, want %s", got, err, want)
	}
}

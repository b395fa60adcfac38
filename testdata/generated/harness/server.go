package harness

import (
	"context"
	"log"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/runtime/serializer"
	"k8s.io/apimachinery/pkg/util/managedfields"
	"k8s.io/client-go/testing"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/fake"

	"generated.example/generated/api"
	"generated.example/generated/protocol"
)

const generation = 2

var (
	key     = client.ObjectKey{Namespace: "default", Name: "widget"}
	version = schema.GroupVersion{Group: "generated.example", Version: "v1"}
	scheme  = runtime.NewScheme()
	decoder = serializer.NewCodecFactory(scheme).UniversalDecoder()
	longAgo = metav1.Unix(1e9, 0)
)

// readyConditions tells a True that the pass set from one that it found by the reason.
var readyConditions = map[protocol.Ready]metav1.Condition{
	protocol.ReadyEarlier: {Status: metav1.ConditionTrue, Reason: "Earlier"},
	protocol.ReadyTrue:    {Status: metav1.ConditionTrue, Reason: "Done"},
	protocol.ReadyFalse:   {Status: metav1.ConditionFalse, Reason: "Failed"},
	protocol.ReadyUnknown: {Status: metav1.ConditionUnknown, Reason: "Working"},
}

func init() { scheme.AddKnownTypes(version, &api.Widget{}) }

func newServer(start protocol.Start) client.Client {
	w := &api.Widget{
		ObjectMeta: metav1.ObjectMeta{Namespace: key.Namespace, Name: key.Name, Generation: generation},
		Spec:       api.WidgetSpec{Fast: start.Fast, Large: start.Large, Size: start.Size, Image: start.Image},
		Status:     api.WidgetStatus{ObservedGeneration: generation - 1},
	}
	if start.Status.Current {
		w.Status.ObservedGeneration = generation
	}
	if c, present := readyConditions[start.Status.Ready]; present {
		c.Type, c.LastTransitionTime = "Ready", longAgo
		w.Status.Conditions = append(w.Status.Conditions, c)
	}
	if start.UpToDate {
		w.Status.Endpoint = "endpoint"
		w.Status.Conditions = append(w.Status.Conditions,
			metav1.Condition{Type: "Degraded", Status: metav1.ConditionTrue, Reason: "Failed", LastTransitionTime: longAgo})
	}
	if c, present := readyConditions[start.Provisioned]; present {
		c.Type, c.LastTransitionTime = "Provisioned", longAgo
		w.Status.Conditions = append(w.Status.Conditions, c)
	}
	if realServer != nil {
		return realServer.holding(w, start.Applied)
	}
	if start.Applied {
		return newApplyServer(w)
	}
	// The default tracker manages fields, which only server-side apply needs and which is slow to set up.
	return fake.NewClientBuilder().WithScheme(scheme).WithObjectTracker(testing.NewObjectTracker(scheme, decoder)).
		WithStatusSubresource(w).WithObjects(w).Build()
}

// newApplyServer stores the status as an earlier pass of the program would have. The deduced schema replaces
// a list whole, which gives the same as merging it by type, since one manager owns every condition.
func newApplyServer(w *api.Widget) client.Client {
	status := w.Status
	w.Status = api.WidgetStatus{}
	server := fake.NewClientBuilder().WithScheme(scheme).WithTypeConverters(managedfields.NewDeducedTypeConverter()).
		WithStatusSubresource(w).WithObjects(w).Build()
	applyAsProgram(server, status)
	return server
}

func applyAsProgram(server client.Client, status api.WidgetStatus) {
	applied := &api.Widget{ObjectMeta: metav1.ObjectMeta{Namespace: key.Namespace, Name: key.Name}, Status: status}
	applied.SetGroupVersionKind(version.WithKind("Widget"))
	must(server.Status().Patch(context.Background(), applied, client.Apply, client.FieldOwner("widgets"), client.ForceOwnership))
}

func stored(server client.Client) protocol.Status {
	var w api.Widget
	if err := server.Get(context.Background(), key, &w); err != nil {
		log.Fatal(err)
	}
	status := protocol.Status{Current: w.Status.ObservedGeneration == w.Generation, Ready: protocol.ReadyAbsent}
	if c := meta.FindStatusCondition(w.Status.Conditions, "Ready"); c != nil {
		for ready, known := range readyConditions {
			if c.Status == known.Status && c.Reason == known.Reason {
				status.Ready = ready
			}
		}
	}
	return status
}

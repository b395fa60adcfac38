package handlers

import (
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/tools/cache"
	"sigs.k8s.io/controller-runtime/pkg/event"
)

func (c *Controller) RegisterMended(informer cache.SharedIndexInformer) {
	_ = informer.SetTransform(func(obj any) (any, error) {
		strip(obj.(*corev1.Pod))
		return obj, nil
	})
	_, _ = informer.AddEventHandler(cache.ResourceEventHandlerFuncs{
		AddFunc: func(obj any) { strip(obj.(*corev1.Pod).DeepCopy()) },
		// A structured object is converted to a map of its own.
		UpdateFunc: func(_, obj any) {
			content, _ := runtime.DefaultUnstructuredConverter.ToUnstructured(obj)
			delete(content, "status")
		},
	})
}

func comparesCopies(e event.UpdateEvent) bool {
	before := *e.ObjectOld.(*corev1.Pod)
	before.Status = corev1.PodStatus{}
	e.ObjectOld = &before
	e.ObjectOld.SetResourceVersion("")
	return before.Spec.NodeName != ""
}

// The getters of an unstructured object return copies.
func comparesUnstructured(e event.UpdateEvent) bool {
	labels := e.ObjectNew.(*unstructured.Unstructured).GetLabels()
	delete(labels, "seen")
	return len(labels) > 0
}

// The object of a generic event is the sender's.
func generic(e event.GenericEvent) { e.Object.SetNamespace("default") }

// Package kit holds the helpers that the cases in this folder share.
package kit

import (
	"context"
	"net/http"

	appsv1 "k8s.io/api/apps/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	shopv1 "cases.example/cases/api/shop/v1"
)

func Publish(n string) error { _, err := http.Get("http://example.invalid/" + n); return err }
func Mark(w *shopv1.Widget, t string, s metav1.ConditionStatus) {
	meta.SetStatusCondition(&w.Status.Conditions, metav1.Condition{Type: t, Status: s, Reason: "R", ObservedGeneration: w.Generation})
}

func Init(w *shopv1.Widget, ts ...string) {
	for _, t := range ts {
		if meta.FindStatusCondition(w.Status.Conditions, t) == nil {
			Mark(w, t, metav1.ConditionUnknown)
		}
	}
}

func AllTrue(w *shopv1.Widget) bool {
	for _, c := range w.Status.Conditions {
		if c.Type != "Ready" && c.Status != metav1.ConditionTrue {
			return false
		}
	}
	return true
}

func Find[T interface{ GetConditions() []metav1.Condition }](o T, t string) *metav1.Condition {
	return meta.FindStatusCondition(o.GetConditions(), t)
}

func Ensure[T client.Object](ctx context.Context, c client.Client, o T) (bool, error) {
	err := c.Create(ctx, o)
	if apierrors.IsAlreadyExists(err) {
		return false, nil
	}
	if err != nil {
		return false, err
	}
	return true, nil
}

func Finalize(ctx context.Context, c client.Client, o client.Object) error {
	if controllerutil.AddFinalizer(o, "x/y") {
		return c.Update(ctx, o)
	}
	return nil
}

func Current(s *appsv1.StatefulSet) bool { return s.Status.ObservedGeneration >= s.Generation }
func Up(s *appsv1.StatefulSet) bool      { return s.Status.ReadyReplicas == *s.Spec.Replicas }
func IsNew(o metav1.Object) bool         { return o.GetGeneration() == 1 }

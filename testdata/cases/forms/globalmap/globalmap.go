// Package globalmap shows a package-level map that a create predicate fills.
package globalmap

import (
	"context"
	"sync"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/event"
	"sigs.k8s.io/controller-runtime/pkg/predicate"

	shopv1 "cases.example/cases/api/shop/v1"
	"cases.example/cases/forms/kit"
)

type R struct {
	client.Client
}

func (r *R) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) { // expect: observedgen/never-set
	w := &shopv1.Widget{}
	if err := r.Get(ctx, req.NamespacedName, w); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	if _, isNew := fresh.LoadAndDelete(w.Name); isNew { // expect: createdupdated/event-kind
		if err := kit.Publish(w.Name); err != nil {
			return ctrl.Result{}, err // expect: earlyexit/failure
		}
	}
	kit.Mark(w, "Ready", metav1.ConditionTrue)
	return ctrl.Result{}, r.Status().Update(ctx, w)
}

var fresh sync.Map

type track struct{ predicate.Funcs }

func (track) Create(e event.CreateEvent) bool { fresh.Store(e.Object.GetName(), true); return true }
func (r *R) SetupWithManager(mgr ctrl.Manager) error {
	return ctrl.NewControllerManagedBy(mgr).For(&shopv1.Widget{}).WithEventFilter(track{}).Complete(r)
}

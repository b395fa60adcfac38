package controller

import (
	"context"
	"maps"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"
	"sigs.k8s.io/controller-runtime/pkg/event"

	v1 "example.com/operator/api/v1"
	"example.com/operator/depot"
	"example.com/operator/scan"
)

const slotFinalizer = "example.com/slot"

// SlotReconciler holds a slot in the depot for each Gadget.
type SlotReconciler struct {
	client.Client
	Depot depot.Client
}

func (r *SlotReconciler) SetupWithManager(mgr ctrl.Manager) error {
	return ctrl.NewControllerManagedBy(mgr).
		For(&v1.Gadget{}).
		Owns(&v1.Widget{}). // want: watch/not-controller
		Complete(r)
}

func (r *SlotReconciler) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &v1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	if g.Spec.Paused {
		return ctrl.Result{}, nil // custom: finalizer/blocked
	}
	if !g.DeletionTimestamp.IsZero() {
		controllerutil.RemoveFinalizer(g, slotFinalizer) // want: finalizer/early-removal
		if err := r.Update(ctx, g); err != nil {
			return ctrl.Result{}, err
		}
		return ctrl.Result{}, r.Depot.Release(ctx, g.Name)
	}
	if controllerutil.AddFinalizer(g, slotFinalizer) {
		if err := r.Update(ctx, g); err != nil {
			return ctrl.Result{}, err
		}
	}

	child := &v1.Widget{ObjectMeta: metav1.ObjectMeta{Namespace: g.Namespace, Name: g.Name}}
	if _, err := controllerutil.CreateOrUpdate(ctx, r.Client, child, func() error {
		return controllerutil.SetOwnerReference(g, child, r.Scheme())
	}); err != nil {
		return ctrl.Result{}, err
	}
	if err := r.Depot.Reserve(ctx, g.Name); err != nil {
		return ctrl.Result{}, err
	}
	held := metav1.Condition{Type: "SlotHeld", Status: metav1.ConditionTrue, Reason: "Slot reserved", ObservedGeneration: g.Generation} // want: statusvalue/rejected
	meta.SetStatusCondition(&g.Status.Conditions, held)
	return ctrl.Result{}, r.Status().Update(ctx, g)
}

func Relabelled(e event.TypedUpdateEvent[*v1.Widget]) bool {
	scan.Forget(e.ObjectNew) // want: cachewrite/event
	return !maps.Equal(e.ObjectOld.Labels, e.ObjectNew.Labels)
}

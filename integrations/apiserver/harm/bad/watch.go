package bad

import (
	"context"
	"strconv"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/predicate"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/reconcilelint/reconcilelint/integrations/apiserver/harm"
	"github.com/reconcilelint/reconcilelint/integrations/apiserver/harm/api"
)

// WatchOwnUpdate leaves after storing its finalizer, an update that its watch drops.
type WatchOwnUpdate struct{ harm.Base }

func (r *WatchOwnUpdate) Reconcile(ctx context.Context, g *api.Gadget) (ctrl.Result, error) {
	if !g.DeletionTimestamp.IsZero() {
		if err := r.Depot.Release(ctx); err != nil {
			return ctrl.Result{}, err
		}
		controllerutil.RemoveFinalizer(g, api.Finalizer)
		return ctrl.Result{}, r.Update(ctx, g)
	}
	if controllerutil.AddFinalizer(g, api.Finalizer) {
		return ctrl.Result{}, r.Update(ctx, g)
	}
	return ctrl.Result{}, r.Depot.Provision(ctx, g.Spec.Size)
}

func (r *WatchOwnUpdate) SetupWithManager(mgr ctrl.Manager) error {
	return ctrl.NewControllerManagedBy(mgr).WithOptions(r.Options).
		For(&api.Gadget{}, builder.WithPredicates(predicate.GenerationChangedPredicate{})).
		Complete(reconcile.AsReconciler(r.Client, r))
}

// WatchNoGeneration filters ConfigMaps by a generation that they do not have.
type WatchNoGeneration struct{ harm.Base }

func (r *WatchNoGeneration) Reconcile(ctx context.Context, g *api.Gadget) (ctrl.Result, error) {
	settings := &corev1.ConfigMap{}
	if err := r.Get(ctx, client.ObjectKeyFromObject(g), settings); err != nil {
		return ctrl.Result{}, err
	}
	return ctrl.Result{}, r.Depot.Provision(ctx, len(settings.Data))
}

func (r *WatchNoGeneration) SetupWithManager(mgr ctrl.Manager) error {
	return ctrl.NewControllerManagedBy(mgr).WithOptions(r.Options).
		For(&api.Gadget{}).
		Watches(&corev1.ConfigMap{}, &handler.EnqueueRequestForObject{}, builder.WithPredicates(predicate.GenerationChangedPredicate{})).
		Complete(reconcile.AsReconciler(r.Client, r))
}

// WatchStatusFiltered waits for its source's status, which a filter on all its watches hides.
type WatchStatusFiltered struct{ harm.Base }

func (r *WatchStatusFiltered) Reconcile(ctx context.Context, g *api.Gadget) (ctrl.Result, error) {
	source := &api.Widget{}
	if err := r.Get(ctx, client.ObjectKeyFromObject(g), source); err != nil {
		return ctrl.Result{}, err
	}
	if !meta.IsStatusConditionTrue(source.Status.Conditions, "Ready") {
		return ctrl.Result{}, nil
	}
	return ctrl.Result{}, r.Depot.Provision(ctx, g.Spec.Size)
}

func (r *WatchStatusFiltered) SetupWithManager(mgr ctrl.Manager) error {
	return ctrl.NewControllerManagedBy(mgr).WithOptions(r.Options).
		For(&api.Gadget{}).
		Watches(&api.Widget{}, &handler.EnqueueRequestForObject{}).
		WithEventFilter(predicate.GenerationChangedPredicate{}).
		Complete(reconcile.AsReconciler(r.Client, r))
}

// WatchNotController gives its child an owner reference that Owns does not follow.
type WatchNotController struct{ harm.Base }

func (r *WatchNotController) Reconcile(ctx context.Context, g *api.Gadget) (ctrl.Result, error) {
	child := &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Namespace: g.Namespace, Name: g.Name}}
	_, err := controllerutil.CreateOrUpdate(ctx, r.Client, child, func() error {
		child.Data = map[string]string{"size": strconv.Itoa(g.Spec.Size)}
		return controllerutil.SetOwnerReference(g, child, r.Scheme())
	})
	return ctrl.Result{}, err
}

func (r *WatchNotController) SetupWithManager(mgr ctrl.Manager) error {
	return ctrl.NewControllerManagedBy(mgr).WithOptions(r.Options).
		For(&api.Gadget{}).
		Owns(&corev1.ConfigMap{}).
		Complete(reconcile.AsReconciler(r.Client, r))
}

// WatchUnwatched waits for settings of a kind that it does not watch.
type WatchUnwatched struct{ harm.Base }

func (r *WatchUnwatched) Reconcile(ctx context.Context, g *api.Gadget) (ctrl.Result, error) {
	settings := &corev1.ConfigMap{}
	if err := r.Get(ctx, client.ObjectKeyFromObject(g), settings); apierrors.IsNotFound(err) {
		return ctrl.Result{}, nil
	} else if err != nil {
		return ctrl.Result{}, err
	}
	return ctrl.Result{}, r.Depot.Provision(ctx, len(settings.Data))
}

func (r *WatchUnwatched) SetupWithManager(mgr ctrl.Manager) error {
	return ctrl.NewControllerManagedBy(mgr).WithOptions(r.Options).For(&api.Gadget{}).Complete(reconcile.AsReconciler(r.Client, r))
}

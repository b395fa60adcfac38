package bad

import (
	"context"
	"strconv"
	"sync"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"
	"sigs.k8s.io/controller-runtime/pkg/event"
	"sigs.k8s.io/controller-runtime/pkg/predicate"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/reconcilelint/reconcilelint/integrations/apiserver/harm"
	"github.com/reconcilelint/reconcilelint/integrations/apiserver/harm/api"
)

// CreatedUpdatedWriteResult publishes only in the pass that created its child.
type CreatedUpdatedWriteResult struct{ harm.Base }

func (r *CreatedUpdatedWriteResult) Reconcile(ctx context.Context, g *api.Gadget) (ctrl.Result, error) {
	child := &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Namespace: g.Namespace, Name: g.Name}}
	result, err := controllerutil.CreateOrUpdate(ctx, r.Client, child, func() error {
		child.Data = map[string]string{"size": strconv.Itoa(g.Spec.Size)}
		return nil
	})
	if err != nil {
		return ctrl.Result{}, err
	}
	if result == controllerutil.OperationResultCreated {
		return ctrl.Result{}, r.Depot.Publish(ctx)
	}
	return ctrl.Result{}, nil
}

func (r *CreatedUpdatedWriteResult) SetupWithManager(mgr ctrl.Manager) error {
	return ctrl.NewControllerManagedBy(mgr).WithOptions(r.Options).For(&api.Gadget{}).Complete(reconcile.AsReconciler(r.Client, r))
}

// CreatedUpdatedAfterCreate publishes only after it has created its missing child.
type CreatedUpdatedAfterCreate struct{ harm.Base }

func (r *CreatedUpdatedAfterCreate) Reconcile(ctx context.Context, g *api.Gadget) (ctrl.Result, error) {
	child := &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Namespace: g.Namespace, Name: g.Name}}
	err := r.Get(ctx, client.ObjectKeyFromObject(g), child)
	if client.IgnoreNotFound(err) != nil {
		return ctrl.Result{}, err
	}
	if err != nil {
		if err := r.Create(ctx, child); err != nil {
			return ctrl.Result{}, err
		}
		return ctrl.Result{}, r.Depot.Publish(ctx)
	}
	return ctrl.Result{}, nil
}

func (r *CreatedUpdatedAfterCreate) SetupWithManager(mgr ctrl.Manager) error {
	return ctrl.NewControllerManagedBy(mgr).WithOptions(r.Options).For(&api.Gadget{}).Complete(reconcile.AsReconciler(r.Client, r))
}

// CreatedUpdatedFirstGeneration makes the slot only at generation 1.
type CreatedUpdatedFirstGeneration struct{ harm.Base }

func (r *CreatedUpdatedFirstGeneration) Reconcile(ctx context.Context, g *api.Gadget) (ctrl.Result, error) {
	if g.Generation == 1 {
		return ctrl.Result{}, r.Depot.Provision(ctx, g.Spec.Size)
	}
	return ctrl.Result{}, r.Depot.Resize(ctx, g.Spec.Size)
}

func (r *CreatedUpdatedFirstGeneration) SetupWithManager(mgr ctrl.Manager) error {
	return ctrl.NewControllerManagedBy(mgr).WithOptions(r.Options).For(&api.Gadget{}).Complete(reconcile.AsReconciler(r.Client, r))
}

// CreatedUpdatedEventKind makes the slot only when it first sees the object.
type CreatedUpdatedEventKind struct {
	harm.Base
	seen sync.Map
}

func (r *CreatedUpdatedEventKind) Reconcile(ctx context.Context, g *api.Gadget) (ctrl.Result, error) {
	if _, known := r.seen.LoadOrStore(client.ObjectKeyFromObject(g), true); !known {
		return ctrl.Result{}, r.Depot.Provision(ctx, g.Spec.Size)
	}
	return ctrl.Result{}, r.Depot.Resize(ctx, g.Spec.Size)
}

func (r *CreatedUpdatedEventKind) SetupWithManager(mgr ctrl.Manager) error {
	return ctrl.NewControllerManagedBy(mgr).WithOptions(r.Options).For(&api.Gadget{}).Complete(reconcile.AsReconciler(r.Client, r))
}

// CreatedUpdatedDroppedCreate drops every create event.
type CreatedUpdatedDroppedCreate struct{ harm.Base }

func (r *CreatedUpdatedDroppedCreate) Reconcile(ctx context.Context, g *api.Gadget) (ctrl.Result, error) {
	return ctrl.Result{}, r.Depot.Provision(ctx, g.Spec.Size)
}

func (r *CreatedUpdatedDroppedCreate) SetupWithManager(mgr ctrl.Manager) error {
	filter := predicate.Funcs{CreateFunc: func(event.CreateEvent) bool { return false }}
	return ctrl.NewControllerManagedBy(mgr).WithOptions(r.Options).
		For(&api.Gadget{}, builder.WithPredicates(filter)).
		Complete(reconcile.AsReconciler(r.Client, r))
}

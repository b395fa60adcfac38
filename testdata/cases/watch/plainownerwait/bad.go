// Package plainownerwait shows a wait for a child whose plain owner reference keeps its events from the owner.
package plainownerwait

import (
	"context"

	appsv1 "k8s.io/api/apps/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	shopv1 "cases.example/cases/api/shop/v1"
	"cases.example/cases/internal/depot"
)

type Reconciler struct {
	client.Client
	Depot *depot.Client
}

func (r *Reconciler) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	servers := &appsv1.Deployment{ObjectMeta: metav1.ObjectMeta{Namespace: g.Namespace, Name: g.Name}}
	if _, err := controllerutil.CreateOrUpdate(ctx, r.Client, servers, func() error {
		return controllerutil.SetOwnerReference(g, servers, r.Scheme())
	}); err != nil {
		return ctrl.Result{}, err
	}
	if servers.Status.ReadyReplicas == 0 {
		return ctrl.Result{}, nil
	}
	return ctrl.Result{}, r.Depot.Publish(ctx, g.Name)
}

func (r *Reconciler) SetupWithManager(mgr ctrl.Manager) error {
	return ctrl.NewControllerManagedBy(mgr).
		For(&shopv1.Gadget{}).
		Owns(&appsv1.Deployment{}). // expect: watch/not-controller
		Complete(r)
}

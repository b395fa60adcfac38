// Package wrappedkinds shows one reconciler that is built for several kinds, each in a wrapper.
package wrappedkinds

import (
	"context"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	shopv1 "cases.example/cases/api/shop/v1"
	"cases.example/cases/internal/depot"
	"cases.example/cases/shapes/mark"
)

type Stock interface {
	Unwrap() client.Object
	Conditions() *[]metav1.Condition
}

type gadget struct{ shopv1.Gadget }

func (g *gadget) Unwrap() client.Object           { return &g.Gadget }
func (g *gadget) Conditions() *[]metav1.Condition { return &g.Status.Conditions }

type spare struct{ shopv1.Gadget }

func (s *spare) Unwrap() client.Object           { return &s.Gadget }
func (s *spare) Conditions() *[]metav1.Condition { return &s.Status.Conditions }

type Reconciler struct {
	client.Client
	Depot    *depot.Client
	newStock func() Stock
}

func ForGadgets() *Reconciler { return &Reconciler{newStock: func() Stock { return &gadget{} }} }
func ForSpares() *Reconciler  { return &Reconciler{newStock: func() Stock { return &spare{} }} }

func (r *Reconciler) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	stock := r.newStock()
	if err := r.Get(ctx, req.NamespacedName, stock.Unwrap()); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	if err := r.Depot.Publish(ctx, req.Name); err != nil {
		return ctrl.Result{}, err // expect: earlyexit/failure
	}
	mark.Ready(stock.Conditions())
	return ctrl.Result{}, r.Status().Update(ctx, stock.Unwrap())
}

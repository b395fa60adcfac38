// Package requiredfield shows a nil test of a field that the schema requires, beside one of a field that
// it does not.
package requiredfield

import (
	"context"
	"errors"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	shopv1 "cases.example/cases/api/shop/v1"
	"cases.example/cases/internal/depot"
	"cases.example/cases/shapes/mark"
)

// +kubebuilder:subresource:status
type Bin struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`
	Spec              BinSpec             `json:"spec"`
	Status            shopv1.GadgetStatus `json:"status,omitempty"`
}

type BinSpec struct {
	Lid   *shopv1.Spec `json:"lid"`
	Liner *shopv1.Spec `json:"liner,omitempty"`
}

func (b *Bin) DeepCopyObject() runtime.Object { c := *b; return &c }

type Reconciler struct {
	client.Client
	Depot *depot.Client
}

func (r *Reconciler) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &Bin{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	if g.Spec.Lid == nil {
		return ctrl.Result{}, errors.New("no lid")
	}
	if g.Spec.Liner == nil {
		return ctrl.Result{}, errors.New("no liner") // expect: earlyexit/failure
	}
	mark.Ready(&g.Status.Conditions)
	return ctrl.Result{}, r.Status().Update(ctx, g)
}

// Package filledmap shows a map that is made before the base of a patch is taken, and filled after.
package filledmap

import (
	"context"
	"maps"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"cases.example/cases/internal/depot"
)

type Ledger struct {
	metav1.TypeMeta
	metav1.ObjectMeta
	Status LedgerStatus
}

type LedgerStatus struct{ Notes map[string]string }

func (l *Ledger) DeepCopy() *Ledger {
	out := *l
	out.Status.Notes = maps.Clone(l.Status.Notes)
	return &out
}

func (l *Ledger) DeepCopyObject() runtime.Object { return l.DeepCopy() }

type Reconciler struct {
	client.Client
	Depot *depot.Client
}

func (r *Reconciler) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	l := &Ledger{}
	if err := r.Get(ctx, req.NamespacedName, l); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	if l.Status.Notes == nil {
		l.Status.Notes = map[string]string{}
	}
	base := l.DeepCopy()
	l.Status.Notes["endpoint"] = depot.Endpoint(l.Name)
	return ctrl.Result{}, r.Status().Patch(ctx, l, client.MergeFrom(base))
}

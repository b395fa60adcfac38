// Package worker shows that a client-go worker keeps its finalizers in a set, and needs a Ledger before it looks at
// deletion.
package worker

import (
	"context"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/client-go/tools/cache"
	"k8s.io/client-go/util/workqueue"

	"cases.example/cases/api/clientset"
	"cases.example/cases/api/listers"
	shopv1 "cases.example/cases/api/shop/v1"
	"cases.example/cases/internal/depot"
)

const release = "shop.cases.example/release"

type Reconciler struct {
	Client  clientset.Interface
	Widgets listers.WidgetLister
	Ledgers listers.LedgerLister
	Queue   workqueue.TypedRateLimitingInterface[string]
	Depot   *depot.Client
}

func (r *Reconciler) ProcessNext(ctx context.Context) bool {
	key, shutdown := r.Queue.Get()
	if shutdown {
		return false
	}
	defer r.Queue.Done(key)
	if err := r.sync(ctx, key); err != nil {
		r.Queue.AddRateLimited(key)
		return true
	}
	r.Queue.Forget(key)
	return true
}

func (r *Reconciler) sync(ctx context.Context, key string) error {
	namespace, name, err := cache.SplitMetaNamespaceKey(key)
	if err != nil {
		return nil
	}
	cached, err := r.Widgets.Widgets(namespace).Get(name)
	if apierrors.IsNotFound(err) {
		return nil
	} else if err != nil {
		return err
	}
	w := cached.DeepCopy()
	if _, err := r.Ledgers.Ledgers(namespace).Get(w.Spec.Source); apierrors.IsNotFound(err) {
		return nil // expect: finalizer/stuck
	} else if err != nil {
		return err
	}
	if w.DeletionTimestamp != nil {
		return r.finalize(ctx, w)
	}
	if err := r.Depot.Provision(ctx, w.Name, w.Spec.Size); err != nil { // expect: finalizer/late-add
		return err
	}
	if held := sets.New(w.Finalizers...); !held.Has(release) {
		w.Finalizers = sets.List(held.Insert(release))
		if _, err := r.Client.Widgets(namespace).Update(ctx, w, metav1.UpdateOptions{}); err != nil {
			return err
		}
	}
	return nil
}

func (r *Reconciler) finalize(ctx context.Context, w *shopv1.Widget) error {
	if err := r.Depot.Release(ctx, w.Name); err != nil {
		return err
	}
	w.Finalizers = sets.List(sets.New(w.Finalizers...).Delete(release))
	_, err := r.Client.Widgets(w.Namespace).Update(ctx, w, metav1.UpdateOptions{})
	return err
}

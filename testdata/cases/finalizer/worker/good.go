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

type MendedReconciler struct {
	Client  clientset.Interface
	Widgets listers.WidgetLister
	Ledgers listers.LedgerLister
	Queue   workqueue.TypedRateLimitingInterface[string]
	Depot   *depot.Client
}

func (r *MendedReconciler) ProcessNext(ctx context.Context) bool {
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

func (r *MendedReconciler) sync(ctx context.Context, key string) error {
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
	if w.DeletionTimestamp != nil {
		return r.finalize(ctx, w)
	}
	if _, err := r.Ledgers.Ledgers(namespace).Get(w.Spec.Source); apierrors.IsNotFound(err) {
		return nil
	} else if err != nil {
		return err
	}
	if held := sets.New(w.Finalizers...); !held.Has(release) {
		w.Finalizers = sets.List(held.Insert(release))
		if _, err := r.Client.Widgets(namespace).Update(ctx, w, metav1.UpdateOptions{}); err != nil {
			return err
		}
	}
	return r.Depot.Provision(ctx, w.Name, w.Spec.Size)
}

func (r *MendedReconciler) finalize(ctx context.Context, w *shopv1.Widget) error {
	if err := r.Depot.Release(ctx, w.Name); err != nil {
		return err
	}
	w.Finalizers = sets.List(sets.New(w.Finalizers...).Delete(release))
	_, err := r.Client.Widgets(w.Namespace).Update(ctx, w, metav1.UpdateOptions{})
	return err
}

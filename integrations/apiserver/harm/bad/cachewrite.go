package bad

import (
	"context"
	"maps"
	"strconv"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	corelisters "k8s.io/client-go/listers/core/v1"
	"k8s.io/client-go/tools/cache"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/event"
	"sigs.k8s.io/controller-runtime/pkg/predicate"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/reconcilelint/reconcilelint/integrations/apiserver/harm"
	"github.com/reconcilelint/reconcilelint/integrations/apiserver/harm/api"
)

// CacheWriteLister edits a lister's ConfigMap, which then looks up to date whether or not the edit is stored.
type CacheWriteLister struct {
	harm.Base
	lister corelisters.ConfigMapLister
}

func (r *CacheWriteLister) Reconcile(ctx context.Context, g *api.Gadget) (ctrl.Result, error) {
	settings, err := r.lister.ConfigMaps(g.Namespace).Get(g.Name)
	if err != nil {
		return ctrl.Result{}, err
	}
	size := strconv.Itoa(g.Spec.Size)
	if settings.Data["size"] == size {
		return ctrl.Result{}, nil
	}
	settings.Data = map[string]string{"size": size}
	return ctrl.Result{}, r.Update(ctx, settings)
}

func (r *CacheWriteLister) SetupWithManager(mgr ctrl.Manager) error {
	informer, err := mgr.GetCache().GetInformer(context.Background(), &corev1.ConfigMap{})
	if err != nil {
		return err
	}
	r.lister = corelisters.NewConfigMapLister(informer.(cache.SharedIndexInformer).GetIndexer())
	return ctrl.NewControllerManagedBy(mgr).WithOptions(r.Options).For(&api.Gadget{}).Complete(reconcile.AsReconciler(r.Client, r))
}

// CacheWriteEvent deletes an annotation from the cache's objects, so as to compare the others.
type CacheWriteEvent struct{ harm.Base }

func (r *CacheWriteEvent) Reconcile(ctx context.Context, g *api.Gadget) (ctrl.Result, error) {
	metav1.SetMetaDataLabel(&g.ObjectMeta, "size", strconv.Itoa(g.Spec.Size))
	return ctrl.Result{}, r.Update(ctx, g)
}

func (r *CacheWriteEvent) SetupWithManager(mgr ctrl.Manager) error {
	changed := predicate.Funcs{UpdateFunc: func(e event.UpdateEvent) bool {
		before, after := e.ObjectOld.GetAnnotations(), e.ObjectNew.GetAnnotations()
		delete(before, api.Note)
		delete(after, api.Note)
		return !maps.Equal(before, after) || e.ObjectOld.GetGeneration() != e.ObjectNew.GetGeneration()
	}}
	return ctrl.NewControllerManagedBy(mgr).WithOptions(r.Options).
		For(&api.Gadget{}, builder.WithPredicates(changed)).
		Complete(reconcile.AsReconciler(r.Client, r))
}

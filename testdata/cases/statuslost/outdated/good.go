package outdated

import (
	"context"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/util/retry"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	"cases.example/cases/api/clientset"
	shopv1 "cases.example/cases/api/shop/v1"
)

// CopiedBack takes the new version.
type CopiedBack struct{ client.Client }

func (r *CopiedBack) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	labelled := g.DeepCopy()
	metav1.SetMetaDataLabel(&labelled.ObjectMeta, "class", g.Spec.Class)
	if err := r.Update(ctx, labelled); err != nil {
		return ctrl.Result{}, err
	}
	g.SetResourceVersion(labelled.GetResourceVersion())
	g.Status.Endpoint = g.Name
	return ctrl.Result{}, r.Status().Update(ctx, g)
}

// MetadataCopiedBack takes all of the metadata.
type MetadataCopiedBack struct{ client.Client }

func (r *MetadataCopiedBack) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	labelled := g.DeepCopy()
	metav1.SetMetaDataLabel(&labelled.ObjectMeta, "class", g.Spec.Class)
	if err := r.Update(ctx, labelled); err != nil {
		return ctrl.Result{}, err
	}
	labelled.ObjectMeta.DeepCopyInto(&g.ObjectMeta)
	g.Status.Endpoint = g.Name
	return ctrl.Result{}, r.Status().Update(ctx, g)
}

// Overwritten takes the whole reply.
type Overwritten struct{ client.Client }

func (r *Overwritten) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	labelled := g.DeepCopy()
	metav1.SetMetaDataLabel(&labelled.ObjectMeta, "class", g.Spec.Class)
	if err := r.Update(ctx, labelled); err != nil {
		return ctrl.Result{}, err
	}
	*g = *labelled
	g.Status.Endpoint = g.Name
	return ctrl.Result{}, r.Status().Update(ctx, g)
}

// Cleared sends no version at all, which only built-in kinds accept, but which is not an old one.
type Cleared struct{ client.Client }

func (r *Cleared) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	labelled := g.DeepCopy()
	metav1.SetMetaDataLabel(&labelled.ObjectMeta, "class", g.Spec.Class)
	if err := r.Update(ctx, labelled); err != nil {
		return ctrl.Result{}, err
	}
	g.ResourceVersion = ""
	g.Status.Endpoint = g.Name
	return ctrl.Result{}, r.Status().Update(ctx, g)
}

// Refetched reads the object again.
type Refetched struct{ client.Client }

func (r *Refetched) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	labelled := g.DeepCopy()
	metav1.SetMetaDataLabel(&labelled.ObjectMeta, "class", g.Spec.Class)
	if err := r.Update(ctx, labelled); err != nil {
		return ctrl.Result{}, err
	}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, err
	}
	g.Status.Endpoint = g.Name
	return ctrl.Result{}, r.Status().Update(ctx, g)
}

// Patched sends a patch, which holds no version.
type Patched struct{ client.Client }

func (r *Patched) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	labelled := g.DeepCopy()
	metav1.SetMetaDataLabel(&labelled.ObjectMeta, "class", g.Spec.Class)
	if err := r.Update(ctx, labelled); err != nil {
		return ctrl.Result{}, err
	}
	base := g.DeepCopy()
	g.Status.Endpoint = g.Name
	return ctrl.Result{}, r.Status().Patch(ctx, g, client.MergeFrom(base))
}

// PatchBetween gets the new version in the reply to a patch.
type PatchBetween struct{ client.Client }

func (r *PatchBetween) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	labelled := g.DeepCopy()
	metav1.SetMetaDataLabel(&labelled.ObjectMeta, "class", g.Spec.Class)
	if err := r.Update(ctx, labelled); err != nil {
		return ctrl.Result{}, err
	}
	base := g.DeepCopy()
	controllerutil.AddFinalizer(g, finalizer)
	if err := r.Patch(ctx, g, client.MergeFrom(base)); err != nil {
		return ctrl.Result{}, err
	}
	g.Status.Endpoint = g.Name
	return ctrl.Result{}, r.Status().Update(ctx, g)
}

// Retried fetches at each attempt.
type Retried struct{ client.Client }

func (r *Retried) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	labelled := g.DeepCopy()
	metav1.SetMetaDataLabel(&labelled.ObjectMeta, "class", g.Spec.Class)
	if err := r.Update(ctx, labelled); err != nil {
		return ctrl.Result{}, err
	}
	return ctrl.Result{}, announce(ctx, r.Client, req.NamespacedName, "Labelled")
}

// RetriedOnRefusal fetches once an attempt is refused.
type RetriedOnRefusal struct{ client.Client }

func (r *RetriedOnRefusal) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	labelled := g.DeepCopy()
	metav1.SetMetaDataLabel(&labelled.ObjectMeta, "class", g.Spec.Class)
	if err := r.Update(ctx, labelled); err != nil {
		return ctrl.Result{}, err
	}
	return ctrl.Result{}, retry.RetryOnConflict(retry.DefaultRetry, func() error {
		g.Status.Endpoint = g.Name
		err := r.Status().Update(ctx, g)
		if apierrors.IsConflict(err) {
			if err := r.Get(ctx, req.NamespacedName, g); err != nil {
				return err
			}
		}
		return err
	})
}

// SecondAttempt does so without a loop.
type SecondAttempt struct{ client.Client }

func (r *SecondAttempt) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	labelled := g.DeepCopy()
	metav1.SetMetaDataLabel(&labelled.ObjectMeta, "class", g.Spec.Class)
	if err := r.Update(ctx, labelled); err != nil {
		return ctrl.Result{}, err
	}
	g.Status.Endpoint = g.Name
	if err := r.Status().Update(ctx, g); !apierrors.IsConflict(err) {
		return ctrl.Result{}, err
	}
	return ctrl.Result{}, announce(ctx, r.Client, req.NamespacedName, "Labelled")
}

// DryRun only has its first write validated.
type DryRun struct{ client.Client }

func (r *DryRun) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	labelled := g.DeepCopy()
	metav1.SetMetaDataLabel(&labelled.ObjectMeta, "class", g.Spec.Class)
	if err := r.Update(ctx, labelled, client.DryRunAll); err != nil {
		return ctrl.Result{}, err
	}
	g.Status.Endpoint = g.Name
	return ctrl.Result{}, r.Status().Update(ctx, g)
}

// NothingChanged first sends a copy as it is.
type NothingChanged struct{ client.Client }

func (r *NothingChanged) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	if err := r.Update(ctx, g.DeepCopy()); err != nil {
		return ctrl.Result{}, err
	}
	g.Status.Endpoint = g.Name
	return ctrl.Result{}, r.Status().Update(ctx, g)
}

// NoStatusChanged does the same with the status.
type NoStatusChanged struct{ client.Client }

func (r *NoStatusChanged) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	if err := r.Status().Update(ctx, g.DeepCopy()); err != nil {
		return ctrl.Result{}, err
	}
	g.Status.Endpoint = g.Name
	return ctrl.Result{}, r.Status().Update(ctx, g)
}

// OneOrTheOther makes only one of its writes in a pass.
type OneOrTheOther struct{ client.Client }

func (r *OneOrTheOther) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	relabel := g.Labels["class"] != g.Spec.Class
	if relabel {
		labelled := g.DeepCopy()
		metav1.SetMetaDataLabel(&labelled.ObjectMeta, "class", g.Spec.Class)
		if err := r.Update(ctx, labelled); err != nil {
			return ctrl.Result{}, err
		}
	}
	if relabel {
		return ctrl.Result{}, nil
	}
	g.Status.Endpoint = g.Name
	return ctrl.Result{}, r.Status().Update(ctx, g)
}

// RefetchedIfWritten asks the same question twice.
type RefetchedIfWritten struct{ client.Client }

func (r *RefetchedIfWritten) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	relabel := g.Labels["class"] != g.Spec.Class
	if relabel {
		labelled := g.DeepCopy()
		metav1.SetMetaDataLabel(&labelled.ObjectMeta, "class", g.Spec.Class)
		if err := r.Update(ctx, labelled); err != nil {
			return ctrl.Result{}, err
		}
	}
	if relabel {
		if err := r.Get(ctx, req.NamespacedName, g); err != nil {
			return ctrl.Result{}, err
		}
	}
	g.Status.Endpoint = g.Name
	return ctrl.Result{}, r.Status().Update(ctx, g)
}

// Counted counts its writes.
type Counted struct{ client.Client }

func (r *Counted) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	writes := 0
	for range g.Spec.Size {
		labelled := &shopv1.Gadget{}
		if err := r.Get(ctx, req.NamespacedName, labelled); err != nil {
			return ctrl.Result{}, err
		}
		labelled.Spec.Size--
		if err := r.Update(ctx, labelled); err != nil {
			return ctrl.Result{}, err
		}
		writes++
	}
	if writes > 0 {
		if err := r.Get(ctx, req.NamespacedName, g); err != nil {
			return ctrl.Result{}, err
		}
	}
	g.Status.Endpoint = g.Name
	return ctrl.Result{}, r.Status().Update(ctx, g)
}

// KeptReply goes on with what a typed client returns.
type KeptReply struct {
	client.Client
	API clientset.Interface
}

func (r *KeptReply) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	w := &shopv1.Widget{}
	if err := r.Get(ctx, req.NamespacedName, w); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	widgets := r.API.Widgets(w.Namespace)
	var err error
	if controllerutil.AddFinalizer(w, finalizer) {
		if w, err = widgets.Update(ctx, w, metav1.UpdateOptions{}); err != nil {
			return ctrl.Result{}, err
		}
	}
	w.Status.ObservedGeneration = w.Generation
	_, err = widgets.UpdateStatus(ctx, w, metav1.UpdateOptions{})
	return ctrl.Result{}, err
}

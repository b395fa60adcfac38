// Package outdated shows Updates from a copy that an earlier write has left behind.
package outdated

import (
	"context"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/util/retry"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	"cases.example/cases/api/clientset"
	shopv1 "cases.example/cases/api/shop/v1"
	"cases.example/cases/internal/depot"
)

// StatusThenPlain patches the status of a copy, and then updates the original.
type StatusThenPlain struct{ client.Client }

func (r *StatusThenPlain) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	next := g.DeepCopy()
	next.Status.Endpoint = g.Name
	if err := r.Status().Patch(ctx, next, client.MergeFrom(g)); err != nil {
		return ctrl.Result{}, err
	}
	controllerutil.AddFinalizer(g, finalizer)
	return ctrl.Result{}, r.Update(ctx, g) // expect: statuslost/old-version
}

// PatchedCopy adds its finalizer in a helper that patches a copy.
type PatchedCopy struct{ client.Client }

func (r *PatchedCopy) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	if err := addFinalizer(ctx, r.Client, g); err != nil {
		return ctrl.Result{}, err
	}
	g.Status.Endpoint = g.Name
	return ctrl.Result{}, r.Status().Update(ctx, g) // expect: statuslost/old-version
}

// RetriedElsewhere fetches a copy of its own for the first write only.
type RetriedElsewhere struct{ client.Client }

func (r *RetriedElsewhere) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	if err := announce(ctx, r.Client, req.NamespacedName, "Working"); err != nil {
		return ctrl.Result{}, err
	}
	g.Status.Endpoint = g.Name
	return ctrl.Result{}, r.Status().Update(ctx, g) // expect: statuslost/old-version
}

// Twice calls a helper that writes a copy, twice.
type Twice struct {
	client.Client
	Depot *depot.Client
}

func (r *Twice) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	if err := tell(ctx, r.Client, g, "Working"); err != nil {
		return ctrl.Result{}, err
	}
	if err := r.Depot.Publish(ctx, g.Name); err != nil {
		return ctrl.Result{}, err
	}
	return ctrl.Result{}, tell(ctx, r.Client, g, "Published") // expect: statuslost/old-version
}

// EarlierCopy takes its copy before a write of the original.
type EarlierCopy struct{ client.Client }

func (r *EarlierCopy) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	next := g.DeepCopy()
	if controllerutil.AddFinalizer(g, finalizer) {
		if err := r.Update(ctx, g); err != nil {
			return ctrl.Result{}, err
		}
	}
	next.Status.Endpoint = g.Name
	return ctrl.Result{}, r.Status().Update(ctx, next) // expect: statuslost/old-version
}

// AfterOwnWrite is outdated on one of several paths that have met.
type AfterOwnWrite struct{ client.Client }

func (r *AfterOwnWrite) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	if controllerutil.AddFinalizer(g, finalizer) {
		if err := r.Update(ctx, g); err != nil {
			return ctrl.Result{}, err
		}
	}
	if g.Spec.Size == 0 {
		sized := g.DeepCopy()
		sized.Spec.Size = 1
		if err := r.Update(ctx, sized); err != nil {
			return ctrl.Result{}, err
		}
	}
	g.Status.Endpoint = g.Name
	return ctrl.Result{}, r.Status().Update(ctx, g) // expect: statuslost/old-version
}

// Deleting cannot remove its finalizer in the pass that announces the deletion.
type Deleting struct{ client.Client }

func (r *Deleting) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	if g.DeletionTimestamp.IsZero() {
		return ctrl.Result{}, nil
	}
	if err := tell(ctx, r.Client, g, "Leaving"); err != nil {
		return ctrl.Result{}, err
	}
	controllerutil.RemoveFinalizer(g, finalizer)
	return ctrl.Result{}, r.Update(ctx, g) // expect: statuslost/old-version
}

// RetriedInVain sends the same copy at each attempt.
type RetriedInVain struct{ client.Client }

func (r *RetriedInVain) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	if err := addFinalizer(ctx, r.Client, g); err != nil {
		return ctrl.Result{}, err
	}
	g.Status.Endpoint = g.Name
	return ctrl.Result{}, retry.RetryOnConflict(retry.DefaultRetry, func() error {
		return r.Status().Update(ctx, g) // expect: statuslost/old-version
	})
}

// DroppedReply ignores what a typed client returns.
type DroppedReply struct {
	client.Client
	API clientset.Interface
}

func (r *DroppedReply) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	w := &shopv1.Widget{}
	if err := r.Get(ctx, req.NamespacedName, w); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	widgets := r.API.Widgets(w.Namespace)
	if controllerutil.AddFinalizer(w, finalizer) {
		if _, err := widgets.Update(ctx, w, metav1.UpdateOptions{}); err != nil {
			return ctrl.Result{}, err
		}
	}
	w.Status.ObservedGeneration = w.Generation
	_, err := widgets.UpdateStatus(ctx, w, metav1.UpdateOptions{}) // expect: statuslost/old-version
	return ctrl.Result{}, err
}

const finalizer = "shop.cases.example/release"

func addFinalizer(ctx context.Context, c client.Client, g *shopv1.Gadget) error {
	held := g.DeepCopy()
	if !controllerutil.AddFinalizer(held, finalizer) {
		return nil
	}
	return c.Patch(ctx, held, client.MergeFrom(g))
}

func announce(ctx context.Context, c client.Client, key client.ObjectKey, message string) error {
	return retry.RetryOnConflict(retry.DefaultRetry, func() error {
		latest := &shopv1.Gadget{}
		if err := c.Get(ctx, key, latest); err != nil {
			return err
		}
		latest.Status.Message = message
		return c.Status().Update(ctx, latest)
	})
}

func tell(ctx context.Context, c client.Client, g *shopv1.Gadget, message string) error {
	next := g.DeepCopy()
	next.Status.Message = message
	return c.Status().Update(ctx, next)
}

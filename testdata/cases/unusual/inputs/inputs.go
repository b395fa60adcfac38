// Package inputs shows branches that look like those on lost values, and whose arms both happen.
package inputs

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"k8s.io/apimachinery/pkg/api/meta"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	shopv1 "cases.example/cases/api/shop/v1"
	"cases.example/cases/internal/depot"
	"cases.example/cases/shapes/mark"
)

// BySpec stores the bad news only for some specs.
type BySpec struct {
	client.Client
	Depot *depot.Client
}

func (r *BySpec) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	if err := r.Depot.Probe(ctx, g.Name); err != nil {
		mark.NotReady(&g.Status.Conditions, "probe")
		if strings.HasPrefix(g.Spec.Source, "oci://") {
			err = errors.Join(err, r.Status().Update(ctx, g))
		}
		return ctrl.Result{}, err // expect: earlyexit/unsaved
	}
	mark.Ready(&g.Status.Conditions)
	return ctrl.Result{}, r.Status().Update(ctx, g)
}

// AgainstSpec compares a lost value with an input, which can be above it or not.
type AgainstSpec struct {
	client.Client
	Depot *depot.Client
}

func (r *AgainstSpec) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	if err := r.Depot.Probe(ctx, g.Name); err != nil {
		mark.NotReady(&g.Status.Conditions, "probe")
		if int32(len(g.Name))*2 > g.Spec.Size {
			err = errors.Join(err, r.Status().Update(ctx, g))
		}
		return ctrl.Result{}, err // expect: earlyexit/unsaved
	}
	mark.Ready(&g.Status.Conditions)
	return ctrl.Result{}, r.Status().Update(ctx, g)
}

// EditedAfter has nothing to store yet when it branches on a lost value.
type EditedAfter struct {
	client.Client
	Depot *depot.Client
}

func (r *EditedAfter) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	if g.Spec.Size%2 != 0 {
		mark.NotReady(&g.Status.Conditions, "odd")
		return ctrl.Result{}, errors.New("odd size") // expect: earlyexit/unsaved
	}
	mark.Ready(&g.Status.Conditions)
	return ctrl.Result{}, r.Status().Update(ctx, g)
}

// Unrelated branches on a lost value, and neither arm writes.
type Unrelated struct {
	client.Client
	Depot *depot.Client
}

func (r *Unrelated) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	if err := r.Depot.Probe(ctx, g.Name); err != nil {
		mark.NotReady(&g.Status.Conditions, "probe")
		if g.Spec.Size%2 != 0 {
			ctrl.LoggerFrom(ctx).Info("odd size")
		}
		return ctrl.Result{}, err // expect: earlyexit/unsaved
	}
	mark.Ready(&g.Status.Conditions)
	return ctrl.Result{}, r.Status().Update(ctx, g)
}

// GuardedElsewhere branches on a lost value before the lookup, which rules out nothing.
type GuardedElsewhere struct {
	client.Client
	Depot *depot.Client
}

func (r *GuardedElsewhere) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	if g.Spec.Size%2 != 0 {
		return ctrl.Result{}, nil
	}
	g.Status.Message = meta.FindStatusCondition(g.Status.Conditions, "Ready").Message // expect: conditionset/nil-deref
	mark.Ready(&g.Status.Conditions)
	return ctrl.Result{}, r.Status().Update(ctx, g)
}

// Builders keeps the object in builders that only read it.
type Builders struct {
	client.Client
	Depot *depot.Client
}

func (r *Builders) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	var parts []fmt.Stringer
	for range g.Spec.Size {
		parts = append(parts, &part{g})
	}
	for _, p := range parts {
		if err := r.Depot.Publish(ctx, p.String()); err != nil {
			return ctrl.Result{}, err // expect: earlyexit/failure
		}
	}
	mark.Ready(&g.Status.Conditions)
	return ctrl.Result{}, r.Status().Update(ctx, g)
}

type part struct{ owner *shopv1.Gadget }

func (p *part) String() string { return p.owner.Name }

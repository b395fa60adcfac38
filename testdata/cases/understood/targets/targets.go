// Package targets shows calls whose callee is one of several that are in sight.
package targets

import (
	"context"
	"errors"

	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	shopv1 "cases.example/cases/api/shop/v1"
	"cases.example/cases/internal/depot"
	"cases.example/cases/shapes/mark"
)

type provider interface {
	provide(ctx context.Context, w *shopv1.Gadget) error
}

type tidy struct{ depot *depot.Client }

func (p tidy) provide(ctx context.Context, w *shopv1.Gadget) error {
	if err := p.depot.Publish(ctx, w.Name); err != nil {
		mark.NotReady(&w.Status.Conditions, "failed")
		return err
	}
	mark.Ready(&w.Status.Conditions)
	return nil
}

type hasty struct{ depot *depot.Client }

func (p *hasty) provide(ctx context.Context, w *shopv1.Gadget) error {
	if err := p.depot.Probe(ctx, w.Name); err != nil {
		return err // expect: earlyexit/failure
	}
	mark.Ready(&w.Status.Conditions)
	return nil
}

type Plugin struct {
	client.Client
	Depot     *depot.Client
	providers map[string]provider
}

func (r *Plugin) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	w := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, w); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	err := r.providers[w.Spec.Class].provide(ctx, w)
	return ctrl.Result{}, errors.Join(err, r.Status().Update(ctx, w))
}

type Seam struct {
	client.Client
	Depot   *depot.Client
	Publish func(context.Context, *shopv1.Gadget) error
}

func (r *Seam) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	w := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, w); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	if err := r.publish(ctx, w); err != nil {
		return ctrl.Result{}, err // expect: earlyexit/failure
	}
	mark.Ready(&w.Status.Conditions)
	return ctrl.Result{}, r.Status().Update(ctx, w)
}

func (r *Seam) publish(ctx context.Context, w *shopv1.Gadget) error {
	if r.Publish != nil {
		return r.Publish(ctx, w)
	}
	return r.Depot.Publish(ctx, w.Name)
}

type step func(context.Context, *shopv1.Gadget) error

// The order of these steps is known, so no path fails before Ready has been lowered.
func NewOrdered(c client.Client, d *depot.Client) *Ordered {
	r := &Ordered{Client: c, Depot: d}
	r.steps = []step{r.begin, r.publish, r.end}
	return r
}

type Ordered struct {
	client.Client
	Depot *depot.Client
	steps []step
}

func (r *Ordered) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	w := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, w); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	for _, run := range r.steps {
		if err := run(ctx, w); err != nil {
			return ctrl.Result{}, errors.Join(err, r.Status().Update(ctx, w))
		}
	}
	return ctrl.Result{}, r.Status().Update(ctx, w)
}

func (r *Ordered) begin(_ context.Context, w *shopv1.Gadget) error {
	mark.NotReady(&w.Status.Conditions, "failed")
	return nil
}

func (r *Ordered) publish(ctx context.Context, w *shopv1.Gadget) error {
	return r.Depot.Publish(ctx, w.Name)
}

func (r *Ordered) end(_ context.Context, w *shopv1.Gadget) error {
	mark.Ready(&w.Status.Conditions)
	return nil
}

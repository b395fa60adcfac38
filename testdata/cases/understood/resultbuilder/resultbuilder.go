// Package resultbuilder builds its results with a chain of methods, which carries the error in a field.
package resultbuilder

import (
	"context"
	"time"

	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	shopv1 "cases.example/cases/api/shop/v1"
	"cases.example/cases/internal/depot"
	"cases.example/cases/shapes/mark"
)

type verdict struct {
	delay time.Duration
	err   error
}

func (r *Reconciler) verdict(err error) *verdict { return &verdict{err: err} }

func (v *verdict) paced(w *shopv1.Gadget) *verdict {
	text, ok := w.Annotations["interval"]
	if !ok {
		return v
	}
	if delay, err := time.ParseDuration(text); err != nil {
		ctrl.Log.Error(err, "ignoring the interval")
	} else {
		v.delay = delay
	}
	return v
}

func (v *verdict) results() (ctrl.Result, error) {
	switch {
	case v.err != nil:
		return ctrl.Result{}, v.err
	case v.delay.Seconds() > 600:
		return ctrl.Result{RequeueAfter: time.Hour}, nil
	case v.delay.Seconds() > 60:
		return ctrl.Result{RequeueAfter: 10 * time.Minute}, nil
	}
	return ctrl.Result{RequeueAfter: v.delay}, nil
}

type Reconciler struct {
	client.Client
	Depot *depot.Client
}

func (r *Reconciler) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	w := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, w); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	if err := r.Depot.Provision(ctx, w.Name, w.Spec.Size); err != nil {
		return r.verdict(err).results() // expect: earlyexit/failure
	}
	mark.Ready(&w.Status.Conditions)
	return r.verdict(r.Status().Update(ctx, w)).paced(w).results()
}

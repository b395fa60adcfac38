package markedearly

import (
	"context"
	"sync"

	"k8s.io/apimachinery/pkg/types"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	shopv1 "cases.example/cases/api/shop/v1"
)

// Done adds the object once the work has succeeded.
type Done struct {
	base
	done sync.Map
}

func (r *Done) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	if _, ok := r.done.Load(g.UID); !ok {
		if err := r.Depot.Publish(ctx, g.Name); err != nil {
			return ctrl.Result{}, err
		}
		r.done.Store(g.UID, true)
	}
	return ctrl.Result{}, nil
}

// Outcome notes how the work went.
type Outcome struct {
	base
	outcome map[string]bool
}

func (r *Outcome) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	var err error
	if !r.outcome[g.Name] {
		err = r.Depot.Publish(ctx, g.Name)
		r.outcome[g.Name] = err == nil
	}
	return ctrl.Result{}, err
}

// Claimed takes the object out again.
type Claimed struct {
	base
	claimed sync.Map
}

func (r *Claimed) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	if _, loaded := r.claimed.LoadOrStore(g.UID, true); !loaded {
		if err := r.Depot.Publish(ctx, g.Name); err != nil {
			r.release(g.UID)
			return ctrl.Result{}, err
		}
	}
	return ctrl.Result{}, nil
}

func (r *Claimed) release(id types.UID) { r.claimed.Delete(id) }

// Busy holds the object for one pass.
type Busy struct {
	base
	busy sync.Map
}

func (r *Busy) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	if _, loaded := r.busy.LoadOrStore(g.UID, true); loaded {
		return ctrl.Result{}, nil
	}
	defer r.busy.Delete(g.UID)
	return ctrl.Result{}, r.Depot.Publish(ctx, g.Name)
}

// Warned only logs once.
type Warned struct {
	base
	warned sync.Map
}

func (r *Warned) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	if _, loaded := r.warned.LoadOrStore(g.UID, true); !loaded {
		ctrl.LoggerFrom(ctx).Info("first sight")
	}
	return ctrl.Result{}, r.Depot.Publish(ctx, g.Name)
}

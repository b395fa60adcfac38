package markedearly

import (
	"context"
	"sync"

	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	shopv1 "cases.example/cases/api/shop/v1"
)

// Known adds to a map ahead of the work.
type Known struct {
	base
	known map[types.UID]bool
}

func (r *Known) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	if r.known[g.UID] { // expect: createdupdated/event-kind
		return ctrl.Result{}, nil
	}
	r.known[g.UID] = true
	return ctrl.Result{}, r.Depot.Publish(ctx, g.Name)
}

// Loaded forgets only what is deleted.
type Loaded struct {
	base
	loaded sync.Map
}

func (r *Loaded) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	key := client.ObjectKeyFromObject(g)
	if !g.DeletionTimestamp.IsZero() {
		r.loaded.Delete(key)
		return ctrl.Result{}, nil
	}
	if _, ok := r.loaded.Load(key); !ok { // expect: createdupdated/event-kind
		r.loaded.Store(key, struct{}{})
		return ctrl.Result{}, r.Depot.Publish(ctx, g.Name)
	}
	return ctrl.Result{}, nil
}

// Inserted adds to a set afterwards, whatever came of the work.
type Inserted struct {
	base
	inserted sets.Set[string]
}

func (r *Inserted) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	var err error
	if !r.inserted.Has(g.Name) { // expect: createdupdated/event-kind
		err = r.Depot.Publish(ctx, g.Name)
		r.inserted.Insert(g.Name)
	}
	return ctrl.Result{}, err
}

// Greeted tests and adds in a helper.
type Greeted struct {
	base
	greeted map[types.UID]struct{}
}

func (r *Greeted) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	if r.firstTime(g.UID) { // expect: createdupdated/event-kind
		return ctrl.Result{}, r.Depot.Publish(ctx, g.Name)
	}
	return ctrl.Result{}, nil
}

func (r *Greeted) firstTime(id types.UID) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	if _, ok := r.greeted[id]; ok {
		return false
	}
	r.greeted[id] = struct{}{}
	return true
}

// Noted has a helper for each.
type Noted struct {
	base
	noted map[string]bool
}

func (r *Noted) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	if !r.has(g.Name) { // expect: createdupdated/event-kind
		r.add(g.Name)
		return ctrl.Result{}, r.Depot.Publish(ctx, g.Name)
	}
	return ctrl.Result{}, nil
}

func (r *Noted) has(name string) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.noted[name]
}

func (r *Noted) add(name string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.noted[name] = true
}

// Keyed makes a string of the key.
type Keyed struct {
	base
	keyed sync.Map
}

func (r *Keyed) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	if _, loaded := r.keyed.LoadOrStore(req.String(), true); loaded { // expect: createdupdated/event-kind
		return ctrl.Result{}, nil
	}
	return ctrl.Result{}, r.Depot.Publish(ctx, g.Name)
}

// Joined puts its own key together.
type Joined struct {
	base
	joined map[string]bool
}

func (r *Joined) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	key := g.Namespace + "/" + g.Name
	if !r.joined[key] { // expect: createdupdated/event-kind
		r.joined[key] = true
		return ctrl.Result{}, r.Depot.Publish(ctx, g.Name)
	}
	return ctrl.Result{}, nil
}

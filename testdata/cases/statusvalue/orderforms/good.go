package orderforms

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"sort"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	shopv1 "cases.example/cases/api/shop/v1"
	"cases.example/cases/internal/depot"
)

// SortedInPlace sorts the field after assigning it.
type SortedInPlace struct {
	client.Client
}

func (r *SortedInPlace) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	c := &shopv1.Convoy{}
	if err := r.Get(ctx, req.NamespacedName, c); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	c.Status.Drivers = slices.Collect(maps.Keys(c.Labels))
	sort.Strings(c.Status.Drivers)
	return ctrl.Result{}, r.Status().Update(ctx, c)
}

// SortedByClosure sorts with a closure, which puts the variable in memory.
type SortedByClosure struct {
	client.Client
}

func (r *SortedByClosure) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	c := &shopv1.Convoy{}
	if err := r.Get(ctx, req.NamespacedName, c); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	var trucks []shopv1.Truck
	for name := range c.Labels {
		trucks = append(trucks, shopv1.Truck{Name: name})
	}
	sort.Slice(trucks, func(i, j int) bool { return trucks[i].Name < trucks[j].Name })
	c.Status.Trucks = trucks
	return ctrl.Result{}, r.Status().Update(ctx, c)
}

// SortedByHelper has a helper sort, and sorts what a helper returns.
type SortedByHelper struct {
	client.Client
}

func (r *SortedByHelper) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	c := &shopv1.Convoy{}
	if err := r.Get(ctx, req.NamespacedName, c); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	names := keys(c.Labels)
	tidy(names)
	c.Status.Drivers = names
	c.Status.Message = strings.Join(slices.Sorted(slices.Values(keys(c.Annotations))), ", ")
	return ctrl.Result{}, r.Status().Update(ctx, c)
}

func tidy(names []string) { slices.Sort(names) }

// SortedByHand sorts through a struct, and by swapping.
type SortedByHand struct {
	client.Client
}

func (r *SortedByHand) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	c := &shopv1.Convoy{}
	if err := r.Get(ctx, req.NamespacedName, c); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	drivers, loads := keys(c.Labels), keys(c.Annotations)
	sort.Sort(&byLength{drivers})
	for i := range loads {
		for j := range i {
			if loads[j] > loads[i] {
				loads[i], loads[j] = loads[j], loads[i]
			}
		}
	}
	c.Status.Drivers, c.Status.Message = drivers, strings.Join(loads, ", ")
	return ctrl.Result{}, r.Status().Update(ctx, c)
}

type byLength struct{ names []string }

func (s *byLength) Len() int           { return len(s.names) }
func (s *byLength) Less(i, j int) bool { return len(s.names[i]) < len(s.names[j]) }
func (s *byLength) Swap(i, j int)      { s.names[i], s.names[j] = s.names[j], s.names[i] }

// SortedItems sorts a List before a helper goes through it.
type SortedItems struct {
	client.Client
}

func (r *SortedItems) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	c := &shopv1.Convoy{}
	if err := r.Get(ctx, req.NamespacedName, c); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	var pods corev1.PodList
	if err := r.List(ctx, &pods); err != nil {
		return ctrl.Result{}, err
	}
	sort.Slice(pods.Items, func(i, j int) bool { return pods.Items[i].Name < pods.Items[j].Name })
	addTrucks(&c.Status, pods.Items)
	return ctrl.Result{}, r.Status().Update(ctx, c)
}

// Uncached lists from the API server, which goes by name.
type Uncached struct {
	client.Client
	APIReader client.Reader
}

func (r *Uncached) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	c := &shopv1.Convoy{}
	if err := r.Get(ctx, req.NamespacedName, c); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	var pods corev1.PodList
	if err := r.APIReader.List(ctx, &pods); err != nil {
		return ctrl.Result{}, err
	}
	c.Status.Trucks = trucksOf(pods.Items)
	return ctrl.Result{}, r.Status().Update(ctx, c)
}

// Kept only adds what the stored list lacks.
type Kept struct {
	client.Client
}

func (r *Kept) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	c := &shopv1.Convoy{}
	if err := r.Get(ctx, req.NamespacedName, c); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	for name := range c.Labels {
		if !slices.Contains(c.Status.Drivers, name) {
			c.Status.Drivers = append(c.Status.Drivers, name)
		}
	}
	return ctrl.Result{}, r.Status().Update(ctx, c)
}

// AtMostOne adds one element, and counts the rest.
type AtMostOne struct {
	client.Client
}

func (r *AtMostOne) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	c := &shopv1.Convoy{}
	if err := r.Get(ctx, req.NamespacedName, c); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	var first, lead, all []string
	for name := range c.Labels {
		if name == "lead" {
			lead = append(lead, name)
		}
		all = append(all, name)
	}
	for name := range c.Annotations {
		if strings.HasPrefix(name, "first") {
			first = append(first, name)
			break
		}
	}
	c.Status.Drivers, c.Status.Message = append(lead, first...), fmt.Sprintf("%d drivers", len(all))
	return ctrl.Result{}, r.Status().Update(ctx, c)
}

// Failures lists only what has failed, which is seldom more than one.
type Failures struct {
	client.Client
	Depot *depot.Client
}

func (r *Failures) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	c := &shopv1.Convoy{}
	if err := r.Get(ctx, req.NamespacedName, c); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	var failed []string
	for name := range c.Labels {
		if err := r.Depot.Probe(ctx, name); err != nil {
			failed = append(failed, name)
		}
	}
	c.Status.Drivers = failed
	return ctrl.Result{RequeueAfter: time.Minute}, r.Status().Update(ctx, c)
}

// ComparedAsSet keeps the stored list while it has the same members.
type ComparedAsSet struct {
	client.Client
}

func (r *ComparedAsSet) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	c := &shopv1.Convoy{}
	if err := r.Get(ctx, req.NamespacedName, c); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	var names []string
	for name := range c.Labels {
		names = append(names, name)
	}
	if !sameMembers(names, c.Status.Drivers) {
		c.Status.Drivers = names
	}
	return ctrl.Result{}, r.Status().Update(ctx, c)
}

func sameMembers(a, b []string) bool {
	return len(a) == len(b) && !slices.ContainsFunc(a, func(name string) bool { return !slices.Contains(b, name) })
}

// Once fills the list in the first pass.
type Once struct {
	client.Client
}

func (r *Once) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	c := &shopv1.Convoy{}
	if err := r.Get(ctx, req.NamespacedName, c); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	if c.Status.Stage == "" {
		c.Status.Stage, c.Status.Drivers = "Formed", slices.Collect(maps.Keys(c.Labels))
	}
	return ctrl.Result{}, r.Status().Update(ctx, c)
}

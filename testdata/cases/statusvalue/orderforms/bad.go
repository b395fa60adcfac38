// Package orderforms shows the ways in which the order of a map or of a cache gets into a status.
package orderforms

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/sets"
	corelisters "k8s.io/client-go/listers/core/v1"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	shopv1 "cases.example/cases/api/shop/v1"
)

// Collected collects the keys with an iterator.
type Collected struct {
	client.Client
}

func (r *Collected) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	c := &shopv1.Convoy{}
	if err := r.Get(ctx, req.NamespacedName, c); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	c.Status.Drivers = slices.Collect(maps.Keys(c.Labels)) // expect: statusvalue/order
	return ctrl.Result{}, r.Status().Update(ctx, c)
}

// Unsorted lists a set.
type Unsorted struct {
	client.Client
}

func (r *Unsorted) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	c := &shopv1.Convoy{}
	if err := r.Get(ctx, req.NamespacedName, c); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	names := sets.New(c.Finalizers...)
	c.Status.Drivers = names.UnsortedList() // expect: statusvalue/order
	return ctrl.Result{}, r.Status().Update(ctx, c)
}

// Joined puts the keys in a message, by way of two helpers.
type Joined struct {
	client.Client
}

func (r *Joined) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	c := &shopv1.Convoy{}
	if err := r.Get(ctx, req.NamespacedName, c); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	say(c, fmt.Sprintf("waiting for %s", strings.Join(keys(c.Labels), ", ")))
	return ctrl.Result{}, r.Status().Update(ctx, c)
}

func keys[V any](m map[string]V) []string {
	out := make([]string, 0, len(m))
	for key := range m { // expect: statusvalue/order
		out = append(out, key)
	}
	return out
}

func say(c *shopv1.Convoy, message string) {
	meta.SetStatusCondition(&c.Status.Conditions, metav1.Condition{Type: "Loaded", Status: metav1.ConditionFalse, Reason: "Waiting", Message: message})
}

// Indexed fills a slice by index.
type Indexed struct {
	client.Client
}

func (r *Indexed) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	c := &shopv1.Convoy{}
	if err := r.Get(ctx, req.NamespacedName, c); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	names, i := make([]string, len(c.Labels)), 0
	for name := range c.Labels { // expect: statusvalue/order
		names[i] = name
		i++
	}
	c.Status.Drivers = names
	return ctrl.Result{}, r.Status().Update(ctx, c)
}

// Built writes a message piece by piece.
type Built struct {
	client.Client
}

func (r *Built) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	c := &shopv1.Convoy{}
	if err := r.Get(ctx, req.NamespacedName, c); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	var text strings.Builder
	for name, value := range c.Labels { // expect: statusvalue/order
		fmt.Fprintf(&text, "%s=%s ", name, value)
	}
	c.Status.Message = text.String()
	return ctrl.Result{}, r.Status().Update(ctx, c)
}

// Added adds to a string.
type Added struct {
	client.Client
}

func (r *Added) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	c := &shopv1.Convoy{}
	if err := r.Get(ctx, req.NamespacedName, c); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	message := "missing:"
	for name := range c.Labels { // expect: statusvalue/order
		message += " " + name
	}
	c.Status.Message = message
	return ctrl.Result{}, r.Status().Update(ctx, c)
}

// Whole has a helper compute a whole status from a List.
type Whole struct {
	client.Client
}

func (r *Whole) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	c := &shopv1.Convoy{}
	if err := r.Get(ctx, req.NamespacedName, c); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	var pods corev1.PodList
	if err := r.List(ctx, &pods); err != nil { // expect: statusvalue/order
		return ctrl.Result{}, err
	}
	status := shopv1.ConvoyStatus{}
	addTrucks(&status, pods.Items)
	if equality.Semantic.DeepEqual(status, c.Status) {
		return ctrl.Result{}, nil
	}
	c.Status = status
	return ctrl.Result{}, r.Status().Update(ctx, c)
}

func addTrucks(status *shopv1.ConvoyStatus, pods []corev1.Pod) { status.Trucks = trucksOf(pods) }

func trucksOf(pods []corev1.Pod) (trucks []shopv1.Truck) {
	for i := range pods {
		trucks = append(trucks, shopv1.Truck{Name: pods[i].Name})
	}
	return trucks
}

// Listed goes through what a lister returns.
type Listed struct {
	client.Client
	Pods corelisters.PodLister
}

func (r *Listed) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	c := &shopv1.Convoy{}
	if err := r.Get(ctx, req.NamespacedName, c); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	pods, err := r.Pods.Pods(c.Namespace).List(labels.Everything())
	if err != nil {
		return ctrl.Result{}, err
	}
	var names []string
	for _, pod := range pods { // expect: statusvalue/order
		names = append(names, pod.Name)
	}
	c.Status.Lead = &shopv1.Truck{Loads: names}
	return ctrl.Result{}, r.Status().Update(ctx, c)
}

// Inner sorts the outer list, and not the lists in it.
type Inner struct {
	client.Client
}

func (r *Inner) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	c := &shopv1.Convoy{}
	if err := r.Get(ctx, req.NamespacedName, c); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	var trucks []shopv1.Truck
	for _, name := range slices.Sorted(maps.Keys(c.Labels)) {
		truck := shopv1.Truck{Name: name}
		for load := range c.Annotations { // expect: statusvalue/order
			truck.Loads = append(truck.Loads, load)
		}
		trucks = append(trucks, truck)
	}
	c.Status.Trucks = trucks
	return ctrl.Result{}, r.Status().Update(ctx, c)
}

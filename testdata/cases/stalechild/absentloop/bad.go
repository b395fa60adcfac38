// Package absentloop shows ways to let an absent Ready pass: loops, flags, errors and converted lists.
package absentloop

import (
	"context"
	"errors"
	"fmt"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	booksv1 "cases.example/cases/api/books/v1"
	shopv1 "cases.example/cases/api/shop/v1"
)

// Leaves leaves the loop for a False.
type Leaves struct{ client.Client }

func (r *Leaves) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	setReady(g, metav1.ConditionFalse)
	err := r.sync(ctx, g)
	return ctrl.Result{}, errors.Join(err, r.Status().Update(ctx, g))
}

func (r *Leaves) sync(ctx context.Context, g *shopv1.Gadget) error {
	source := &shopv1.Widget{}
	if err := r.Get(ctx, key(g, g.Spec.Source), source); err != nil {
		return err
	}
	for _, c := range source.Status.Conditions { // expect: stalechild/absent-is-ready
		if c.Type == "Ready" && c.Status == metav1.ConditionFalse {
			return nil
		}
	}
	setReady(g, metav1.ConditionTrue)
	return nil
}

// NotTrue would refuse an Unknown, but has nothing to refuse in an empty list.
type NotTrue struct{ client.Client }

func (r *NotTrue) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	setReady(g, metav1.ConditionFalse)
	err := r.sync(ctx, g)
	return ctrl.Result{}, errors.Join(err, r.Status().Update(ctx, g))
}

func (r *NotTrue) sync(ctx context.Context, g *shopv1.Gadget) error {
	source := &shopv1.Widget{}
	if err := r.Get(ctx, key(g, g.Spec.Source), source); err != nil {
		return err
	}
	for _, c := range source.Status.Conditions { // expect: stalechild/absent-is-ready
		if c.Type == "Ready" && c.Status != metav1.ConditionTrue {
			return nil
		}
	}
	setReady(g, metav1.ConditionTrue)
	return nil
}

// AllTrue asks every condition to be True, which none is enough for.
type AllTrue struct{ client.Client }

func (r *AllTrue) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	setReady(g, metav1.ConditionFalse)
	err := r.sync(ctx, g)
	return ctrl.Result{}, errors.Join(err, r.Status().Update(ctx, g))
}

func (r *AllTrue) sync(ctx context.Context, g *shopv1.Gadget) error {
	source := &shopv1.Widget{}
	if err := r.Get(ctx, key(g, g.Spec.Source), source); err != nil {
		return err
	}
	for _, c := range source.Status.Conditions {
		if c.Status != metav1.ConditionTrue { // expect: stalechild/absent-is-ready
			return nil
		}
	}
	setReady(g, metav1.ConditionTrue)
	return nil
}

// Flag starts from "ready".
type Flag struct{ client.Client }

func (r *Flag) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	setReady(g, metav1.ConditionFalse)
	err := r.sync(ctx, g)
	return ctrl.Result{}, errors.Join(err, r.Status().Update(ctx, g))
}

func (r *Flag) sync(ctx context.Context, g *shopv1.Gadget) error {
	source := &shopv1.Widget{}
	if err := r.Get(ctx, key(g, g.Spec.Source), source); err != nil {
		return err
	}
	ready := true
	for i := range source.Status.Conditions { // expect: stalechild/absent-is-ready
		if c := &source.Status.Conditions[i]; c.Type == "Ready" && c.Status == metav1.ConditionFalse {
			ready = false
		}
	}
	status := metav1.ConditionFalse
	if ready {
		status = metav1.ConditionTrue
	}
	setReady(g, status)
	return nil
}

// Looked only tests a condition that it finds.
type Looked struct{ client.Client }

func (r *Looked) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	setReady(g, metav1.ConditionFalse)
	err := r.sync(ctx, g)
	return ctrl.Result{}, errors.Join(err, r.Status().Update(ctx, g))
}

func (r *Looked) sync(ctx context.Context, g *shopv1.Gadget) error {
	source := &shopv1.Widget{}
	if err := r.Get(ctx, key(g, g.Spec.Source), source); err != nil {
		return err
	}
	if c := meta.FindStatusCondition(source.Status.Conditions, "Ready"); c != nil && c.Status != metav1.ConditionTrue { // expect: stalechild/absent-is-ready
		return nil
	}
	setReady(g, metav1.ConditionTrue)
	return nil
}

// Complains gets its verdict as a message.
type Complains struct{ client.Client }

func (r *Complains) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	setReady(g, metav1.ConditionFalse)
	err := r.sync(ctx, g)
	return ctrl.Result{}, errors.Join(err, r.Status().Update(ctx, g))
}

func (r *Complains) sync(ctx context.Context, g *shopv1.Gadget) error {
	source := &shopv1.Widget{}
	if err := r.Get(ctx, key(g, g.Spec.Source), source); err != nil {
		return err
	}
	if complaint(source) == "" {
		setReady(g, metav1.ConditionTrue)
	}
	return nil
}

func complaint(source *shopv1.Widget) string {
	if meta.IsStatusConditionFalse(source.Status.Conditions, "Ready") { // expect: stalechild/absent-is-ready
		return fmt.Sprintf("%s is broken", source.Name)
	}
	return ""
}

// Wrapped gets its verdict as an error, through two helpers.
type Wrapped struct{ client.Client }

func (r *Wrapped) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	setReady(g, metav1.ConditionFalse)
	err := r.sync(ctx, g)
	return ctrl.Result{}, errors.Join(err, r.Status().Update(ctx, g))
}

func (r *Wrapped) sync(ctx context.Context, g *shopv1.Gadget) error {
	source := &shopv1.Widget{}
	if err := r.Get(ctx, key(g, g.Spec.Source), source); err != nil {
		return err
	}
	if err := validate(source); err != nil {
		return err
	}
	setReady(g, metav1.ConditionTrue)
	return nil
}

var errBroken = errors.New("broken")

func validate(source *shopv1.Widget) error {
	if err := intact(source); err != nil {
		return fmt.Errorf("source %s: %w", source.Name, err)
	}
	return nil
}

func intact(source *shopv1.Widget) error {
	if meta.IsStatusConditionFalse(source.Status.Conditions, "Ready") { // expect: stalechild/absent-is-ready
		return errBroken
	}
	return nil
}

// Listed collects the names of the listed objects that are False.
type Listed struct{ client.Client }

func (r *Listed) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	setReady(g, metav1.ConditionFalse)
	err := r.sync(ctx, g)
	return ctrl.Result{}, errors.Join(err, r.Status().Update(ctx, g))
}

func (r *Listed) sync(ctx context.Context, g *shopv1.Gadget) error {
	var all widgetList
	if err := r.List(ctx, &all); err != nil {
		return err
	}
	var broken []string
	for _, source := range all.Items {
		if meta.IsStatusConditionFalse(source.Status.Conditions, "Ready") { // expect: stalechild/absent-is-ready
			broken = append(broken, source.Name)
		}
	}
	if len(broken) == 0 {
		setReady(g, metav1.ConditionTrue)
	}
	return nil
}

type widgetList struct {
	client.ObjectList
	Items []shopv1.Widget
}

// Appended converts the list with append.
type Appended struct{ client.Client }

func (r *Appended) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	setReady(g, metav1.ConditionFalse)
	err := r.sync(ctx, g)
	return ctrl.Result{}, errors.Join(err, r.Status().Update(ctx, g))
}

func (r *Appended) sync(ctx context.Context, g *shopv1.Gadget) error {
	source := &booksv1.Pantry{}
	if err := r.Get(ctx, key(g, g.Spec.Source), source); err != nil {
		return err
	}
	var standard []metav1.Condition
	for _, c := range source.Status.Conditions {
		standard = append(standard, metav1.Condition{Type: string(c.Type), Status: c.Status})
	}
	if !meta.IsStatusConditionFalse(standard, "Ready") { // expect: stalechild/absent-is-ready
		setReady(g, metav1.ConditionTrue)
	}
	return nil
}

func setReady(g *shopv1.Gadget, status metav1.ConditionStatus) {
	meta.SetStatusCondition(&g.Status.Conditions, metav1.Condition{Type: "Ready", Status: status, Reason: "Checked", ObservedGeneration: g.Generation})
}

func key(owner client.Object, name string) client.ObjectKey {
	return client.ObjectKey{Namespace: owner.GetNamespace(), Name: name}
}

// Package conditiontypes shows conditions whose types are no literals.
package conditiontypes

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	shopv1 "cases.example/cases/api/shop/v1"
	"cases.example/cases/internal/depot"
	"cases.example/cases/shapes/mark"
)

type kind int

const (
	listed kind = iota
	ready
)

const kindNames = "ListedReady"

var kindIndex = [...]uint8{0, 6, 11}

// String is as a generator writes it.
func (k kind) String() string {
	if k < 0 || k >= kind(len(kindIndex)-1) {
		return "kind(" + strconv.FormatInt(int64(k), 10) + ")"
	}
	return kindNames[kindIndex[k]:kindIndex[k+1]]
}

type stage int

const (
	serving stage = iota + 1
	stocked
)

var stageNames = map[stage]string{serving: "Ready", stocked: "Stocked"}

func (s stage) String() string { return stageNames[s] }

func set(w *shopv1.Gadget, name fmt.Stringer, status metav1.ConditionStatus) {
	meta.SetStatusCondition(&w.Status.Conditions, metav1.Condition{Type: name.String(), Status: status, Reason: "Checked"})
}

type Generated struct {
	client.Client
	Depot *depot.Client
}

func (r *Generated) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	w := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, w); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	set(w, listed, metav1.ConditionTrue)
	if err := r.Depot.Probe(ctx, w.Name); err != nil {
		set(w, ready, metav1.ConditionFalse)
		return ctrl.Result{}, errors.Join(err, r.Status().Update(ctx, w))
	}
	if err := r.Depot.Publish(ctx, w.Name); err != nil {
		return ctrl.Result{}, errors.Join(err, r.Status().Update(ctx, w)) // expect: earlyexit/failure
	}
	set(w, ready, metav1.ConditionTrue)
	return ctrl.Result{}, r.Status().Update(ctx, w)
}

type Table struct {
	client.Client
	Depot *depot.Client
}

func (r *Table) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	w := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, w); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	set(w, stocked, metav1.ConditionTrue)
	if err := r.Depot.Publish(ctx, w.Name); err != nil {
		return ctrl.Result{}, errors.Join(err, r.Status().Update(ctx, w)) // expect: earlyexit/failure
	}
	set(w, serving, metav1.ConditionTrue)
	return ctrl.Result{}, r.Status().Update(ctx, w)
}

type Composed struct {
	client.Client
	Depot *depot.Client
}

func (r *Composed) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	w := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, w); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	for _, part := range strings.Split(w.Spec.Source, ",") {
		meta.SetStatusCondition(&w.Status.Conditions, metav1.Condition{Type: fmt.Sprintf("%sListed", part), Status: metav1.ConditionTrue, Reason: "Named"})
	}
	if err := r.Depot.Publish(ctx, w.Name); err != nil {
		return ctrl.Result{}, errors.Join(err, r.Status().Update(ctx, w)) // expect: earlyexit/failure
	}
	mark.Ready(&w.Status.Conditions)
	return ctrl.Result{}, r.Status().Update(ctx, w)
}

type Whole struct {
	client.Client
	Depot *depot.Client
}

func (r *Whole) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	w := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, w); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	part := &shopv1.Widget{}
	if err := r.Get(ctx, client.ObjectKey{Name: w.Spec.Source}, part); err != nil {
		mark.NotReady(&w.Status.Conditions, "failed")
		return ctrl.Result{}, errors.Join(err, r.Status().Update(ctx, w))
	}
	w.Status.Conditions = part.Status.Conditions
	if err := r.Depot.Publish(ctx, w.Name); err != nil {
		return ctrl.Result{}, errors.Join(err, r.Status().Update(ctx, w))
	}
	mark.Ready(&w.Status.Conditions)
	return ctrl.Result{}, r.Status().Update(ctx, w)
}

// Whatever the first condition is, Ready is set after it.
type Settled struct {
	client.Client
	Depot *depot.Client
}

func (r *Settled) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	w := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, w); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	if err := r.Depot.Probe(ctx, w.Name); err != nil {
		return ctrl.Result{}, err // expect: earlyexit/failure
	}
	meta.SetStatusCondition(&w.Status.Conditions, metav1.Condition{Type: w.Spec.Class, Status: metav1.ConditionTrue, Reason: "Chosen"})
	mark.Ready(&w.Status.Conditions)
	return ctrl.Result{}, r.Status().Update(ctx, w)
}

type typed interface{ kind() fmt.Stringer }

type entry metav1.Condition

type name string

func (n name) String() string { return string(n) }

func (e entry) kind() fmt.Stringer { return name(e.Type) }

func has[E typed, N fmt.Stringer](e E, n N) bool { return e.kind().String() == n.String() }

type Generic struct {
	client.Client
	Depot *depot.Client
}

func (r *Generic) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	w := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, w); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	if err := r.Depot.Probe(ctx, w.Name); err != nil {
		for i := range w.Status.Conditions {
			if has(entry(w.Status.Conditions[i]), name("Ready")) {
				w.Status.Conditions[i].Status = metav1.ConditionFalse
			}
		}
		return ctrl.Result{}, errors.Join(err, r.Status().Update(ctx, w))
	}
	mark.Ready(&w.Status.Conditions)
	return ctrl.Result{}, r.Status().Update(ctx, w)
}

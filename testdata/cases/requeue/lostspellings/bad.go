// Package lostspellings shows more ways to lose an error, and code that only looks like them.
package lostspellings

import (
	"context"
	"fmt"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/cluster-api/util/patch"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	shopv1 "cases.example/cases/api/shop/v1"
	"cases.example/cases/internal/depot"
)

type base struct {
	client.Client
	Depot *depot.Client
}

func notes(l *shopv1.Lamp, part string) *corev1.ConfigMap {
	return &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Namespace: l.Namespace, Name: l.Name + part}}
}

// Untested assigns the variable again before anything has looked at it.
type Untested struct{ base }

func (r *Untested) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	l := &shopv1.Lamp{}
	if err := r.Get(ctx, req.NamespacedName, l); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	err := r.Depot.Provision(ctx, l.Name, l.Spec.Size)
	err = r.Status().Update(ctx, l) // expect: requeue/lost-error
	return ctrl.Result{}, err
}

// ByPointer defers a helper that assigns through a pointer.
type ByPointer struct{ base }

func (r *ByPointer) Reconcile(ctx context.Context, req ctrl.Request) (result ctrl.Result, err error) {
	l := &shopv1.Lamp{}
	if err := r.Get(ctx, req.NamespacedName, l); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	defer r.finish(ctx, l, &err)
	return ctrl.Result{}, r.Depot.Provision(ctx, l.Name, l.Spec.Size)
}

func (r *base) finish(ctx context.Context, l *shopv1.Lamp, err *error) {
	*err = r.Status().Update(ctx, l) // expect: requeue/lost-error
}

// ByPatcher overwrites its result with that of a patch helper.
type ByPatcher struct{ base }

func (r *ByPatcher) Reconcile(ctx context.Context, req ctrl.Request) (result ctrl.Result, err error) {
	l := &shopv1.Lamp{}
	if err := r.Get(ctx, req.NamespacedName, l); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	helper, err := patch.NewHelper(l, r.Client)
	if err != nil {
		return ctrl.Result{}, err
	}
	defer func() {
		if err = helper.Patch(ctx, l); err != nil { // expect: requeue/lost-error
			ctrl.LoggerFrom(ctx).Error(err, "patching")
		}
	}()
	if err := r.Create(ctx, notes(l, "")); err != nil {
		return ctrl.Result{}, fmt.Errorf("creating notes: %w", err)
	}
	return ctrl.Result{}, nil
}

// EachTurn returns only the error of the last part.
type EachTurn struct{ base }

func (r *EachTurn) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	l := &shopv1.Lamp{}
	if err := r.Get(ctx, req.NamespacedName, l); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	var err error
	for _, part := range strings.Fields(l.Spec.Source) {
		err = r.Update(ctx, notes(l, part)) // expect: requeue/lost-error
	}
	return ctrl.Result{}, err
}

// InHelper returns the wrong variable from a helper.
type InHelper struct{ base }

func (r *InHelper) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	l := &shopv1.Lamp{}
	if err := r.Get(ctx, req.NamespacedName, l); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	return ctrl.Result{}, r.publish(ctx, l)
}

func (r *InHelper) publish(ctx context.Context, l *shopv1.Lamp) error {
	exists, err := r.Depot.Exists(ctx, l.Name)
	if err != nil || exists {
		return err
	}
	if createErr := r.Create(ctx, notes(l, "")); createErr != nil {
		return err // expect: requeue/lost-error
	}
	return nil
}

// Shadowed returns its named result, which the inner declaration hid.
type Shadowed struct{ base }

func (r *Shadowed) Reconcile(ctx context.Context, req ctrl.Request) (result ctrl.Result, err error) {
	l := &shopv1.Lamp{}
	if err := r.Get(ctx, req.NamespacedName, l); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	if l.Spec.Size > 0 {
		err := r.Depot.Provision(ctx, l.Name, l.Spec.Size)
		if err != nil {
			l.Status.State = shopv1.PhaseFailed
		}
	}
	if updateErr := r.Status().Update(ctx, l); updateErr != nil {
		return ctrl.Result{}, updateErr
	}
	return result, err // expect: requeue/dropped
}

// Hidden declares the variable again where it means to assign it.
type Hidden struct{ base }

func (r *Hidden) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	l := &shopv1.Lamp{}
	if err := r.Get(ctx, req.NamespacedName, l); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	var err error
	if l.Spec.Size > 0 {
		err := r.Depot.Provision(ctx, l.Name, l.Spec.Size)
		if err != nil {
			ctrl.LoggerFrom(ctx).Error(err, "provisioning")
		}
	}
	return ctrl.Result{}, err // expect: requeue/lost-error
}

// AfterRecording stores either outcome, and returns only the error of that.
type AfterRecording struct{ base }

func (r *AfterRecording) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	l := &shopv1.Lamp{}
	if err := r.Get(ctx, req.NamespacedName, l); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	err := r.Depot.Provision(ctx, l.Name, l.Spec.Size)
	if err != nil {
		l.Status.State = shopv1.PhaseFailed
	} else {
		l.Status.State = shopv1.PhaseReady
	}
	err = r.Status().Update(ctx, l) // expect: requeue/lost-error
	return ctrl.Result{}, err
}

// BothResults assigns both results in a deferred call.
type BothResults struct{ base }

func (r *BothResults) Reconcile(ctx context.Context, req ctrl.Request) (result ctrl.Result, err error) {
	l := &shopv1.Lamp{}
	if err := r.Get(ctx, req.NamespacedName, l); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	defer func() {
		result, err = r.end(ctx, l) // expect: requeue/lost-error
	}()
	return ctrl.Result{}, r.Depot.Provision(ctx, l.Name, l.Spec.Size)
}

func (r *BothResults) end(ctx context.Context, l *shopv1.Lamp) (ctrl.Result, error) {
	return ctrl.Result{}, r.Status().Update(ctx, l)
}

// OfTheWrite returns an older variable when its status write fails.
type OfTheWrite struct{ base }

func (r *OfTheWrite) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	l := &shopv1.Lamp{}
	if err := r.Get(ctx, req.NamespacedName, l); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	l.Status.State = shopv1.PhaseIdle
	err := r.Status().Update(ctx, l)
	if err != nil {
		return ctrl.Result{}, err
	}
	l.Status.State = shopv1.PhaseReady
	if updateErr := r.Status().Update(ctx, l); updateErr != nil {
		return ctrl.Result{}, err // expect: requeue/lost-error
	}
	return ctrl.Result{}, nil
}

// ThroughHelper overwrites the error with that of its own status helper.
type ThroughHelper struct{ base }

func (r *ThroughHelper) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	l := &shopv1.Lamp{}
	if err := r.Get(ctx, req.NamespacedName, l); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	err := r.Depot.Provision(ctx, l.Name, l.Spec.Size)
	if err != nil {
		err = r.record(ctx, l, err.Error()) // expect: requeue/lost-error
		return ctrl.Result{}, err
	}
	return ctrl.Result{}, nil
}

func (r *base) record(ctx context.Context, l *shopv1.Lamp, why string) error {
	ctrl.LoggerFrom(ctx).Info(why)
	l.Status.State = shopv1.PhaseFailed
	return r.Status().Update(ctx, l)
}

// Package droppedspellings shows more failures that nothing tries again, and ones that need no retry or get one.
package droppedspellings

import (
	"context"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/util/retry"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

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

// Logged logs and leaves.
type Logged struct{ base }

func (r *Logged) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	l := &shopv1.Lamp{}
	if err := r.Get(ctx, req.NamespacedName, l); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	if err := r.List(ctx, &corev1.PodList{}); err != nil {
		ctrl.LoggerFrom(ctx).Error(err, "listing")
		return ctrl.Result{}, nil // expect: requeue/dropped
	}
	return ctrl.Result{RequeueAfter: time.Hour}, r.Depot.Provision(ctx, l.Name, l.Spec.Size)
}

// ButNotFound sorts out a missing object, and drops the rest.
type ButNotFound struct{ base }

func (r *ButNotFound) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	l := &shopv1.Lamp{}
	if err := r.Get(ctx, req.NamespacedName, l); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	err := r.Get(ctx, req.NamespacedName, &corev1.ConfigMap{})
	if apierrors.IsNotFound(err) {
		return ctrl.Result{}, r.Create(ctx, notes(l, ""))
	} else if err != nil {
		return ctrl.Result{}, nil // expect: requeue/dropped
	}
	return ctrl.Result{}, r.Depot.Provision(ctx, l.Name, l.Spec.Size)
}

// Reported hands each error to a helper that returns the status write's.
type Reported struct{ base }

func (r *Reported) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	l := &shopv1.Lamp{}
	if err := r.Get(ctx, req.NamespacedName, l); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	if err := r.Depot.Provision(ctx, l.Name, l.Spec.Size); err != nil {
		return r.fail(ctx, l, err) // expect: requeue/dropped
	}
	return ctrl.Result{}, nil
}

func (r *base) fail(ctx context.Context, l *shopv1.Lamp, err error) (ctrl.Result, error) {
	ctrl.LoggerFrom(ctx).Error(err, "reconciling")
	l.Status.State = shopv1.PhaseFailed
	return ctrl.Result{}, r.Status().Update(ctx, l)
}

// SkipsReady skips only a lamp that is ready, so its failure is not final.
type SkipsReady struct{ base }

func (r *SkipsReady) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	l := &shopv1.Lamp{}
	if err := r.Get(ctx, req.NamespacedName, l); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	if l.Status.State == shopv1.PhaseReady {
		return ctrl.Result{}, nil
	}
	if err := r.Depot.Provision(ctx, l.Name, l.Spec.Size); err != nil {
		l.Status.State = shopv1.PhaseFailed
		return ctrl.Result{}, r.Status().Update(ctx, l) // expect: requeue/dropped
	}
	l.Status.State = shopv1.PhaseReady
	return ctrl.Result{}, r.Status().Update(ctx, l)
}

// Discarded carries on, and polls only for another reason.
type Discarded struct{ base }

func (r *Discarded) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	l := &shopv1.Lamp{}
	if err := r.Get(ctx, req.NamespacedName, l); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	_, _ = controllerutil.CreateOrUpdate(ctx, r.Client, notes(l, ""), func() error { return nil }) // expect: requeue/dropped
	pod := &corev1.Pod{}
	if err := r.Get(ctx, req.NamespacedName, pod); err != nil {
		return ctrl.Result{}, err
	}
	if pod.Status.Phase != corev1.PodRunning {
		return ctrl.Result{RequeueAfter: time.Minute}, nil
	}
	return ctrl.Result{}, nil
}

// NoResult calls a helper that cannot tell of its failure.
type NoResult struct{ base }

func (r *NoResult) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	l := &shopv1.Lamp{}
	if err := r.Get(ctx, req.NamespacedName, l); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	r.annotate(ctx, l)
	return ctrl.Result{}, nil
}

func (r *NoResult) annotate(ctx context.Context, l *shopv1.Lamp) {
	err := retry.RetryOnConflict(retry.DefaultRetry, func() error { return r.Update(ctx, notes(l, "")) }) // expect: requeue/dropped
	if err != nil {
		ctrl.LoggerFrom(ctx).Error(err, "annotating")
	}
}

// Verdict turns the failure into a flag.
type Verdict struct{ base }

func (r *Verdict) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	l := &shopv1.Lamp{}
	if err := r.Get(ctx, req.NamespacedName, l); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	if !r.provisioned(ctx, l) {
		return ctrl.Result{}, nil
	}
	return ctrl.Result{}, r.Depot.Publish(ctx, l.Name)
}

func (r *Verdict) provisioned(ctx context.Context, l *shopv1.Lamp) bool {
	if err := r.Get(ctx, client.ObjectKeyFromObject(l), &corev1.Secret{}); err != nil { // expect: requeue/dropped
		return false
	}
	return true
}

// Whole logs the error of all its work.
type Whole struct{ base }

func (r *Whole) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	l := &shopv1.Lamp{}
	if err := r.Get(ctx, req.NamespacedName, l); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	if err := r.sync(ctx, l); err != nil {
		ctrl.LoggerFrom(ctx).Error(err, "syncing")
	}
	return ctrl.Result{}, nil // expect: requeue/dropped
}

func (r *Whole) sync(ctx context.Context, l *shopv1.Lamp) error {
	if err := r.Depot.Provision(ctx, l.Name, l.Spec.Size); err != nil {
		return err
	}
	return r.Depot.Publish(ctx, l.Name)
}

// Cleared clears its error once it has logged it.
type Cleared struct{ base }

func (r *Cleared) Reconcile(ctx context.Context, req ctrl.Request) (result ctrl.Result, err error) {
	l := &shopv1.Lamp{}
	if err := r.Get(ctx, req.NamespacedName, l); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	defer func() {
		if err != nil {
			ctrl.LoggerFrom(ctx).Error(err, "reconciling")
		}
		err = nil // expect: requeue/dropped
	}()
	return ctrl.Result{}, r.Depot.Provision(ctx, l.Name, l.Spec.Size)
}

// Stranded leaves its finalizer in place for good.
type Stranded struct{ base }

func (r *Stranded) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	l := &shopv1.Lamp{}
	if err := r.Get(ctx, req.NamespacedName, l); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	if l.DeletionTimestamp.IsZero() {
		return ctrl.Result{}, nil
	}
	if err := r.Depot.Release(ctx, l.Name); err != nil {
		ctrl.LoggerFrom(ctx).Error(err, "releasing")
		return ctrl.Result{}, nil // expect: requeue/dropped
	}
	controllerutil.RemoveFinalizer(l, "shop.cases.example/release")
	return ctrl.Result{}, r.Update(ctx, l)
}

package droppedspellings

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"
	"sigs.k8s.io/controller-runtime/pkg/event"
	"sigs.k8s.io/controller-runtime/pkg/handler"

	shopv1 "cases.example/cases/api/shop/v1"
)

var errGone = errors.New("gone")

// Final is tried once.
type Final struct{ base }

func (r *Final) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	l := &shopv1.Lamp{}
	if err := r.Get(ctx, req.NamespacedName, l); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	switch l.Status.State {
	case shopv1.PhaseFailed, shopv1.PhaseReady:
		return ctrl.Result{}, nil
	}
	if err := r.Depot.Provision(ctx, l.Name, l.Spec.Size); err != nil {
		l.Status.State = shopv1.PhaseFailed
		return ctrl.Result{}, r.Status().Update(ctx, l)
	}
	l.Status.State = shopv1.PhaseReady
	return ctrl.Result{}, r.Status().Update(ctx, l)
}

// Sorted retries the errors that can pass.
type Sorted struct{ base }

func (r *Sorted) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	l := &shopv1.Lamp{}
	if err := r.Get(ctx, req.NamespacedName, l); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	if err := r.Create(ctx, notes(l, "")); err != nil {
		if apierrors.IsServerTimeout(err) || apierrors.IsTooManyRequests(err) {
			return ctrl.Result{}, err
		}
		return ctrl.Result{}, nil
	}
	return ctrl.Result{}, nil
}

// ByText tells an error by its words.
type ByText struct{ base }

func (r *ByText) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	l := &shopv1.Lamp{}
	if err := r.Get(ctx, req.NamespacedName, l); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	if err := r.Depot.Provision(ctx, l.Name, l.Spec.Size); err != nil {
		if strings.Contains(err.Error(), "quota") {
			return ctrl.Result{}, nil
		}
		return ctrl.Result{}, err
	}
	return ctrl.Result{}, r.Depot.Publish(ctx, l.Name)
}

// Bounded gives up on a large lamp.
type Bounded struct{ base }

func (r *Bounded) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	l := &shopv1.Lamp{}
	if err := r.Get(ctx, req.NamespacedName, l); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	if err := r.Create(ctx, notes(l, "")); err != nil {
		if l.Spec.Size < 3 {
			return ctrl.Result{RequeueAfter: time.Minute}, nil
		}
		ctrl.LoggerFrom(ctx).Error(err, "giving up")
	}
	return ctrl.Result{}, nil
}

// Counted counts its failures.
type Counted struct{ base }

func (r *Counted) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	l := &shopv1.Lamp{}
	if err := r.Get(ctx, req.NamespacedName, l); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	failed := 0
	for _, part := range strings.Fields(l.Spec.Source) {
		if err := r.Create(ctx, notes(l, part)); err != nil {
			failed++
		}
	}
	if failed > 0 {
		return ctrl.Result{}, fmt.Errorf("%d parts failed", failed)
	}
	return ctrl.Result{}, nil
}

// Mapped keeps them in a map.
type Mapped struct{ base }

func (r *Mapped) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	l := &shopv1.Lamp{}
	if err := r.Get(ctx, req.NamespacedName, l); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	failed := map[string]error{}
	for _, part := range strings.Fields(l.Spec.Source) {
		if err := r.Create(ctx, notes(l, part)); err != nil {
			failed[part] = err
		}
	}
	for _, err := range failed {
		return ctrl.Result{}, err
	}
	return ctrl.Result{}, nil
}

// Named keeps their names.
type Named struct{ base }

func (r *Named) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	l := &shopv1.Lamp{}
	if err := r.Get(ctx, req.NamespacedName, l); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	var failed []string
	for _, part := range strings.Fields(l.Spec.Source) {
		if err := r.Create(ctx, notes(l, part)); err != nil {
			failed = append(failed, part)
		}
	}
	if len(failed) != 0 {
		return ctrl.Result{RequeueAfter: time.Minute}, nil
	}
	return ctrl.Result{}, nil
}

// A Collector keeps errors.
type Collector interface {
	Add(error)
	Err() error
}

var newCollector func() Collector

// Collected gives them to code that is not seen.
type Collected struct{ base }

func (r *Collected) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	l := &shopv1.Lamp{}
	if err := r.Get(ctx, req.NamespacedName, l); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	problems := newCollector()
	if err := r.Create(ctx, notes(l, "")); err != nil {
		problems.Add(err)
	}
	return ctrl.Result{}, problems.Err()
}

// ReadsBack finds out that the object is missing.
type ReadsBack struct{ base }

func (r *ReadsBack) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	l := &shopv1.Lamp{}
	if err := r.Get(ctx, req.NamespacedName, l); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	if err := r.Create(ctx, notes(l, "")); err != nil {
		ctrl.LoggerFrom(ctx).Error(err, "creating")
	}
	if err := r.Get(ctx, req.NamespacedName, &corev1.ConfigMap{}); err != nil {
		return ctrl.Result{}, err
	}
	return ctrl.Result{}, nil
}

// Tries asks whether a write would be accepted.
type Tries struct{ base }

func (r *Tries) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	l := &shopv1.Lamp{}
	if err := r.Get(ctx, req.NamespacedName, l); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	if err := r.Create(ctx, notes(l, ""), client.DryRunAll); err != nil {
		ctrl.LoggerFrom(ctx).Error(err, "the notes would be refused")
	}
	return ctrl.Result{}, nil
}

// Awaits tells of an input that is missing, and watches for it.
type Awaits struct{ base }

func (r *Awaits) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	l := &shopv1.Lamp{}
	if err := r.Get(ctx, req.NamespacedName, l); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	if err := r.Get(ctx, req.NamespacedName, &corev1.Secret{}); err != nil {
		l.Status.State = shopv1.PhaseFailed
		return ctrl.Result{}, r.Status().Update(ctx, l)
	}
	return ctrl.Result{}, r.Depot.Provision(ctx, l.Name, l.Spec.Size)
}

func (r *Awaits) SetupWithManager(mgr ctrl.Manager) error {
	return ctrl.NewControllerManagedBy(mgr).For(&shopv1.Lamp{}).Watches(&corev1.Secret{}, &handler.EnqueueRequestForObject{}).Complete(r)
}

// Listed turns them into a list of another type.
type Listed struct{ base }

func (r *Listed) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	l := &shopv1.Lamp{}
	if err := r.Get(ctx, req.NamespacedName, l); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	var problems field.ErrorList
	if err := r.Create(ctx, notes(l, "")); err != nil {
		problems = append(problems, field.InternalError(field.NewPath("spec"), err))
	}
	if all := problems.ToAggregate(); all != nil {
		return ctrl.Result{}, all
	}
	return ctrl.Result{}, nil
}

// Chore ends with a chore that it can do without.
type Chore struct{ base }

func (r *Chore) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	l := &shopv1.Lamp{}
	if err := r.Get(ctx, req.NamespacedName, l); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	if err := r.Depot.Provision(ctx, l.Name, l.Spec.Size); err != nil {
		return ctrl.Result{}, err
	}
	r.announce(ctx, l)
	return ctrl.Result{}, nil
}

func (r *base) announce(ctx context.Context, l *shopv1.Lamp) {
	if err := r.Get(ctx, client.ObjectKeyFromObject(l), &corev1.Secret{}); err != nil {
		return
	}
	_ = r.Depot.Publish(ctx, l.Name)
}

// LetsGo removes its finalizer whatever became of the cleanup.
type LetsGo struct{ base }

func (r *LetsGo) Reconcile(ctx context.Context, req ctrl.Request) (result ctrl.Result, err error) {
	l := &shopv1.Lamp{}
	if err := r.Get(ctx, req.NamespacedName, l); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	if l.DeletionTimestamp.IsZero() {
		return ctrl.Result{}, nil
	}
	before := client.MergeFrom(l.DeepCopy())
	defer func() { err = errors.Join(err, r.Patch(ctx, l, before)) }()
	r.announce(ctx, l)
	controllerutil.RemoveFinalizer(l, "shop.cases.example/release")
	return ctrl.Result{}, nil
}

// Tidies deletes what it can.
type Tidies struct{ base }

func (r *Tidies) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	l := &shopv1.Lamp{}
	if err := r.Get(ctx, req.NamespacedName, l); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	if err := r.Delete(ctx, notes(l, "-old")); err != nil {
		ctrl.LoggerFrom(ctx).Error(err, "tidying")
	}
	return ctrl.Result{}, nil
}

// Tells sends an event by hand.
type Tells struct{ base }

func (r *Tells) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	l := &shopv1.Lamp{}
	if err := r.Get(ctx, req.NamespacedName, l); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	_ = r.Create(ctx, &corev1.Event{Reason: "Lit"})
	return ctrl.Result{}, nil
}

var wake chan event.GenericEvent

// Wakes comes back through a channel.
type Wakes struct{ base }

func (r *Wakes) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	l := &shopv1.Lamp{}
	if err := r.Get(ctx, req.NamespacedName, l); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	if err := r.Depot.Provision(ctx, l.Name, l.Spec.Size); err != nil {
		wake <- event.GenericEvent{Object: &shopv1.Lamp{ObjectMeta: metav1.ObjectMeta{Name: req.Name}}}
		return ctrl.Result{}, nil
	}
	return ctrl.Result{}, r.Depot.Publish(ctx, l.Name)
}

var validator interface{ Validate(shopv1.Spec) error }

// Validates refuses a spec through an interface.
type Validates struct{ base }

func (r *Validates) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	l := &shopv1.Lamp{}
	if err := r.Get(ctx, req.NamespacedName, l); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	if err := validator.Validate(l.Spec); err != nil {
		return ctrl.Result{}, nil
	}
	if err := r.Depot.Provision(ctx, l.Name, l.Spec.Size); errors.Is(err, errGone) {
		return ctrl.Result{}, nil
	} else if err != nil {
		return ctrl.Result{}, err
	}
	return ctrl.Result{}, r.Depot.Publish(ctx, l.Name)
}

package eachpath

import (
	"context"
	"reflect"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	shopv1 "cases.example/cases/api/shop/v1"
	"cases.example/cases/internal/depot"
)

// SetAgainIfWritten repeats the edit whenever it was replaced.
type SetAgainIfWritten struct{ client.Client }

func (r *SetAgainIfWritten) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	g.Status.Message = "small"
	relabel := g.Labels["class"] != g.Spec.Class
	if relabel {
		g.Labels = map[string]string{"class": g.Spec.Class}
		if err := r.Update(ctx, g); err != nil {
			return ctrl.Result{}, err
		}
	}
	if relabel {
		g.Status.Message = "small"
	}
	return ctrl.Result{}, r.Status().Update(ctx, g)
}

// EditOrUpdate never does both.
type EditOrUpdate struct{ client.Client }

func (r *EditOrUpdate) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	if g.Labels["class"] == g.Spec.Class {
		g.Status.Message = "labelled"
	}
	if g.Labels["class"] != g.Spec.Class {
		g.Labels = map[string]string{"class": g.Spec.Class}
		if err := r.Update(ctx, g); err != nil {
			return ctrl.Result{}, err
		}
	}
	return ctrl.Result{}, r.Status().Update(ctx, g)
}

// AskedTwice does the same through a helper.
type AskedTwice struct{ client.Client }

func (r *AskedTwice) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	if !strings.HasPrefix(g.Spec.Class, "x-") {
		g.Status.Message = "standard"
	}
	if strings.HasPrefix(g.Spec.Class, "x-") {
		g.Labels = map[string]string{"class": g.Spec.Class}
		if err := r.Update(ctx, g); err != nil {
			return ctrl.Result{}, err
		}
	}
	return ctrl.Result{}, r.Status().Update(ctx, g)
}

// CountedUpdates repeats the edit after any number of them.
type CountedUpdates struct{ client.Client }

func (r *CountedUpdates) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	g.Status.Message = "small"
	updates := 0
	if g.Labels["class"] != g.Spec.Class {
		g.Labels = map[string]string{"class": g.Spec.Class}
		if err := r.Update(ctx, g); err != nil {
			return ctrl.Result{}, err
		}
		updates++
	}
	if updates > 0 {
		g.Status.Message = "small"
	}
	return ctrl.Result{}, r.Status().Update(ctx, g)
}

// FinalizerFirst stores the edit in the pass that its finalizer brings on.
type FinalizerFirst struct{ client.Client }

func (r *FinalizerFirst) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	g.Status.Endpoint = g.Name
	if controllerutil.AddFinalizer(g, "shop.cases.example/release") {
		return ctrl.Result{}, r.Update(ctx, g)
	}
	return ctrl.Result{}, r.Status().Update(ctx, g)
}

// Opposites sets two conditions in step, so a test of one serves for both.
type Opposites struct{ client.Client }

func (r *Opposites) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	say(g, "Delisted", metav1.ConditionFalse)
	if say(g, "Listed", metav1.ConditionTrue) {
		return ctrl.Result{}, r.Status().Update(ctx, g)
	}
	return ctrl.Result{}, nil
}

// WrittenIfEdited makes the same test for the edit and for the write.
type WrittenIfEdited struct{ client.Client }

func (r *WrittenIfEdited) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	if g.Labels["class"] != g.Spec.Class {
		g.Status.Message = "mislabelled"
	}
	if g.Labels["class"] != g.Spec.Class {
		return ctrl.Result{}, r.Status().Update(ctx, g)
	}
	return ctrl.Result{}, nil
}

// WrittenIfAny writes if its loop has run.
type WrittenIfAny struct{ client.Client }

func (r *WrittenIfAny) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	for _, name := range g.Finalizers {
		g.Status.Message = name
	}
	if len(g.Finalizers) > 0 {
		return ctrl.Result{}, r.Status().Update(ctx, g)
	}
	return ctrl.Result{}, nil
}

// FailsLater is retried if it does not get to its write.
type FailsLater struct {
	client.Client
	Depot *depot.Client
}

func (r *FailsLater) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	g.Status.Endpoint = g.Name
	if err := r.Depot.Publish(ctx, g.Name); err != nil {
		return ctrl.Result{RequeueAfter: time.Second}, nil
	}
	return ctrl.Result{}, r.Status().Update(ctx, g)
}

// ComparedFirst finds out before the edit whether that changes anything.
type ComparedFirst struct{ client.Client }

func (r *ComparedFirst) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	changed := !strings.EqualFold(g.Status.Endpoint, g.Name)
	g.Status.Endpoint = g.Name
	if changed {
		if err := r.Status().Update(ctx, g); err != nil {
			return ctrl.Result{}, err
		}
	}
	return ctrl.Result{}, nil
}

// ConditionComparedFirst does so for a condition.
type ConditionComparedFirst struct{ client.Client }

func (r *ConditionComparedFirst) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	was := meta.IsStatusConditionTrue(g.Status.Conditions, "Listed")
	say(g, "Listed", metav1.ConditionTrue)
	if !was {
		if err := r.Status().Update(ctx, g); err != nil {
			return ctrl.Result{}, err
		}
	}
	return ctrl.Result{}, nil
}

// OncePerGeneration stores what follows from the spec along with the generation.
type OncePerGeneration struct{ client.Client }

func (r *OncePerGeneration) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	w := &shopv1.Widget{}
	if err := r.Get(ctx, req.NamespacedName, w); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	w.Status.Endpoint = w.Spec.Class
	if w.Status.ObservedGeneration != w.Generation {
		w.Status.ObservedGeneration = w.Generation
		if err := r.Status().Update(ctx, w); err != nil {
			return ctrl.Result{}, err
		}
	}
	return ctrl.Result{}, nil
}

// CountOrFlag has two reasons to write, one of which is not followed.
type CountOrFlag struct{ client.Client }

func (r *CountOrFlag) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	edits := 0
	for _, name := range g.Finalizers {
		g.Status.Message = name
		edits++
	}
	dirty := edits > 0 || g.Spec.Class == "eager"
	if dirty || g.Spec.Size == 0 {
		if err := r.Status().Update(ctx, g); err != nil {
			return ctrl.Result{}, err
		}
	}
	return ctrl.Result{}, nil
}

// RedoneAfterEither repeats the edit for two reasons, one of which is not followed.
type RedoneAfterEither struct{ client.Client }

func (r *RedoneAfterEither) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	g.Status.Message = "small"
	updates := 0
	if g.Labels["class"] != g.Spec.Class {
		g.Labels = map[string]string{"class": g.Spec.Class}
		if err := r.Update(ctx, g); err != nil {
			return ctrl.Result{}, err
		}
		updates++
	}
	if updates > 0 || g.Spec.Size == 0 {
		g.Status.Message = "small"
	}
	return ctrl.Result{}, r.Status().Update(ctx, g)
}

// StampedFromVariable does so through a variable.
type StampedFromVariable struct{ client.Client }

func (r *StampedFromVariable) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	before := g.Status.Endpoint
	g.Status.Endpoint = g.Name
	now := metav1.Now()
	g.Status.Message = stamp(&now)
	if before == g.Status.Endpoint {
		return ctrl.Result{}, nil
	}
	return ctrl.Result{}, r.Status().Update(ctx, g)
}

func stamp(t *metav1.Time) string { return t.String() }

// Repeated calls a helper again, which finds its edit stored.
type Repeated struct {
	client.Client
	Depot *depot.Client
}

func (r *Repeated) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	if err := r.store(ctx, g); err != nil {
		return ctrl.Result{}, err
	}
	if err := r.Depot.Publish(ctx, g.Name); err != nil {
		return ctrl.Result{}, err
	}
	return ctrl.Result{}, r.store(ctx, g)
}

func (r *Repeated) store(ctx context.Context, g *shopv1.Gadget) error {
	before := g.Status.DeepCopy()
	say(g, "Listed", metav1.ConditionTrue)
	if reflect.DeepEqual(*before, g.Status) {
		return nil
	}
	return r.Status().Update(ctx, g)
}

// CreatedIfNew makes an object that does not exist yet, which brings on another pass.
type CreatedIfNew struct{ client.Client }

func (r *CreatedIfNew) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	g.Status.Endpoint = g.Name
	if g.CreationTimestamp.IsZero() {
		if err := r.Create(ctx, g); err != nil {
			return ctrl.Result{}, err
		}
	} else {
		if err := r.Status().Update(ctx, g); err != nil {
			return ctrl.Result{}, err
		}
	}
	return ctrl.Result{}, nil
}

// Stamped stores the time only with a change.
type Stamped struct{ client.Client }

func (r *Stamped) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	before := g.Status.Endpoint
	g.Status.Endpoint = g.Name
	g.Status.Message = time.Now().String()
	if before == g.Status.Endpoint {
		return ctrl.Result{}, nil
	}
	return ctrl.Result{}, r.Status().Update(ctx, g)
}

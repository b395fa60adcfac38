package troubleforms

import (
	"context"
	"errors"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	shopv1 "cases.example/cases/api/shop/v1"
	"cases.example/cases/internal/depot"
)

// Historic keeps the last error on purpose.
type Historic struct {
	client.Client
	Depot *depot.Client
}

func (r *Historic) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	c := &shopv1.Convoy{}
	if err := r.Get(ctx, req.NamespacedName, c); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	if err := r.Depot.Probe(ctx, c.Name); err != nil {
		c.Status.LastError = err.Error()
		mark(c, "Probed", metav1.ConditionFalse)
		return ctrl.Result{}, errors.Join(err, r.Status().Update(ctx, c))
	}
	mark(c, "Probed", metav1.ConditionTrue)
	return ctrl.Result{}, r.Status().Update(ctx, c)
}

// Reset begins each pass with an empty status.
type Reset struct {
	client.Client
	Depot *depot.Client
}

func (r *Reset) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	c := &shopv1.Convoy{}
	if err := r.Get(ctx, req.NamespacedName, c); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	c.Status = shopv1.ConvoyStatus{}
	if err := r.Depot.Probe(ctx, c.Name); err != nil {
		fail(c, err.Error())
		mark(c, "Degraded", metav1.ConditionTrue)
		return ctrl.Result{}, errors.Join(err, r.Status().Update(ctx, c))
	}
	mark(c, "Probed", metav1.ConditionTrue)
	return ctrl.Result{}, r.Status().Update(ctx, c)
}

// Tested clears what it finds.
type Tested struct {
	client.Client
	Depot *depot.Client
}

func (r *Tested) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	c := &shopv1.Convoy{}
	if err := r.Get(ctx, req.NamespacedName, c); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	if err := r.Depot.Probe(ctx, c.Name); err != nil {
		fail(c, err.Error())
		mark(c, "Degraded", metav1.ConditionTrue)
		return ctrl.Result{}, errors.Join(err, r.Status().Update(ctx, c))
	}
	if c.Status.Message != "" {
		c.Status.Message = ""
	}
	if old := meta.FindStatusCondition(c.Status.Conditions, "Degraded"); old != nil && old.Reason == "Degraded" {
		mark(c, "Degraded", metav1.ConditionFalse)
	}
	mark(c, "Probed", metav1.ConditionTrue)
	return ctrl.Result{}, r.Status().Update(ctx, c)
}

// Final gives up on a convoy that has broken down.
type Final struct {
	client.Client
	Depot *depot.Client
}

func (r *Final) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	c := &shopv1.Convoy{}
	if err := r.Get(ctx, req.NamespacedName, c); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	if c.Status.Stage == "Broken" {
		return ctrl.Result{}, nil
	}
	if err := r.Depot.Probe(ctx, c.Name); err != nil {
		c.Status.Stage, c.Status.Message = "Broken", err.Error()
		mark(c, "Probed", metav1.ConditionFalse)
		return ctrl.Result{}, errors.Join(err, r.Status().Update(ctx, c))
	}
	mark(c, "Probed", metav1.ConditionTrue)
	return ctrl.Result{}, r.Status().Update(ctx, c)
}

// Swept removes all trouble by the end of its name.
type Swept struct {
	client.Client
	Depot *depot.Client
}

func (r *Swept) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	c := &shopv1.Convoy{}
	if err := r.Get(ctx, req.NamespacedName, c); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	if err := r.Depot.Probe(ctx, c.Name); err != nil {
		mark(c, "ProbeFailed", metav1.ConditionTrue)
		mark(c, "Probed", metav1.ConditionFalse)
		return ctrl.Result{}, errors.Join(err, r.Status().Update(ctx, c))
	}
	c.Status.Conditions = slices.DeleteFunc(c.Status.Conditions, func(old metav1.Condition) bool { return strings.HasSuffix(old.Type, "Failed") })
	mark(c, "Probed", metav1.ConditionTrue)
	return ctrl.Result{}, r.Status().Update(ctx, c)
}

// Gated keeps the condition, either way, only if it is asked to.
type Gated struct {
	client.Client
	Depot *depot.Client
}

func (r *Gated) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	c := &shopv1.Convoy{}
	if err := r.Get(ctx, req.NamespacedName, c); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	err := r.Depot.Probe(ctx, c.Name)
	if c.Labels["verbose"] != "" {
		if err != nil {
			mark(c, "Degraded", metav1.ConditionTrue)
		} else {
			meta.RemoveStatusCondition(&c.Status.Conditions, "Degraded")
		}
	}
	if err != nil {
		mark(c, "Probed", metav1.ConditionFalse)
	} else {
		mark(c, "Probed", metav1.ConditionTrue)
	}
	return ctrl.Result{}, errors.Join(err, r.Status().Update(ctx, c))
}

// Optional clears the trouble of an optional step whenever that succeeds.
type Optional struct {
	client.Client
	Depot *depot.Client
}

func (r *Optional) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	c := &shopv1.Convoy{}
	if err := r.Get(ctx, req.NamespacedName, c); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	if c.Spec.Size > 1 {
		if err := r.Depot.Resize(ctx, c.Name, c.Spec.Size); err != nil {
			mark(c, "ResizeFailed", metav1.ConditionTrue)
			return ctrl.Result{}, errors.Join(err, r.Status().Update(ctx, c))
		}
		mark(c, "ResizeFailed", metav1.ConditionFalse)
	}
	mark(c, "Probed", metav1.ConditionTrue)
	return ctrl.Result{}, r.Status().Update(ctx, c)
}

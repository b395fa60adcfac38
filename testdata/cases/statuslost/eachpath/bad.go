// Package eachpath shows edits that one path loses, although another stores or repeats them.
package eachpath

import (
	"context"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	shopv1 "cases.example/cases/api/shop/v1"
)

// SetAgainOnOneArm repeats the edit only for large gadgets.
type SetAgainOnOneArm struct{ client.Client }

func (r *SetAgainOnOneArm) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	g.Status.Message = "small"
	if g.Labels["class"] != g.Spec.Class {
		g.Labels = map[string]string{"class": g.Spec.Class}
		if err := r.Update(ctx, g); err != nil { // expect: statuslost/overwritten
			return ctrl.Result{}, err
		}
	}
	if g.Spec.Size > 10 {
		g.Status.Message = "large"
	}
	return ctrl.Result{}, r.Status().Update(ctx, g)
}

// PlainOnOneArm uses the wrong endpoint for one class.
type PlainOnOneArm struct{ client.Client }

func (r *PlainOnOneArm) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	g.Status.Endpoint = g.Name
	if g.Spec.Class == "legacy" {
		return ctrl.Result{}, r.Update(ctx, g) // expect: statuslost/wrong-endpoint
	}
	return ctrl.Result{}, r.Status().Update(ctx, g)
}

// LateOnOneArm takes its base late for one class.
type LateOnOneArm struct{ client.Client }

func (r *LateOnOneArm) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	g.Status.Endpoint = g.Name
	if g.Spec.Class == "shared" {
		base := g.DeepCopy() // expect: statuslost/late-base
		return ctrl.Result{}, r.Status().Patch(ctx, g, client.MergeFrom(base))
	}
	return ctrl.Result{}, r.Status().Update(ctx, g)
}

// OtherFieldCompared writes only if the endpoint has changed.
type OtherFieldCompared struct{ client.Client }

func (r *OtherFieldCompared) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	before := g.Status.Endpoint
	g.Status.Endpoint = g.Name
	g.Status.Message = g.Spec.Class // expect: statuslost/unsaved
	if before == g.Status.Endpoint {
		return ctrl.Result{}, nil
	}
	return ctrl.Result{}, r.Status().Update(ctx, g)
}

// OtherConditionOnArms sets a condition on each arm, and asks only whether another has changed.
type OtherConditionOnArms struct{ client.Client }

func (r *OtherConditionOnArms) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	if g.Spec.Size > 10 {
		say(g, "Large", metav1.ConditionTrue) // expect: statuslost/unsaved
	} else {
		say(g, "Large", metav1.ConditionFalse) // expect: statuslost/unsaved
	}
	if say(g, "Listed", metav1.ConditionTrue) {
		return ctrl.Result{}, r.Status().Update(ctx, g)
	}
	return ctrl.Result{}, nil
}

// WrittenOnOneArm writes only for one class.
type WrittenOnOneArm struct{ client.Client }

func (r *WrittenOnOneArm) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	g.Status.Endpoint = g.Name // expect: statuslost/unsaved
	if g.Spec.Class == "public" {
		if err := r.Status().Update(ctx, g); err != nil {
			return ctrl.Result{}, err
		}
	}
	return ctrl.Result{}, nil
}

func say(g *shopv1.Gadget, kind string, status metav1.ConditionStatus) bool {
	return meta.SetStatusCondition(&g.Status.Conditions, metav1.Condition{Type: kind, Status: status, Reason: "Checked"})
}

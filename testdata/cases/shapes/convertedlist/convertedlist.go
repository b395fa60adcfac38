// Package convertedlist fills a second list of conditions by index, and stores that.
package convertedlist

import (
	"context"
	"encoding/json"
	"errors"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	metav1ac "k8s.io/client-go/applyconfigurations/meta/v1"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	shopv1 "cases.example/cases/api/shop/v1"
	"cases.example/cases/internal/depot"
	"cases.example/cases/shapes/mark"
)

func tidied(c *metav1.Condition) metav1.Condition {
	return metav1.Condition{Type: c.Type, Status: c.Status, Reason: c.Reason, LastTransitionTime: c.LastTransitionTime}
}

func tidy(w *shopv1.Gadget) {
	list := make([]metav1.Condition, len(w.Status.Conditions))
	for i := range w.Status.Conditions {
		list[i] = tidied(&w.Status.Conditions[i])
	}
	w.Status.Conditions = list
}

// Forgets keeps the old Ready through the copy.
type Forgets struct {
	client.Client
	Depot *depot.Client
}

func (r *Forgets) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	w := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, w); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	if err := r.Depot.Provision(ctx, w.Name, 1); err != nil {

		tidy(w)
		return ctrl.Result{}, errors.Join(err, r.Status().Update(ctx, w)) // expect: earlyexit/failure
	}
	mark.Ready(&w.Status.Conditions)
	tidy(w)
	return ctrl.Result{}, r.Status().Update(ctx, w)
}

// Lowers keeps what it has set.
type Lowers struct {
	client.Client
	Depot *depot.Client
}

func (r *Lowers) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	w := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, w); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	if err := r.Depot.Provision(ctx, w.Name, 1); err != nil {
		mark.NotReady(&w.Status.Conditions, "failed")
		tidy(w)
		return ctrl.Result{}, errors.Join(err, r.Status().Update(ctx, w))
	}
	mark.Ready(&w.Status.Conditions)
	tidy(w)
	return ctrl.Result{}, r.Status().Update(ctx, w)
}

// sent is the status as it is applied.
type sent struct {
	Status struct {
		Conditions []*metav1ac.ConditionApplyConfiguration `json:"conditions"`
	} `json:"status"`
}

// Applies sends the old Ready again.
type Applies struct {
	client.Client
	Depot *depot.Client
}

func (r *Applies) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	w := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, w); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	if err := r.Depot.Provision(ctx, w.Name, 1); err != nil {
		return ctrl.Result{}, errors.Join(err, r.apply(ctx, w)) // expect: earlyexit/failure
	}
	mark.Ready(&w.Status.Conditions)
	return ctrl.Result{}, r.apply(ctx, w)
}

func (r *Applies) apply(ctx context.Context, w *shopv1.Gadget) error {
	list := make([]*metav1ac.ConditionApplyConfiguration, len(w.Status.Conditions))
	for i, c := range w.Status.Conditions {
		list[i] = metav1ac.Condition().WithType(c.Type).WithStatus(c.Status).WithReason(c.Reason).WithLastTransitionTime(c.LastTransitionTime)
	}
	var body sent
	body.Status.Conditions = list
	data, _ := json.Marshal(body)
	return r.Status().Patch(ctx, w, client.RawPatch(types.ApplyPatchType, data), client.FieldOwner("shop"))
}

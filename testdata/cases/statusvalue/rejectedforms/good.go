package rejectedforms

import (
	"context"
	"fmt"
	"regexp"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	shopv1 "cases.example/cases/api/shop/v1"
)

// Exhaustive gives a reason in each case of a switch that needs no default.
type Exhaustive struct {
	client.Client
}

func (r *Exhaustive) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	c := &shopv1.Convoy{}
	if err := r.Get(ctx, req.NamespacedName, c); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	condition := metav1.Condition{Type: "Loaded", Status: metav1.ConditionFalse}
	switch c.Labels["load"] {
	case "full":
		condition.Status, condition.Reason = metav1.ConditionTrue, "Full"
	case "":
		condition.Reason = "Empty"
	}
	meta.SetStatusCondition(&c.Status.Conditions, condition)
	return ctrl.Result{}, r.Status().Update(ctx, c)
}

// Defaulted has helpers that mend what they are given.
type Defaulted struct {
	client.Client
}

func (r *Defaulted) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	c := &shopv1.Convoy{}
	if err := r.Get(ctx, req.NamespacedName, c); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	orUnknown(c, "")
	vetted(c, "not loaded")
	mark(c, "Manned", strings.ReplaceAll("No Driver", " ", ""), "")
	return ctrl.Result{}, r.Status().Update(ctx, c)
}

func orUnknown(c *shopv1.Convoy, reason string) {
	condition := metav1.Condition{Type: "Fuelled", Status: metav1.ConditionFalse, Reason: reason}
	if condition.Reason == "" {
		condition.Reason = "Unknown"
	}
	meta.SetStatusCondition(&c.Status.Conditions, condition)
}

var word = regexp.MustCompile(`^\w+$`)

func vetted(c *shopv1.Convoy, reason string) {
	if !word.MatchString(reason) {
		reason = "Unknown"
	}
	mark(c, "Loaded", reason, "")
}

// TimedLater gives the time in other ways than in the literal.
type TimedLater struct {
	client.Client
}

func (r *TimedLater) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	c := &shopv1.Convoy{}
	if err := r.Get(ctx, req.NamespacedName, c); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	loaded := metav1.Condition{Type: "Loaded", Status: metav1.ConditionTrue, Reason: "Weighed"}
	loaded.LastTransitionTime.Time = time.Now()
	list := []metav1.Condition{{Type: "Fuelled", Status: metav1.ConditionTrue}}
	for i := range list {
		list[i].Reason, list[i].LastTransitionTime = "Filled", metav1.Now()
	}
	c.Status.Conditions = append(list, loaded)
	return ctrl.Result{}, r.Status().Update(ctx, c)
}

// HandedOn builds a list without times, and hands each element to the setter.
type HandedOn struct {
	client.Client
}

func (r *HandedOn) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	c := &shopv1.Convoy{}
	if err := r.Get(ctx, req.NamespacedName, c); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	for _, condition := range []metav1.Condition{{Type: "Loaded", Status: metav1.ConditionTrue, Reason: "Weighed"}} {
		meta.SetStatusCondition(&c.Status.Conditions, condition)
	}
	var more []metav1.Condition
	more = append(more, metav1.Condition{Type: "Fuelled", Status: metav1.ConditionTrue, Reason: "Filled"})
	for _, condition := range more {
		meta.SetStatusCondition(&c.Status.Conditions, condition)
	}
	return ctrl.Result{}, r.Status().Update(ctx, c)
}

// Scoped takes the reason from a struct that a helper has filled in.
type Scoped struct {
	client.Client
}

func (r *Scoped) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	c := &shopv1.Convoy{}
	if err := r.Get(ctx, req.NamespacedName, c); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	p := &pass{convoy: c}
	p.weigh()
	mark(c, "Loaded", p.reason, "")
	return ctrl.Result{}, r.Status().Update(ctx, c)
}

type pass struct {
	convoy *shopv1.Convoy
	reason string
}

func (p *pass) weigh() {
	total := 0
	for _, load := range p.convoy.Labels {
		total += len(load)
	}
	p.reason = fmt.Sprint("Weight", total)
}

// Overwritten replaces a placeholder before it writes.
type Overwritten struct {
	client.Client
}

func (r *Overwritten) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	c := &shopv1.Convoy{}
	if err := r.Get(ctx, req.NamespacedName, c); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	mark(c, "Loaded", "", "")
	mark(c, "Loaded", "Empty", "")
	return ctrl.Result{}, r.Status().Update(ctx, c)
}

package absentloop

import (
	"context"
	"errors"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	shopv1 "cases.example/cases/api/shop/v1"
)

// Finds looks for a True.
type Finds struct{ client.Client }

func (r *Finds) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	setReady(g, metav1.ConditionFalse)
	err := r.sync(ctx, g)
	return ctrl.Result{}, errors.Join(err, r.Status().Update(ctx, g))
}

func (r *Finds) sync(ctx context.Context, g *shopv1.Gadget) error {
	source := &shopv1.Widget{}
	if err := r.Get(ctx, key(g, g.Spec.Source), source); err != nil {
		return err
	}
	for _, c := range source.Status.Conditions {
		if c.Type == "Ready" && c.Status == metav1.ConditionTrue {
			setReady(g, metav1.ConditionTrue)
		}
	}
	return nil
}

// Seen remembers whether the condition was there.
type Seen struct{ client.Client }

func (r *Seen) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	setReady(g, metav1.ConditionFalse)
	err := r.sync(ctx, g)
	return ctrl.Result{}, errors.Join(err, r.Status().Update(ctx, g))
}

func (r *Seen) sync(ctx context.Context, g *shopv1.Gadget) error {
	source := &shopv1.Widget{}
	if err := r.Get(ctx, key(g, g.Spec.Source), source); err != nil {
		return err
	}
	found := false
	for _, c := range source.Status.Conditions {
		if c.Type != "Ready" {
			continue
		}
		if c.Status != metav1.ConditionTrue {
			return nil
		}
		found = true
	}
	if found {
		setReady(g, metav1.ConditionTrue)
	}
	return nil
}

// NotEmpty rules out the empty list first.
type NotEmpty struct{ client.Client }

func (r *NotEmpty) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	setReady(g, metav1.ConditionFalse)
	err := r.sync(ctx, g)
	return ctrl.Result{}, errors.Join(err, r.Status().Update(ctx, g))
}

func (r *NotEmpty) sync(ctx context.Context, g *shopv1.Gadget) error {
	source := &shopv1.Widget{}
	if err := r.Get(ctx, key(g, g.Spec.Source), source); err != nil {
		return err
	}
	if len(source.Status.Conditions) == 0 {
		return nil
	}
	for _, c := range source.Status.Conditions {
		if c.Status != metav1.ConditionTrue {
			return nil
		}
	}
	setReady(g, metav1.ConditionTrue)
	return nil
}

// TwoTests tells a failure from a wait.
type TwoTests struct{ client.Client }

func (r *TwoTests) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	setReady(g, metav1.ConditionFalse)
	err := r.sync(ctx, g)
	return ctrl.Result{}, errors.Join(err, r.Status().Update(ctx, g))
}

func (r *TwoTests) sync(ctx context.Context, g *shopv1.Gadget) error {
	source := &shopv1.Widget{}
	if err := r.Get(ctx, key(g, g.Spec.Source), source); err != nil {
		return err
	}
	if meta.IsStatusConditionFalse(source.Status.Conditions, "Ready") {
		return nil
	}
	if !meta.IsStatusConditionTrue(source.Status.Conditions, "Ready") {
		return errors.New("waiting")
	}
	setReady(g, metav1.ConditionTrue)
	return nil
}

// TwoErrors does so in a helper.
type TwoErrors struct{ client.Client }

func (r *TwoErrors) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	setReady(g, metav1.ConditionFalse)
	err := r.sync(ctx, g)
	return ctrl.Result{}, errors.Join(err, r.Status().Update(ctx, g))
}

func (r *TwoErrors) sync(ctx context.Context, g *shopv1.Gadget) error {
	source := &shopv1.Widget{}
	if err := r.Get(ctx, key(g, g.Spec.Source), source); err != nil {
		return err
	}
	if err := usable(source); err != nil {
		return err
	}
	setReady(g, metav1.ConditionTrue)
	return nil
}

func usable(source *shopv1.Widget) error {
	c := meta.FindStatusCondition(source.Status.Conditions, "Ready")
	switch {
	case c == nil:
		return errors.New("not seen yet")
	case c.Status == metav1.ConditionFalse:
		return errors.New("broken")
	case c.Status == metav1.ConditionUnknown:
		return errors.New("in progress")
	}
	return nil
}

// Endpoint waits for what it needs in another field.
type Endpoint struct{ client.Client }

func (r *Endpoint) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	setReady(g, metav1.ConditionFalse)
	err := r.sync(ctx, g)
	return ctrl.Result{}, errors.Join(err, r.Status().Update(ctx, g))
}

func (r *Endpoint) sync(ctx context.Context, g *shopv1.Gadget) error {
	source := &shopv1.Widget{}
	if err := r.Get(ctx, key(g, g.Spec.Source), source); err != nil {
		return err
	}
	if meta.IsStatusConditionFalse(source.Status.Conditions, "Ready") {
		return nil
	}
	if source.Status.Endpoint != "" {
		setReady(g, metav1.ConditionTrue)
	}
	return nil
}

// Trouble looks for a condition whose absence is good news.
type Trouble struct{ client.Client }

func (r *Trouble) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	setReady(g, metav1.ConditionFalse)
	err := r.sync(ctx, g)
	return ctrl.Result{}, errors.Join(err, r.Status().Update(ctx, g))
}

func (r *Trouble) sync(ctx context.Context, g *shopv1.Gadget) error {
	source := &shopv1.Widget{}
	if err := r.Get(ctx, key(g, g.Spec.Source), source); err != nil {
		return err
	}
	for _, c := range source.Status.Conditions {
		if c.Type == "Degraded" && c.Status == metav1.ConditionTrue {
			return nil
		}
	}
	setReady(g, metav1.ConditionTrue)
	return nil
}

// Tells only copies the news, and is ready either way.
type Tells struct{ client.Client }

func (r *Tells) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	setReady(g, metav1.ConditionFalse)
	err := r.sync(ctx, g)
	return ctrl.Result{}, errors.Join(err, r.Status().Update(ctx, g))
}

func (r *Tells) sync(ctx context.Context, g *shopv1.Gadget) error {
	source := &shopv1.Widget{}
	if err := r.Get(ctx, key(g, g.Spec.Source), source); err != nil {
		return err
	}
	for _, c := range source.Status.Conditions {
		if c.Type == "Ready" && c.Status == metav1.ConditionFalse {
			g.Status.Message = c.Message
		}
	}
	setReady(g, metav1.ConditionTrue)
	return nil
}

// Counts counts the conditions that it has seen.
type Counts struct{ client.Client }

func (r *Counts) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	setReady(g, metav1.ConditionFalse)
	err := r.sync(ctx, g)
	return ctrl.Result{}, errors.Join(err, r.Status().Update(ctx, g))
}

func (r *Counts) sync(ctx context.Context, g *shopv1.Gadget) error {
	source := &shopv1.Widget{}
	if err := r.Get(ctx, key(g, g.Spec.Source), source); err != nil {
		return err
	}
	seen := 0
	for _, c := range source.Status.Conditions {
		if c.Status != metav1.ConditionTrue {
			return nil
		}
		seen++
	}
	if seen > 0 {
		setReady(g, metav1.ConditionTrue)
	}
	return nil
}

// Mirrors takes over the status that it finds.
type Mirrors struct{ client.Client }

func (r *Mirrors) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	setReady(g, metav1.ConditionFalse)
	err := r.sync(ctx, g)
	return ctrl.Result{}, errors.Join(err, r.Status().Update(ctx, g))
}

func (r *Mirrors) sync(ctx context.Context, g *shopv1.Gadget) error {
	source := &shopv1.Widget{}
	if err := r.Get(ctx, key(g, g.Spec.Source), source); err != nil {
		return err
	}
	if meta.IsStatusConditionFalse(source.Status.Conditions, "Ready") {
		return nil
	}
	if c := meta.FindStatusCondition(source.Status.Conditions, "Ready"); c != nil {
		setReady(g, c.Status)
	}
	return nil
}

package good

import (
	"context"
	"errors"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/reconcilelint/reconcilelint/integrations/apiserver/harm"
	"github.com/reconcilelint/reconcilelint/integrations/apiserver/harm/api"
)

// ObservedGenUnsaved assigns the generation before the status write.
type ObservedGenUnsaved struct{ harm.Base }

func (r *ObservedGenUnsaved) Reconcile(ctx context.Context, w *api.Widget) (ctrl.Result, error) {
	w.SetCondition("Ready", metav1.ConditionTrue, "Serving")
	w.Status.ObservedGeneration = w.Generation
	return ctrl.Result{}, r.Status().Update(ctx, w)
}

func (r *ObservedGenUnsaved) SetupWithManager(mgr ctrl.Manager) error {
	return ctrl.NewControllerManagedBy(mgr).WithOptions(r.Options).For(&api.Widget{}).Complete(reconcile.AsReconciler(r.Client, r))
}

// ObservedGenRetryBlocked skips its work only if the last pass also succeeded.
type ObservedGenRetryBlocked struct{ harm.Base }

func (r *ObservedGenRetryBlocked) Reconcile(ctx context.Context, w *api.Widget) (ctrl.Result, error) {
	if w.Status.ObservedGeneration == w.Generation && meta.IsStatusConditionTrue(w.Status.Conditions, "Ready") {
		return ctrl.Result{}, nil
	}
	w.Status.ObservedGeneration = w.Generation
	if err := r.Depot.Provision(ctx, w.Spec.Size); err != nil {
		w.SetCondition("Ready", metav1.ConditionFalse, "ProvisionFailed")
		return ctrl.Result{}, errors.Join(err, r.Status().Update(ctx, w))
	}
	w.SetCondition("Ready", metav1.ConditionTrue, "Provisioned")
	return ctrl.Result{}, r.Status().Update(ctx, w)
}

func (r *ObservedGenRetryBlocked) SetupWithManager(mgr ctrl.Manager) error {
	return ctrl.NewControllerManagedBy(mgr).WithOptions(r.Options).For(&api.Widget{}).Complete(reconcile.AsReconciler(r.Client, r))
}

// ObservedGenWrongValue takes the generation from the copy that it did the work for.
type ObservedGenWrongValue struct{ harm.Base }

func (r *ObservedGenWrongValue) Reconcile(ctx context.Context, w *api.Widget) (ctrl.Result, error) {
	failure := r.Depot.Provision(ctx, w.Spec.Size)
	latest := &api.Widget{}
	if err := r.Get(ctx, client.ObjectKeyFromObject(w), latest); err != nil {
		return ctrl.Result{}, err
	}
	latest.Status.ObservedGeneration = w.Generation
	return ctrl.Result{}, errors.Join(failure, r.Status().Update(ctx, latest))
}

func (r *ObservedGenWrongValue) SetupWithManager(mgr ctrl.Manager) error {
	return ctrl.NewControllerManagedBy(mgr).WithOptions(r.Options).For(&api.Widget{}).Complete(reconcile.AsReconciler(r.Client, r))
}

// ObservedGenSuccessGate names the generation in each condition.
type ObservedGenSuccessGate struct{ harm.Base }

func (r *ObservedGenSuccessGate) Reconcile(ctx context.Context, w *api.Widget) (ctrl.Result, error) {
	if w.Status.ObservedGeneration == w.Generation {
		return ctrl.Result{}, nil
	}
	if err := r.Depot.Provision(ctx, w.Spec.Size); err != nil {
		meta.SetStatusCondition(&w.Status.Conditions, metav1.Condition{
			Type: "Ready", Status: metav1.ConditionFalse, Reason: "ProvisionFailed",
			ObservedGeneration: w.Generation,
		})
		return ctrl.Result{}, errors.Join(err, r.Status().Update(ctx, w))
	}
	meta.SetStatusCondition(&w.Status.Conditions, metav1.Condition{
		Type: "Ready", Status: metav1.ConditionTrue, Reason: "Provisioned",
		ObservedGeneration: w.Generation,
	})
	w.Status.ObservedGeneration = w.Generation
	return ctrl.Result{}, r.Status().Update(ctx, w)
}

func (r *ObservedGenSuccessGate) SetupWithManager(mgr ctrl.Manager) error {
	return ctrl.NewControllerManagedBy(mgr).WithOptions(r.Options).For(&api.Widget{}).Complete(reconcile.AsReconciler(r.Client, r))
}

// ObservedGenStaleWrite stores a failure with its generation.
type ObservedGenStaleWrite struct{ harm.Base }

func (r *ObservedGenStaleWrite) Reconcile(ctx context.Context, w *api.Widget) (ctrl.Result, error) {
	if err := r.Depot.Provision(ctx, w.Spec.Size); err != nil {
		w.SetCondition("Ready", metav1.ConditionFalse, "ProvisionFailed")
		w.Status.ObservedGeneration = w.Generation
		return ctrl.Result{}, errors.Join(err, r.Status().Update(ctx, w))
	}
	w.SetCondition("Ready", metav1.ConditionTrue, "Provisioned")
	w.Status.ObservedGeneration = w.Generation
	return ctrl.Result{}, r.Status().Update(ctx, w)
}

func (r *ObservedGenStaleWrite) SetupWithManager(mgr ctrl.Manager) error {
	return ctrl.NewControllerManagedBy(mgr).WithOptions(r.Options).For(&api.Widget{}).Complete(reconcile.AsReconciler(r.Client, r))
}

// ObservedGenUnrecorded stores a failure with its generation.
type ObservedGenUnrecorded struct{ harm.Base }

func (r *ObservedGenUnrecorded) Reconcile(ctx context.Context, w *api.Widget) (ctrl.Result, error) {
	if err := r.Depot.Provision(ctx, w.Spec.Size); err != nil {
		w.SetCondition("Ready", metav1.ConditionFalse, "ProvisionFailed")
		w.Status.ObservedGeneration = w.Generation
		return ctrl.Result{}, errors.Join(err, r.Status().Update(ctx, w))
	}
	w.SetCondition("Ready", metav1.ConditionTrue, "Provisioned")
	w.Status.ObservedGeneration = w.Generation
	return ctrl.Result{}, r.Status().Update(ctx, w)
}

func (r *ObservedGenUnrecorded) SetupWithManager(mgr ctrl.Manager) error {
	return ctrl.NewControllerManagedBy(mgr).WithOptions(r.Options).For(&api.Widget{}).Complete(reconcile.AsReconciler(r.Client, r))
}

// ObservedGenTerminal records the generation for both of its final failures.
type ObservedGenTerminal struct{ harm.Base }

func (r *ObservedGenTerminal) Reconcile(ctx context.Context, w *api.Widget) (_ ctrl.Result, err error) {
	defer func() {
		if err == nil {
			w.Status.ObservedGeneration = w.Generation
		}
		err = errors.Join(err, r.Status().Update(ctx, w))
	}()
	if w.Spec.Size == 0 {
		w.SetCondition("Ready", metav1.ConditionFalse, "NoSize")
		w.Status.ObservedGeneration = w.Generation
		return ctrl.Result{}, reconcile.TerminalError(errors.New("no size"))
	}
	if w.Spec.Size < 0 {
		w.SetCondition("Ready", metav1.ConditionFalse, "BadSize")
		w.Status.ObservedGeneration = w.Generation
		return ctrl.Result{}, reconcile.TerminalError(errors.New("negative size"))
	}
	w.SetCondition("Ready", metav1.ConditionTrue, "Valid")
	return ctrl.Result{}, nil
}

func (r *ObservedGenTerminal) SetupWithManager(mgr ctrl.Manager) error {
	return ctrl.NewControllerManagedBy(mgr).WithOptions(r.Options).For(&api.Widget{}).Complete(reconcile.AsReconciler(r.Client, r))
}

// ObservedGenPartial also writes for a new generation.
type ObservedGenPartial struct{ harm.Base }

func (r *ObservedGenPartial) Reconcile(ctx context.Context, w *api.Widget) (ctrl.Result, error) {
	phase := "Ready"
	if w.Spec.Size == 0 {
		phase = "Idle"
	}
	if w.Status.Phase != phase || w.Status.ObservedGeneration != w.Generation {
		w.Status.Phase = phase
		w.Status.ObservedGeneration = w.Generation
		if err := r.Status().Update(ctx, w); err != nil {
			return ctrl.Result{}, err
		}
	}
	return ctrl.Result{}, nil
}

func (r *ObservedGenPartial) SetupWithManager(mgr ctrl.Manager) error {
	return ctrl.NewControllerManagedBy(mgr).WithOptions(r.Options).For(&api.Widget{}).Complete(reconcile.AsReconciler(r.Client, r))
}

// ObservedGenNeverSet assigns the observed generation.
type ObservedGenNeverSet struct{ harm.Base }

func (r *ObservedGenNeverSet) Reconcile(ctx context.Context, v *api.Vault) (ctrl.Result, error) {
	meta.SetStatusCondition(&v.Status.Conditions, metav1.Condition{Type: "Ready", Status: metav1.ConditionTrue, Reason: "Serving"})
	v.Status.ObservedGeneration = v.Generation
	return ctrl.Result{}, r.Status().Update(ctx, v)
}

func (r *ObservedGenNeverSet) SetupWithManager(mgr ctrl.Manager) error {
	return ctrl.NewControllerManagedBy(mgr).WithOptions(r.Options).For(&api.Vault{}).Complete(reconcile.AsReconciler(r.Client, r))
}

// ObservedGenCondition names the generation in each condition.
type ObservedGenCondition struct{ harm.Base }

func (r *ObservedGenCondition) Reconcile(ctx context.Context, g *api.Gadget) (ctrl.Result, error) {
	if err := r.Depot.Provision(ctx, g.Spec.Size); err != nil {
		meta.SetStatusCondition(&g.Status.Conditions, metav1.Condition{
			Type: "Ready", Status: metav1.ConditionFalse, Reason: "ProvisionFailed",
			ObservedGeneration: g.Generation,
		})
		return ctrl.Result{}, errors.Join(err, r.Status().Update(ctx, g))
	}
	g.SetCondition("Ready", metav1.ConditionTrue, "Provisioned")
	return ctrl.Result{}, r.Status().Update(ctx, g)
}

func (r *ObservedGenCondition) SetupWithManager(mgr ctrl.Manager) error {
	return ctrl.NewControllerManagedBy(mgr).WithOptions(r.Options).For(&api.Gadget{}).Complete(reconcile.AsReconciler(r.Client, r))
}

package bad

import (
	"context"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/reconcilelint/reconcilelint/integrations/apiserver/harm"
	"github.com/reconcilelint/reconcilelint/integrations/apiserver/harm/api"
)

// StatusLostOverwritten fetches its object again between an edit and the write.
type StatusLostOverwritten struct{ harm.Base }

func (r *StatusLostOverwritten) Reconcile(ctx context.Context, g *api.Gadget) (ctrl.Result, error) {
	g.Status.Endpoint = g.Name + ".test"
	if err := r.Get(ctx, client.ObjectKeyFromObject(g), g); err != nil {
		return ctrl.Result{}, err
	}
	return ctrl.Result{}, r.Status().Update(ctx, g)
}

func (r *StatusLostOverwritten) SetupWithManager(mgr ctrl.Manager) error {
	return ctrl.NewControllerManagedBy(mgr).WithOptions(r.Options).For(&api.Gadget{}).Complete(reconcile.AsReconciler(r.Client, r))
}

// StatusLostLateBase takes the base of its patch after the edit.
type StatusLostLateBase struct{ harm.Base }

func (r *StatusLostLateBase) Reconcile(ctx context.Context, g *api.Gadget) (ctrl.Result, error) {
	g.Status.Endpoint = g.Name + ".test"
	patch := client.MergeFrom(g.DeepCopy())
	return ctrl.Result{}, r.Status().Patch(ctx, g, patch)
}

func (r *StatusLostLateBase) SetupWithManager(mgr ctrl.Manager) error {
	return ctrl.NewControllerManagedBy(mgr).WithOptions(r.Options).For(&api.Gadget{}).Complete(reconcile.AsReconciler(r.Client, r))
}

// StatusLostWrongEndpoint sends its status to the main resource.
type StatusLostWrongEndpoint struct{ harm.Base }

func (r *StatusLostWrongEndpoint) Reconcile(ctx context.Context, g *api.Gadget) (ctrl.Result, error) {
	g.Status.Endpoint = g.Name + ".test"
	return ctrl.Result{}, r.Update(ctx, g)
}

func (r *StatusLostWrongEndpoint) SetupWithManager(mgr ctrl.Manager) error {
	return ctrl.NewControllerManagedBy(mgr).WithOptions(r.Options).For(&api.Gadget{}).Complete(reconcile.AsReconciler(r.Client, r))
}

// StatusLostOldVersion updates the status from a copy that its own write has outdated.
type StatusLostOldVersion struct{ harm.Base }

func (r *StatusLostOldVersion) Reconcile(ctx context.Context, g *api.Gadget) (ctrl.Result, error) {
	if g.Labels["tier"] == "" {
		labeled := g.DeepCopy()
		metav1.SetMetaDataLabel(&labeled.ObjectMeta, "tier", "standard")
		if err := r.Update(ctx, labeled); err != nil {
			return ctrl.Result{}, err
		}
	}
	g.Status.Endpoint = g.Name + ".test"
	return ctrl.Result{}, r.Status().Update(ctx, g)
}

func (r *StatusLostOldVersion) SetupWithManager(mgr ctrl.Manager) error {
	return ctrl.NewControllerManagedBy(mgr).WithOptions(r.Options).For(&api.Gadget{}).Complete(reconcile.AsReconciler(r.Client, r))
}

// StatusLostUnsaved edits the status after the last write.
type StatusLostUnsaved struct{ harm.Base }

func (r *StatusLostUnsaved) Reconcile(ctx context.Context, g *api.Gadget) (ctrl.Result, error) {
	g.SetCondition("Ready", metav1.ConditionTrue, "Serving")
	if err := r.Status().Update(ctx, g); err != nil {
		return ctrl.Result{}, err
	}
	g.Status.Endpoint = g.Name + ".test"
	return ctrl.Result{}, nil
}

func (r *StatusLostUnsaved) SetupWithManager(mgr ctrl.Manager) error {
	return ctrl.NewControllerManagedBy(mgr).WithOptions(r.Options).For(&api.Gadget{}).Complete(reconcile.AsReconciler(r.Client, r))
}

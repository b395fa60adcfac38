// Package manifest shows children that manifestival applies, and that are then read by the names in the manifest.
package manifest

import (
	"context"
	"errors"

	mf "github.com/manifestival/manifestival"
	appsv1 "k8s.io/api/apps/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	shopv1 "cases.example/cases/api/shop/v1"
)

var bundle mf.Manifest

// Flawed trusts the counts.
type Flawed struct{ client.Client }

func (r *Flawed) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	setReady(g, metav1.ConditionFalse)
	err := r.sync(ctx, g)
	return ctrl.Result{}, errors.Join(err, r.Status().Update(ctx, g))
}

func (r *Flawed) sync(ctx context.Context, g *shopv1.Gadget) error {
	owned, err := bundle.Transform(mf.InjectOwner(g))
	if err != nil {
		return err
	}
	if err := owned.Apply(); err != nil {
		return err
	}
	for _, u := range owned.Filter(mf.ByKind("Deployment")).Resources() {
		dep := &appsv1.Deployment{}
		if err := r.Get(ctx, client.ObjectKey{Namespace: u.GetNamespace(), Name: u.GetName()}, dep); err != nil {
			return err
		}
		if dep.Status.AvailableReplicas == 0 { // expect: stalechild/unchecked
			return nil
		}
	}
	setReady(g, metav1.ConditionTrue)
	return nil
}

// Mended waits for the new generation.
type Mended struct{ client.Client }

func (r *Mended) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	setReady(g, metav1.ConditionFalse)
	err := r.sync(ctx, g)
	return ctrl.Result{}, errors.Join(err, r.Status().Update(ctx, g))
}

func (r *Mended) sync(ctx context.Context, g *shopv1.Gadget) error {
	owned, err := bundle.Transform(mf.InjectOwner(g))
	if err != nil {
		return err
	}
	if err := owned.Apply(); err != nil {
		return err
	}
	for _, u := range owned.Filter(mf.ByKind("Deployment")).Resources() {
		dep := &appsv1.Deployment{}
		if err := r.Get(ctx, client.ObjectKey{Namespace: u.GetNamespace(), Name: u.GetName()}, dep); err != nil {
			return err
		}
		if dep.Status.ObservedGeneration < dep.Generation || dep.Status.AvailableReplicas == 0 {
			return nil
		}
	}
	setReady(g, metav1.ConditionTrue)
	return nil
}

func setReady(g *shopv1.Gadget, status metav1.ConditionStatus) {
	meta.SetStatusCondition(&g.Status.Conditions, metav1.Condition{Type: "Ready", Status: status, Reason: "Checked", ObservedGeneration: g.Generation})
}

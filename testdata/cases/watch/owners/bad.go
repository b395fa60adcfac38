// Package owners shows plain owner references, in the ways that projects make them.
package owners

import (
	"context"
	"errors"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	shopv1 "cases.example/cases/api/shop/v1"
	"cases.example/cases/internal/depot"
)

type base struct {
	client.Client
	Depot *depot.Client
}

func (r *base) adopt(ctx context.Context, owner, child client.Object) error {
	_, err := controllerutil.CreateOrUpdate(ctx, r.Client, child, func() error {
		return controllerutil.SetOwnerReference(owner, child, r.Scheme())
	})
	return err
}

func referenceTo(g *shopv1.Gadget) []metav1.OwnerReference {
	return []metav1.OwnerReference{{APIVersion: g.APIVersion, Kind: g.Kind, Name: g.Name, UID: g.UID}}
}

func serviceFor(g *shopv1.Gadget) *corev1.Service {
	return &corev1.Service{ObjectMeta: metav1.ObjectMeta{Namespace: g.Namespace, Name: g.Name, OwnerReferences: referenceTo(g)}}
}

func secretFor(g *shopv1.Gadget, scheme *runtime.Scheme) *corev1.Secret {
	secret := &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: g.Namespace, Name: g.Name}}
	_ = controllerutil.SetOwnerReference(g, secret, scheme)
	return secret
}

func jobFor(g *shopv1.Gadget) *batchv1.Job {
	job := &batchv1.Job{ObjectMeta: metav1.ObjectMeta{Namespace: g.Namespace, Name: g.Name}}
	job.SetOwnerReferences([]metav1.OwnerReference{*metav1.NewControllerRef(g, g.GroupVersionKind())})
	return job
}

// Spellings is the controller of its Job alone.
type Spellings struct{ base }

func (r *Spellings) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	err := r.adopt(ctx, g, &appsv1.Deployment{ObjectMeta: metav1.ObjectMeta{Namespace: g.Namespace, Name: g.Name}})
	for _, child := range []client.Object{serviceFor(g), secretFor(g, r.Scheme()), jobFor(g)} {
		err = errors.Join(err, client.IgnoreAlreadyExists(r.Create(ctx, child)))
	}
	return ctrl.Result{}, err
}

func (r *Spellings) SetupWithManager(mgr ctrl.Manager) error {
	return ctrl.NewControllerManagedBy(mgr).
		For(&shopv1.Gadget{}).
		Owns(&appsv1.Deployment{}). // expect: watch/not-controller
		Owns(&corev1.Service{}).    // expect: watch/not-controller
		Owns(&corev1.Secret{}).     // expect: watch/not-controller
		Owns(&batchv1.Job{}).
		Complete(r)
}

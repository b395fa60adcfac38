// Package waits shows passes that wait for another object, which no event tells them of.
package waits

import (
	"context"
	"errors"
	"fmt"
	"maps"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/event"
	"sigs.k8s.io/controller-runtime/pkg/predicate"

	shopv1 "cases.example/cases/api/shop/v1"
	"cases.example/cases/internal/depot"
)

type base struct {
	client.Client
	Depot *depot.Client
}

func setReady(g *shopv1.Gadget, status metav1.ConditionStatus) {
	meta.SetStatusCondition(&g.Status.Conditions, metav1.Condition{Type: "Ready", Status: status, Reason: "Checked"})
}

func (r *base) tell(ctx context.Context, g *shopv1.Gadget, status metav1.ConditionStatus) error {
	setReady(g, status)
	return r.Status().Update(ctx, g)
}

func (r *base) vaultOf(ctx context.Context, g *shopv1.Gadget) (*shopv1.Vault, error) {
	vault := &shopv1.Vault{}
	if err := r.Get(ctx, client.ObjectKey{Namespace: g.Namespace, Name: g.Spec.Class}, vault); err != nil {
		return nil, client.IgnoreNotFound(err)
	}
	return vault, nil
}

func (r *base) tokenOf(ctx context.Context, g *shopv1.Gadget) ([]byte, error) {
	secret := &corev1.Secret{}
	if err := r.Get(ctx, client.ObjectKey{Namespace: g.Namespace, Name: g.Name + "-token"}, secret); err != nil {
		return nil, fmt.Errorf("reading the token: %w", err)
	}
	return secret.Data["token"], nil
}

func isDone(job *batchv1.Job) bool { return job.Status.Succeeded > 0 }

var specOnly = predicate.Funcs{UpdateFunc: func(e event.UpdateEvent) bool {
	before, after := e.ObjectOld.(*appsv1.Deployment), e.ObjectNew.(*appsv1.Deployment)
	return !equality.Semantic.DeepEqual(before.Spec, after.Spec) || !maps.Equal(before.Labels, after.Labels)
}}

// Told says what it waits for.
type Told struct{ base }

func (r *Told) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	token := &corev1.Secret{}
	if err := r.Get(ctx, client.ObjectKey{Namespace: g.Namespace, Name: g.Spec.Class}, token); apierrors.IsNotFound(err) {
		return ctrl.Result{}, r.tell(ctx, g, metav1.ConditionFalse) // expect: watch/unwatched
	} else if err != nil {
		return ctrl.Result{}, errors.Join(err, r.tell(ctx, g, metav1.ConditionFalse))
	}
	return ctrl.Result{}, r.tell(ctx, g, metav1.ConditionTrue)
}

func (r *Told) SetupWithManager(mgr ctrl.Manager) error {
	return ctrl.NewControllerManagedBy(mgr).
		For(&shopv1.Gadget{}).
		Owns(&appsv1.Deployment{}).
		Complete(r)
}

// NilFromHelper is given nil for a missing object.
type NilFromHelper struct{ base }

func (r *NilFromHelper) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	vault, err := r.vaultOf(ctx, g)
	if err != nil {
		return ctrl.Result{}, err
	}
	if vault == nil {
		return ctrl.Result{}, nil // expect: watch/unwatched
	}
	return ctrl.Result{}, r.Depot.Provision(ctx, g.Name, g.Spec.Size)
}

func (r *NilFromHelper) SetupWithManager(mgr ctrl.Manager) error {
	return ctrl.NewControllerManagedBy(mgr).
		For(&shopv1.Gadget{}).
		Complete(r)
}

// Verdict asks a helper about a Job.
type Verdict struct{ base }

func (r *Verdict) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	job := &batchv1.Job{}
	if err := r.Get(ctx, req.NamespacedName, job); err != nil {
		return ctrl.Result{}, err
	}
	if !isDone(job) {
		return ctrl.Result{}, nil // expect: watch/unwatched
	}
	return ctrl.Result{}, r.Depot.Provision(ctx, g.Name, g.Spec.Size)
}

func (r *Verdict) SetupWithManager(mgr ctrl.Manager) error {
	return ctrl.NewControllerManagedBy(mgr).
		For(&shopv1.Gadget{}).
		Complete(r)
}

// ErrorFromHelper sorts the error of a helper.
type ErrorFromHelper struct{ base }

func (r *ErrorFromHelper) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	if _, err := r.tokenOf(ctx, g); apierrors.IsNotFound(err) {
		return ctrl.Result{}, r.tell(ctx, g, metav1.ConditionFalse) // expect: watch/unwatched
	} else if err != nil {
		return ctrl.Result{}, errors.Join(err, r.tell(ctx, g, metav1.ConditionFalse))
	}
	return ctrl.Result{}, r.tell(ctx, g, metav1.ConditionTrue)
}

func (r *ErrorFromHelper) SetupWithManager(mgr ctrl.Manager) error {
	return ctrl.NewControllerManagedBy(mgr).
		For(&shopv1.Gadget{}).
		Complete(r)
}

// Condition waits for the ready condition of another custom kind.
type Condition struct{ base }

func (r *Condition) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	w := &shopv1.Widget{}
	if err := r.Get(ctx, client.ObjectKey{Namespace: g.Namespace, Name: g.Spec.Class}, w); err != nil {
		return ctrl.Result{}, err
	}
	if !meta.IsStatusConditionTrue(w.Status.Conditions, "Ready") {
		return ctrl.Result{}, nil // expect: watch/unwatched
	}
	return ctrl.Result{}, r.Depot.Provision(ctx, g.Name, g.Spec.Size)
}

func (r *Condition) SetupWithManager(mgr ctrl.Manager) error {
	return ctrl.NewControllerManagedBy(mgr).
		For(&shopv1.Gadget{}).
		Complete(r)
}

// Phases switches on a phase.
type Phases struct{ base }

func (r *Phases) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	pod := &corev1.Pod{}
	if err := r.Get(ctx, req.NamespacedName, pod); err != nil {
		return ctrl.Result{}, err
	}
	switch pod.Status.Phase {
	case corev1.PodSucceeded:
		return ctrl.Result{}, r.Depot.Provision(ctx, g.Name, g.Spec.Size)
	default:
		return ctrl.Result{}, nil
	}
}

func (r *Phases) SetupWithManager(mgr ctrl.Manager) error {
	return ctrl.NewControllerManagedBy(mgr).
		For(&shopv1.Gadget{}).
		Owns(&corev1.Pod{}, builder.WithPredicates(predicate.GenerationChangedPredicate{})). // expect: watch/status-filtered
		Complete(r)
}

// Inverted does its work in the branch, and waits at the end.
type Inverted struct{ base }

func (r *Inverted) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	job := &batchv1.Job{}
	if err := r.Get(ctx, req.NamespacedName, job); err != nil {
		return ctrl.Result{}, err
	}
	if isDone(job) {
		return ctrl.Result{}, r.Depot.Provision(ctx, g.Name, g.Spec.Size)
	}
	return ctrl.Result{}, nil // expect: watch/unwatched
}

func (r *Inverted) SetupWithManager(mgr ctrl.Manager) error {
	return ctrl.NewControllerManagedBy(mgr).
		For(&shopv1.Gadget{}).
		Complete(r)
}

// Listed waits for the items of a list.
type Listed struct{ base }

func (r *Listed) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	pods := &corev1.PodList{}
	if err := r.List(ctx, pods, client.InNamespace(g.Namespace)); err != nil {
		return ctrl.Result{}, err
	}
	for _, pod := range pods.Items {
		if pod.Status.Phase != corev1.PodRunning {
			return ctrl.Result{}, nil // expect: watch/unwatched
		}
	}
	return ctrl.Result{}, r.Depot.Provision(ctx, g.Name, g.Spec.Size)
}

func (r *Listed) SetupWithManager(mgr ctrl.Manager) error {
	return ctrl.NewControllerManagedBy(mgr).
		For(&shopv1.Gadget{}).
		Complete(r)
}

// Created stops after making a child that it does not watch.
type Created struct{ base }

func (r *Created) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	account := &corev1.ServiceAccount{}
	if err := r.Get(ctx, req.NamespacedName, account); apierrors.IsNotFound(err) {
		account.Namespace, account.Name = g.Namespace, g.Name
		if err := r.Create(ctx, account); err != nil {
			return ctrl.Result{}, err
		}
		return ctrl.Result{}, nil // expect: watch/unwatched
	} else if err != nil {
		return ctrl.Result{}, err
	}
	return ctrl.Result{}, r.Depot.Provision(ctx, g.Name, g.Spec.Size)
}

func (r *Created) SetupWithManager(mgr ctrl.Manager) error {
	return ctrl.NewControllerManagedBy(mgr).
		For(&shopv1.Gadget{}).
		Complete(r)
}

// Lowered runs to the end, and is then never told that the child has become ready.
type Lowered struct{ base }

func (r *Lowered) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	dep := &appsv1.Deployment{}
	switch err := r.Get(ctx, req.NamespacedName, dep); {
	case err != nil:
		return ctrl.Result{}, errors.Join(err, r.tell(ctx, g, metav1.ConditionFalse))
	case dep.Status.ReadyReplicas == 0:
		setReady(g, metav1.ConditionFalse)
	default:
		setReady(g, metav1.ConditionTrue)
	}
	return ctrl.Result{}, r.Status().Update(ctx, g)
}

func (r *Lowered) SetupWithManager(mgr ctrl.Manager) error {
	return ctrl.NewControllerManagedBy(mgr).
		For(&shopv1.Gadget{}).
		Owns(&appsv1.Deployment{}, builder.WithPredicates(specOnly)). // expect: watch/status-filtered
		Complete(r)
}

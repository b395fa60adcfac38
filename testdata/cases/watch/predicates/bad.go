// Package predicates shows filters that compare generations, in the ways that projects spell them.
package predicates

import (
	"maps"
	"reflect"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/event"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/predicate"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
	"sigs.k8s.io/controller-runtime/pkg/source"

	shopv1 "cases.example/cases/api/shop/v1"
)

func edited(before, after client.Object) bool {
	if before.GetGeneration() != after.GetGeneration() {
		return true
	}
	return !maps.Equal(before.GetLabels(), after.GetLabels()) || before.GetAnnotations()["restart"] != after.GetAnnotations()["restart"]
}

var ignoreStatus = predicate.Funcs{
	UpdateFunc: func(e event.UpdateEvent) bool {
		if e.ObjectOld == nil || e.ObjectNew == nil {
			return true
		}
		return edited(e.ObjectOld, e.ObjectNew)
	},
}

func editsAndDeletion() predicate.Predicate {
	return predicate.Funcs{UpdateFunc: func(e event.UpdateEvent) bool {
		return !e.ObjectNew.GetDeletionTimestamp().IsZero() || e.ObjectNew.GetGeneration() > e.ObjectOld.GetGeneration()
	}}
}

type ownType struct{ predicate.Funcs }

func (ownType) Update(e event.UpdateEvent) bool {
	return e.ObjectOld.GetGeneration() != e.ObjectNew.GetGeneration() || !reflect.DeepEqual(e.ObjectOld.GetFinalizers(), e.ObjectNew.GetFinalizers())
}

type promoted struct {
	predicate.GenerationChangedPredicate
}

func isOurs(obj client.Object) bool { return obj.GetLabels()["app"] == "shop" }

// Spellings has one watch for each.
func Spellings(mgr ctrl.Manager, r reconcile.Reconciler) error {
	return ctrl.NewControllerManagedBy(mgr).
		For(&shopv1.Gadget{}).
		Owns(&corev1.Service{}, builder.WithPredicates(ignoreStatus)).                                                         // expect: watch/no-generation
		Owns(&corev1.Secret{}, builder.WithPredicates(editsAndDeletion())).                                                    // expect: watch/no-generation
		Owns(&corev1.ConfigMap{}, builder.WithPredicates(ownType{})).                                                          // expect: watch/no-generation
		Owns(&rbacv1.Role{}, builder.WithPredicates(promoted{})).                                                              // expect: watch/no-generation
		Owns(&rbacv1.RoleBinding{}, builder.WithPredicates(predicate.And(predicate.NewPredicateFuncs(isOurs), ignoreStatus))). // expect: watch/no-generation
		Owns(&appsv1.Deployment{}, builder.WithPredicates(ignoreStatus)).
		Complete(r)
}

// Listed adds its watches in a loop, after the filter that covers them.
func Listed(mgr ctrl.Manager, r reconcile.Reconciler) error {
	b := ctrl.NewControllerManagedBy(mgr).For(&shopv1.Gadget{}).WithEventFilter(ignoreStatus)
	for _, kind := range []client.Object{&appsv1.Deployment{}, &appsv1.StatefulSet{}, &batchv1.Job{}, &corev1.Secret{}} {
		b = b.Owns(kind) // expect: watch/no-generation
	}
	return b.Complete(r)
}

// Later adds a watch to a controller that is built already.
func Later(mgr ctrl.Manager, r reconcile.Reconciler) error {
	c, err := ctrl.NewControllerManagedBy(mgr).For(&shopv1.Gadget{}).Build(r)
	if err != nil {
		return err
	}
	edits := predicate.TypedGenerationChangedPredicate[*corev1.Node]{}
	return c.Watch(source.Kind(mgr.GetCache(), &corev1.Node{}, &handler.TypedEnqueueRequestForObject[*corev1.Node]{}, edits)) // expect: watch/no-generation
}

package predicates

import (
	"reflect"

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

var dataToo = predicate.Funcs{UpdateFunc: func(e event.UpdateEvent) bool {
	if before, ok := e.ObjectOld.(*corev1.Secret); ok {
		return !reflect.DeepEqual(before.Data, e.ObjectNew.(*corev1.Secret).Data)
	}
	return edited(e.ObjectOld, e.ObjectNew)
}}

var ifItHasOne = predicate.Funcs{UpdateFunc: func(e event.UpdateEvent) bool {
	return e.ObjectNew.GetGeneration() == 0 || edited(e.ObjectOld, e.ObjectNew)
}}

func portsDiffer(before, after client.Object) bool {
	return len(before.(*corev1.Service).Spec.Ports) != len(after.(*corev1.Service).Spec.Ports)
}

var portsToo = predicate.Funcs{UpdateFunc: func(e event.UpdateEvent) bool {
	return edited(e.ObjectOld, e.ObjectNew) || portsDiffer(e.ObjectOld, e.ObjectNew)
}}

// ByType compares what each kind has.
func ByType(mgr ctrl.Manager, r reconcile.Reconciler) error {
	return ctrl.NewControllerManagedBy(mgr).
		For(&shopv1.Gadget{}).
		Owns(&corev1.Secret{}).
		WithEventFilter(dataToo).
		Complete(r)
}

// Widened passes more than metadata, or wants nothing else.
func Widened(mgr ctrl.Manager, r reconcile.Reconciler) error {
	return ctrl.NewControllerManagedBy(mgr).
		For(&shopv1.Gadget{}).
		Owns(&corev1.ConfigMap{}, builder.WithPredicates(ifItHasOne)).
		Owns(&corev1.Service{}, builder.WithPredicates(portsToo)).
		Owns(&corev1.Secret{}, builder.WithPredicates(predicate.Or[client.Object](ignoreStatus, predicate.ResourceVersionChangedPredicate{}))).
		Owns(&rbacv1.Role{}, builder.WithPredicates(predicate.Not[client.Object](predicate.GenerationChangedPredicate{}))).
		Watches(&corev1.Node{}, &handler.EnqueueRequestForObject{}, builder.WithPredicates(predicate.LabelChangedPredicate{})).
		Watches(&corev1.Namespace{}, &handler.EnqueueRequestForObject{}, builder.WithPredicates(ignoreStatus)).
		Complete(r)
}

// Replaced gives the option twice, and the last one stands.
func Replaced(mgr ctrl.Manager, r reconcile.Reconciler) error {
	return ctrl.NewControllerManagedBy(mgr).
		For(&shopv1.Gadget{}).
		Owns(&corev1.Secret{}, builder.WithPredicates(ignoreStatus), builder.WithPredicates(predicate.NewPredicateFuncs(isOurs))).
		Complete(r)
}

// MadeUpFor has a second source for the kind, which the event filter does not cover.
func MadeUpFor(mgr ctrl.Manager, r reconcile.Reconciler) error {
	return ctrl.NewControllerManagedBy(mgr).
		For(&shopv1.Gadget{}).
		Owns(&corev1.Secret{}).
		WithEventFilter(ignoreStatus).
		WatchesRawSource(source.Kind(mgr.GetCache(), &corev1.Secret{}, &handler.TypedEnqueueRequestForObject[*corev1.Secret]{})).
		Complete(r)
}

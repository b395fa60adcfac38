// Package combinators drops create events with Or, Not and a raw source.
package combinators

import (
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

func NeitherAdmits(mgr ctrl.Manager, r reconcile.Reconciler) error {
	filter := predicate.Or(
		predicate.Funcs{CreateFunc: func(event.CreateEvent) bool { return false }}, // expect: createdupdated/dropped-create
		predicate.Not[client.Object](predicate.LabelChangedPredicate{}),
	)
	return ctrl.NewControllerManagedBy(mgr).For(&shopv1.Gadget{}, builder.WithPredicates(filter)).Complete(r)
}

func OneAdmits(mgr ctrl.Manager, r reconcile.Reconciler) error {
	filter := predicate.Or[client.Object](predicate.Funcs{CreateFunc: func(event.CreateEvent) bool { return false }}, predicate.GenerationChangedPredicate{})
	return ctrl.NewControllerManagedBy(mgr).For(&shopv1.Gadget{}, builder.WithPredicates(filter)).Complete(r)
}

func Negated(mgr ctrl.Manager, r reconcile.Reconciler) error {
	filter := predicate.Not[client.Object](predicate.GenerationChangedPredicate{}) // expect: createdupdated/dropped-create
	return ctrl.NewControllerManagedBy(mgr).For(&shopv1.Gadget{}, builder.WithPredicates(filter)).Complete(r)
}

func NegatedRejection(mgr ctrl.Manager, r reconcile.Reconciler) error {
	filter := predicate.Not[client.Object](predicate.Funcs{CreateFunc: func(event.CreateEvent) bool { return false }})
	return ctrl.NewControllerManagedBy(mgr).For(&shopv1.Gadget{}, builder.WithPredicates(filter)).Complete(r)
}

func NegatedTest(mgr ctrl.Manager, r reconcile.Reconciler) error {
	filter := predicate.Not[client.Object](predicate.NewPredicateFuncs(func(o client.Object) bool { return o.GetName() == "default" }))
	return ctrl.NewControllerManagedBy(mgr).For(&shopv1.Gadget{}, builder.WithPredicates(filter)).Complete(r)
}

func RawRejects(mgr ctrl.Manager, r reconcile.Reconciler) error {
	filter := predicate.TypedFuncs[*shopv1.Gadget]{CreateFunc: func(event.TypedCreateEvent[*shopv1.Gadget]) bool { return false }} // expect: createdupdated/dropped-create
	gadgets := source.Kind(mgr.GetCache(), &shopv1.Gadget{}, &handler.TypedEnqueueRequestForObject[*shopv1.Gadget]{}, filter)
	return ctrl.NewControllerManagedBy(mgr).Named("gadgets").WatchesRawSource(gadgets).Complete(r)
}

func RawAdmits(mgr ctrl.Manager, r reconcile.Reconciler) error {
	filter := predicate.TypedFuncs[*shopv1.Gadget]{CreateFunc: func(event.TypedCreateEvent[*shopv1.Gadget]) bool { return true }}
	gadgets := source.Kind(mgr.GetCache(), &shopv1.Gadget{}, &handler.TypedEnqueueRequestForObject[*shopv1.Gadget]{}, filter)
	return ctrl.NewControllerManagedBy(mgr).Named("gadgets").WatchesRawSource(gadgets).Complete(r)
}

package builder

import (
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
)

type (
	ForOption  interface{ applyToFor() }
	OwnsOption interface{ applyToOwns() }
)

type TypedBuilder[request comparable] struct{}

type Builder = TypedBuilder[reconcile.Request]

func ControllerManagedBy(manager.Manager) *Builder { return &Builder{} }

func (b *TypedBuilder[request]) For(client.Object, ...ForOption) *TypedBuilder[request]   { return b }
func (b *TypedBuilder[request]) Owns(client.Object, ...OwnsOption) *TypedBuilder[request] { return b }
func (b *TypedBuilder[request]) Complete(reconcile.TypedReconciler[request]) error        { return nil }

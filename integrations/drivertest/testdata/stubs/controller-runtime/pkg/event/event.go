package event

import "sigs.k8s.io/controller-runtime/pkg/client"

type TypedUpdateEvent[object any] struct{ ObjectOld, ObjectNew object }

type UpdateEvent = TypedUpdateEvent[client.Object]

package interfaces

import (
	"context"

	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"
)

type Buckets interface {
	GetRegion(ctx context.Context, name string) (string, error)
	CreateBucket(ctx context.Context, name string) (string, error)
	DeleteBucket(ctx context.Context, name string) error
}

type Keeper interface {
	Keep(ctx context.Context, obj client.Object, name string) error
	Drop(ctx context.Context, obj client.Object, name string) error
}

type patchingKeeper struct{ client client.Client }

func NewKeeper(c client.Client) Keeper { return &patchingKeeper{c} }

func (k *patchingKeeper) Keep(ctx context.Context, obj client.Object, name string) error {
	base := obj.DeepCopyObject().(client.Object)
	controllerutil.AddFinalizer(obj, name)
	return k.client.Patch(ctx, obj, client.MergeFrom(base))
}

func (k *patchingKeeper) Drop(ctx context.Context, obj client.Object, name string) error {
	base := obj.DeepCopyObject().(client.Object)
	controllerutil.RemoveFinalizer(obj, name)
	return k.client.Patch(ctx, obj, client.MergeFrom(base))
}

package client

import (
	"context"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
)

type ObjectKey = types.NamespacedName

type Object interface {
	metav1.Object
	runtime.Object
}

type (
	GetOption               interface{ get() }
	UpdateOption            interface{ update() }
	SubResourceUpdateOption interface{ subResourceUpdate() }
)

type Reader interface {
	Get(ctx context.Context, key ObjectKey, obj Object, opts ...GetOption) error
}

type Writer interface {
	Update(ctx context.Context, obj Object, opts ...UpdateOption) error
}

type SubResourceWriter interface {
	Update(ctx context.Context, obj Object, opts ...SubResourceUpdateOption) error
}

type StatusClient interface{ Status() SubResourceWriter }

type Client interface {
	Reader
	Writer
	StatusClient
	Scheme() *runtime.Scheme
}

func IgnoreNotFound(err error) error { return err }

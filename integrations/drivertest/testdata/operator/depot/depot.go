// Package depot is a service outside the cluster.
package depot

import "context"

type Client interface {
	Reserve(ctx context.Context, name string) error
	Provision(ctx context.Context, name string) error
	Release(ctx context.Context, name string) error
}

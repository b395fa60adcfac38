// Package steps is a helper in another package.
package steps

import (
	"context"

	"sigs.k8s.io/controller-runtime/pkg/client"

	shopv1 "cases.example/cases/api/shop/v1"
	"cases.example/cases/internal/depot"
)

func Publish(ctx context.Context, c client.Client, g *shopv1.Gadget) error {
	g.Status.Message = "published"
	if err := c.Status().Update(ctx, g); err != nil {
		return err
	}
	g.Status.Endpoint = depot.Endpoint(g.Name)
	return nil
}

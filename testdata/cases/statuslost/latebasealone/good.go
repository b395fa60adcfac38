package latebasealone

import (
	"context"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/util/retry"
	"sigs.k8s.io/controller-runtime/pkg/client"

	shopv1 "cases.example/cases/api/shop/v1"
)

func (r *Runner) Stop(ctx context.Context) error {
	diff := client.MergeFrom(r.Task.DeepCopyObject().(client.Object))
	r.Task.SetStatusMessage("stopped")
	return r.Client.Status().Patch(ctx, r.Task, diff)
}

// Resend clears a field first, so that the patch holds it whatever it was.
func Resend(ctx context.Context, c client.Client, g *shopv1.Gadget) error {
	g.Status.Endpoint = ""
	base := g.DeepCopy()
	g.Status.Endpoint = g.Name
	return c.Status().Patch(ctx, g, client.MergeFrom(base))
}

// Both sends both conditions, as a merge patch holds a list whole.
func Both(ctx context.Context, c client.Client, g *shopv1.Gadget, first, second metav1.Condition) error {
	meta.SetStatusCondition(&g.Status.Conditions, first)
	base := g.DeepCopy()
	meta.SetStatusCondition(&g.Status.Conditions, second)
	return c.Status().Patch(ctx, g, client.MergeFrom(base))
}

// Stored has written its first edit before it takes the base.
func Stored(ctx context.Context, c client.Client, g *shopv1.Gadget) error {
	g.Status.Endpoint = g.Name
	if err := c.Status().Update(ctx, g); err != nil {
		return err
	}
	base := g.DeepCopy()
	g.Status.Message = "published"
	return c.Status().Patch(ctx, g, client.MergeFrom(base))
}

// Reverted makes its base by taking the edit back in a copy.
func Reverted(ctx context.Context, c client.Client, g *shopv1.Gadget, old string) error {
	g.Status.Endpoint = g.Name
	base := g.DeepCopy()
	base.Status.Endpoint = old
	return c.Status().Patch(ctx, g, client.MergeFrom(base))
}

// Prepared takes its base before the block in which it is used.
func Prepared(ctx context.Context, c client.Client, g *shopv1.Gadget) error {
	base := g.DeepCopy()
	return retry.OnError(retry.DefaultRetry, apierrors.IsServerTimeout, func() error {
		g.Status.Endpoint = g.Name
		return c.Status().Patch(ctx, g, client.MergeFrom(base))
	})
}

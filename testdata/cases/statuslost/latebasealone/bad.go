// Package latebasealone shows late bases in functions that no reconciler of the package calls.
package latebasealone

import (
	"context"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	shopv1 "cases.example/cases/api/shop/v1"
)

// A Task is an object of any kind that has a message.
type Task interface {
	client.Object
	SetStatusMessage(string)
}

type Runner struct {
	Client client.Client
	Task   Task
}

func (r *Runner) Start(ctx context.Context) error {
	r.Task.SetStatusMessage("started")
	ctrl.LoggerFrom(ctx).Info("starting")
	diff := client.MergeFrom(r.Task.DeepCopyObject().(client.Object)) // expect: statuslost/late-base
	return r.Client.Status().Patch(ctx, r.Task, diff)
}

func Publish(ctx context.Context, c client.Client, g *shopv1.Gadget) error {
	g.Status.Endpoint = g.Name
	base := g.DeepCopy() // expect: statuslost/late-base
	g.Status.Message = "published"
	if err := c.Status().Patch(ctx, g, client.MergeFrom(base)); err != nil {
		return err
	}
	return nil
}

func List(ctx context.Context, c client.Client, g shopv1.Gadget, listed metav1.Condition) error {
	if meta.SetStatusCondition(&g.Status.Conditions, listed) {
		return c.Status().Patch(ctx, &g, client.MergeFrom(g.DeepCopy())) // expect: statuslost/late-base
	}
	return nil
}

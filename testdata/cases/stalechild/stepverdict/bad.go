// Package stepverdict shows a step that no reconciler is seen to call, and that says "ready" too soon.
package stepverdict

import (
	"context"

	appsv1 "k8s.io/api/apps/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

type State string

const (
	Ready   State = "ready"
	Pending State = "pending"
)

// Agents answers from the counts of the spec before.
func Agents(ctx context.Context, c client.Client, want *appsv1.DaemonSet) (State, error) {
	if err := c.Update(ctx, want); err != nil {
		return Pending, err
	}
	return counted(ctx, c, client.ObjectKeyFromObject(want)), nil
}

func counted(ctx context.Context, c client.Client, key client.ObjectKey) State {
	var set appsv1.DaemonSet
	if err := c.Get(ctx, key, &set); err != nil {
		return Pending
	}
	if set.Status.NumberUnavailable > 0 { // expect: stalechild/unchecked
		return Pending
	}
	return Ready
}

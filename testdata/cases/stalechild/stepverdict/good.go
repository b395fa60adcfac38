package stepverdict

import (
	"context"

	appsv1 "k8s.io/api/apps/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// MendedAgents waits for the spec that it has written.
func MendedAgents(ctx context.Context, c client.Client, want *appsv1.DaemonSet) (State, error) {
	if err := c.Update(ctx, want); err != nil {
		return Pending, err
	}
	return rolledOut(ctx, c, client.ObjectKeyFromObject(want)), nil
}

func rolledOut(ctx context.Context, c client.Client, key client.ObjectKey) State {
	var set appsv1.DaemonSet
	if err := c.Get(ctx, key, &set); err != nil {
		return Pending
	}
	if set.Status.ObservedGeneration < set.Generation || set.Status.NumberUnavailable > 0 {
		return Pending
	}
	return Ready
}

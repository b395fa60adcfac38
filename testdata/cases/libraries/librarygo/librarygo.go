// Package librarygo shows library-go's sync functions, which edit the operator's status through callbacks.
package librarygo

import (
	"context"
	"errors"

	operatorv1 "github.com/openshift/api/operator/v1"
	"github.com/openshift/library-go/pkg/controller/factory"
	"github.com/openshift/library-go/pkg/operator/v1helpers"

	"cases.example/cases/internal/depot"
)

type Controller struct {
	Operator v1helpers.OperatorClient
	Depot    *depot.Client
}

func available(status operatorv1.ConditionStatus) v1helpers.UpdateStatusFunc {
	return v1helpers.UpdateConditionFn(operatorv1.OperatorCondition{Type: "Available", Status: status})
}

func (c *Controller) Flawed(ctx context.Context, _ factory.SyncContext) error {
	if err := c.Depot.Publish(ctx, "cluster"); err != nil {
		return err // expect: earlyexit/failure
	}
	_, _, err := v1helpers.UpdateStatus(ctx, c.Operator, available(operatorv1.ConditionTrue))
	return err
}

func (c *Controller) Mended(ctx context.Context, _ factory.SyncContext) error {
	if err := c.Depot.Publish(ctx, "cluster"); err != nil {
		_, _, writeErr := v1helpers.UpdateStatus(ctx, c.Operator, available(operatorv1.ConditionFalse))
		return errors.Join(err, writeErr)
	}
	_, _, err := v1helpers.UpdateStatus(ctx, c.Operator, available(operatorv1.ConditionTrue))
	return err
}

func (c *Controller) Factories() (plain, degrading *factory.Factory) {
	return factory.New().WithSync(c.Flawed), c.degrading()
}

func (c *Controller) degrading() *factory.Factory {
	return factory.New().WithSync(c.Degrading).WithSyncDegradedOnError(c.Operator)
}

// Degrading has its errors stored in a Degraded condition by the controller around it.
func (c *Controller) Degrading(ctx context.Context, _ factory.SyncContext) error {
	if err := c.Depot.Publish(ctx, "cluster"); err != nil {
		return err
	}
	_, _, err := v1helpers.UpdateStatus(ctx, c.Operator, available(operatorv1.ConditionTrue))
	return err
}

// Requeueing asks for another pass, which is no failure.
func (c *Controller) Requeueing(ctx context.Context, sync factory.SyncContext) error {
	if sync.QueueKey() == "warm-up" {
		return factory.SyntheticRequeueError
	}
	_, _, err := v1helpers.UpdateStatus(ctx, c.Operator, available(operatorv1.ConditionTrue))
	return err
}

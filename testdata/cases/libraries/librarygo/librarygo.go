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

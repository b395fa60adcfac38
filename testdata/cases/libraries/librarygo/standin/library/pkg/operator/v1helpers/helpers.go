// Package v1helpers stands in for library-go's, with the names that the model knows.
package v1helpers

import (
	"context"
	"errors"

	operatorv1 "github.com/openshift/api/operator/v1"
)

type OperatorClient interface{ Name() string }

type UpdateStatusFunc func(*operatorv1.OperatorStatus) error

// UpdateStatus is known by its model, and not by this body.
func UpdateStatus(context.Context, OperatorClient, ...UpdateStatusFunc) (*operatorv1.OperatorStatus, bool, error) {
	return nil, false, errors.ErrUnsupported
}

func UpdateConditionFn(want operatorv1.OperatorCondition) UpdateStatusFunc {
	return func(status *operatorv1.OperatorStatus) error {
		for i := range status.Conditions {
			if status.Conditions[i].Type == want.Type {
				status.Conditions[i] = want
				return nil
			}
		}
		status.Conditions = append(status.Conditions, want)
		return nil
	}
}

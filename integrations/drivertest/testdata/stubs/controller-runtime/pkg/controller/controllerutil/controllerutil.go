package controllerutil

import (
	"context"

	"sigs.k8s.io/controller-runtime/pkg/client"
)

type OperationResult string

const (
	OperationResultNone    OperationResult = "unchanged"
	OperationResultCreated OperationResult = "created"
)

type MutateFn func() error

func CreateOrUpdate(_ context.Context, _ client.Client, _ client.Object, f MutateFn) (OperationResult, error) {
	return OperationResultNone, f()
}

package controllerutil

import (
	"context"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"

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

func AddFinalizer(client.Object, string) bool    { return true }
func RemoveFinalizer(client.Object, string) bool { return true }

type OwnerReferenceOption func()

func SetOwnerReference(_, _ metav1.Object, _ *runtime.Scheme, _ ...OwnerReferenceOption) error {
	return nil
}

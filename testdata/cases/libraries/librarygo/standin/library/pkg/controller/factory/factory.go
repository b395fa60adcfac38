// Package factory stands in for library-go's, with the names that the model knows.
package factory

import (
	"context"
	"errors"

	"github.com/openshift/library-go/pkg/operator/v1helpers"
)

type SyncContext interface{ QueueKey() string }

type SyncFunc func(context.Context, SyncContext) error

var SyntheticRequeueError = errors.New("again")

type Factory struct{}

func New() *Factory { return &Factory{} }

func (f *Factory) WithSync(SyncFunc) *Factory { return f }

func (f *Factory) WithSyncDegradedOnError(v1helpers.OperatorClient) *Factory { return f }

package managed

import (
	"context"

	"github.com/crossplane/crossplane-runtime/v2/pkg/reconciler/managed"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"

	"cases.example/cases/internal/depot"
	diskv1 "cases.example/cases/libraries/managed/v1"
)

// InCreate keeps what only Create knows in the status. The correct twin of both mistakes here is in untyped.go.
type InCreate struct{ unchanging }

func (e *InCreate) Connect(context.Context, *diskv1.Disk) (diskClient, error) { return e, nil }

func (e *InCreate) Observe(_ context.Context, d *diskv1.Disk) (managed.ExternalObservation, error) {
	if d.Status.AtProvider.Endpoint == "" {
		return managed.ExternalObservation{}, nil
	}
	d.SetConditions(xpv2.Available())
	return managed.ExternalObservation{ResourceExists: true, ResourceUpToDate: true}, nil
}

func (e *InCreate) Create(ctx context.Context, d *diskv1.Disk) (managed.ExternalCreation, error) { // expect: statuslost/overwritten
	if err := e.api.Provision(ctx, d.Name, d.Spec.Size); err != nil {
		return managed.ExternalCreation{}, err
	}
	d.Status.AtProvider.Endpoint = depot.Endpoint(d.Name)
	return managed.ExternalCreation{}, nil
}

// AlwaysLate claims a late initialization on every pass.
type AlwaysLate struct{ unchanging }

func (e *AlwaysLate) Connect(context.Context, *diskv1.Disk) (diskClient, error) { return e, nil }

func (e *AlwaysLate) Observe(ctx context.Context, d *diskv1.Disk) (managed.ExternalObservation, error) { // expect: statuslost/overwritten
	exists, err := e.api.Exists(ctx, d.Name)
	if err != nil || !exists {
		return managed.ExternalObservation{}, err
	}
	d.Status.AtProvider.Endpoint = depot.Endpoint(d.Name)
	return managed.ExternalObservation{ResourceExists: true, ResourceLateInitialized: true, ResourceUpToDate: true}, nil
}

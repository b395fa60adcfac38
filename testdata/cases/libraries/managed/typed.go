package managed

import (
	"context"

	"github.com/crossplane/crossplane-runtime/v2/pkg/reconciler/managed"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"

	"cases.example/cases/internal/depot"
	diskv1 "cases.example/cases/libraries/managed/v1"
)

type diskClient = managed.TypedExternalClient[*diskv1.Disk]

// unchanging is the rest of a client that only observes.
type unchanging struct{ api *depot.Client }

func (u unchanging) Create(ctx context.Context, d *diskv1.Disk) (managed.ExternalCreation, error) {
	return managed.ExternalCreation{}, u.api.Provision(ctx, d.Name, d.Spec.Size)
}

func (unchanging) Update(context.Context, *diskv1.Disk) (managed.ExternalUpdate, error) {
	return managed.ExternalUpdate{}, nil
}

func (u unchanging) Delete(ctx context.Context, d *diskv1.Disk) (managed.ExternalDelete, error) {
	return managed.ExternalDelete{}, u.api.Release(ctx, d.Name)
}

func (unchanging) Disconnect(context.Context) error { return nil }

func OnCopy(api *depot.Client) managed.ReconcilerOption {
	return managed.WithTypedExternalConnector(managed.TypedExternalConnectorFn[*diskv1.Disk](func(context.Context, *diskv1.Disk) (diskClient, error) {
		return &onCopy{unchanging{api}}, nil
	}))
}

type onCopy struct{ unchanging }

func (e *onCopy) Observe(ctx context.Context, d *diskv1.Disk) (managed.ExternalObservation, error) {
	exists, err := e.api.Exists(ctx, d.Name)
	if err != nil || !exists {
		return managed.ExternalObservation{}, err
	}
	d.SetConditions(xpv2.Available())
	current := d.DeepCopy()
	current.Status.AtProvider.Endpoint = depot.Endpoint(d.Name) // expect: statuslost/unsaved
	return managed.ExternalObservation{ResourceExists: true, ResourceUpToDate: true}, nil
}

// Functions hands over its client as functions, which keep the edit.
type Functions struct{ API *depot.Client }

func (c Functions) Connect(context.Context, *diskv1.Disk) (diskClient, error) {
	rest := unchanging{c.API}
	return managed.TypedExternalClientFns[*diskv1.Disk]{
		ObserveFn: func(ctx context.Context, d *diskv1.Disk) (managed.ExternalObservation, error) {
			exists, err := c.API.Exists(ctx, d.Name)
			if err != nil || !exists {
				return managed.ExternalObservation{}, err
			}
			d.SetConditions(xpv2.Available())
			d.Status.AtProvider.Endpoint = depot.Endpoint(d.Name)
			return managed.ExternalObservation{ResourceExists: true, ResourceUpToDate: true}, nil
		},
		CreateFn: rest.Create, UpdateFn: rest.Update, DeleteFn: rest.Delete, DisconnectFn: rest.Disconnect,
	}, nil
}

// Package managed shows Crossplane providers. The managed reconciler calls them, tells of their failures in
// Synced, and writes the status.
package managed

import (
	"context"
	"errors"

	"github.com/crossplane/crossplane-runtime/v2/pkg/reconciler/managed"
	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	ctrl "sigs.k8s.io/controller-runtime"

	"cases.example/cases/internal/depot"
	diskv1 "cases.example/cases/libraries/managed/v1"
)

var errNotDisk = errors.New("not a Disk")

func Setup(mgr ctrl.Manager, kind resource.ManagedKind, api *depot.Client) error {
	r := managed.NewReconciler(mgr, kind, managed.WithExternalConnector(&connector{api: api}))
	return ctrl.NewControllerManagedBy(mgr).For(&diskv1.Disk{}).Complete(r)
}

type connector struct{ api *depot.Client }

func (c *connector) Connect(ctx context.Context, mg resource.Managed) (managed.ExternalClient, error) {
	if err := c.api.Probe(ctx, mg.GetName()); err != nil {
		return nil, err
	}
	return &external{api: c.api}, nil
}

type external struct{ api *depot.Client }

func (e *external) Observe(ctx context.Context, mg resource.Managed) (managed.ExternalObservation, error) {
	d, ok := mg.(*diskv1.Disk)
	if !ok {
		return managed.ExternalObservation{}, errNotDisk
	}
	exists, err := e.api.Exists(ctx, d.Name)
	if err != nil || !exists {
		return managed.ExternalObservation{}, err
	}
	d.Status.SetObservedGeneration(d.Generation)
	defaulted := d.Spec.Size == 0
	if defaulted {
		d.Spec.Size = 1
	}
	d.Status.AtProvider.Endpoint = depot.Endpoint(d.Name)
	if d.GetCondition(xpv2.TypeSynced).Reason == xpv2.ReasonReconcileError {
		d.SetConditions(xpv2.Unavailable())
	} else {
		d.SetConditions(xpv2.Available())
	}
	return managed.ExternalObservation{ResourceExists: true, ResourceLateInitialized: defaulted, ResourceUpToDate: d.Status.AtProvider.Size == d.Spec.Size}, nil
}

// Create makes two edits that are reverted, and neither is missed: the reconciler repeats one, and Observe the other.
func (e *external) Create(ctx context.Context, mg resource.Managed) (managed.ExternalCreation, error) {
	d := mg.(*diskv1.Disk)
	d.SetConditions(xpv2.Creating())
	if err := e.api.Provision(ctx, d.Name, d.Spec.Size); err != nil {
		return managed.ExternalCreation{}, err
	}
	d.Status.AtProvider.Endpoint = depot.Endpoint(d.Name)
	return managed.ExternalCreation{}, nil
}

func (e *external) Update(ctx context.Context, mg resource.Managed) (managed.ExternalUpdate, error) {
	d := mg.(*diskv1.Disk)
	if err := e.api.Resize(ctx, d.Name, d.Spec.Size); err != nil {
		return managed.ExternalUpdate{}, err
	}
	d.Status.AtProvider.Size = d.Spec.Size
	return managed.ExternalUpdate{}, nil
}

func (e *external) Delete(ctx context.Context, mg resource.Managed) (managed.ExternalDelete, error) {
	mg.SetConditions(xpv2.Deleting())
	return managed.ExternalDelete{}, e.api.Release(ctx, mg.GetName())
}

func (e *external) Disconnect(context.Context) error { return nil }

// Package child shows clients that are connected in another package, and wait for a Deployment.
package child

import (
	"context"

	"github.com/crossplane/crossplane-runtime/v2/pkg/reconciler/managed"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	appsv1 "k8s.io/api/apps/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	diskv1 "cases.example/cases/libraries/managed/v1"
)

type Stale struct{ Server }

func (e *Stale) Observe(ctx context.Context, d *diskv1.Disk) (managed.ExternalObservation, error) {
	server := &appsv1.Deployment{}
	if err := e.Kube.Get(ctx, client.ObjectKeyFromObject(d), server); err != nil {
		return managed.ExternalObservation{}, client.IgnoreNotFound(err)
	}
	if server.Status.ReadyReplicas == 0 {
		return managed.ExternalObservation{ResourceExists: true, ResourceUpToDate: true}, nil // expect: earlyexit/waiting
	}
	d.SetConditions(xpv2.Available())
	return managed.ExternalObservation{ResourceExists: true, ResourceUpToDate: true}, nil
}

type Mended struct{ Server }

func (e *Mended) Observe(ctx context.Context, d *diskv1.Disk) (managed.ExternalObservation, error) {
	server := &appsv1.Deployment{}
	if err := e.Kube.Get(ctx, client.ObjectKeyFromObject(d), server); err != nil {
		return managed.ExternalObservation{}, client.IgnoreNotFound(err)
	}
	if server.Status.ReadyReplicas == 0 {
		d.SetConditions(xpv2.Unavailable())
		return managed.ExternalObservation{ResourceExists: true, ResourceUpToDate: true}, nil
	}
	d.SetConditions(xpv2.Available())
	return managed.ExternalObservation{ResourceExists: true, ResourceUpToDate: true}, nil
}

type Server struct{ Kube client.Client }

func serverOf(d *diskv1.Disk) *appsv1.Deployment {
	server := &appsv1.Deployment{}
	server.Namespace, server.Name = d.Namespace, d.Name
	return server
}

func (s Server) Create(ctx context.Context, d *diskv1.Disk) (managed.ExternalCreation, error) {
	return managed.ExternalCreation{}, s.Kube.Create(ctx, serverOf(d))
}

func (Server) Update(context.Context, *diskv1.Disk) (managed.ExternalUpdate, error) {
	return managed.ExternalUpdate{}, nil
}

func (s Server) Delete(ctx context.Context, d *diskv1.Disk) (managed.ExternalDelete, error) {
	return managed.ExternalDelete{}, s.Kube.Delete(ctx, serverOf(d))
}

func (Server) Disconnect(context.Context) error { return nil }

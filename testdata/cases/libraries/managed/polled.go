package managed

import (
	"context"
	"log"

	"github.com/crossplane/crossplane-runtime/v2/pkg/reconciler/managed"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"

	diskv1 "cases.example/cases/libraries/managed/v1"
)

// Polled only logs a failure in Update, which the next poll tries again.
type Polled struct{ unchanging }

func (e *Polled) Connect(context.Context, *diskv1.Disk) (diskClient, error) { return e, nil }

func (e *Polled) Observe(_ context.Context, d *diskv1.Disk) (managed.ExternalObservation, error) {
	d.SetConditions(xpv2.Available())
	return managed.ExternalObservation{ResourceExists: true}, nil
}

func (e *Polled) Update(ctx context.Context, d *diskv1.Disk) (managed.ExternalUpdate, error) {
	if err := e.api.Resize(ctx, d.Name, d.Spec.Size); err != nil {
		log.Print(err)
		return managed.ExternalUpdate{}, nil
	}
	return managed.ExternalUpdate{}, e.api.Publish(ctx, d.Name)
}

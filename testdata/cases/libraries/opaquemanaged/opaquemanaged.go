// Package opaquemanaged registers a provider whose external client is another module's, as Upjet's are.
package opaquemanaged

import (
	"github.com/crossplane/crossplane-runtime/v2/pkg/reconciler/managed"
	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	ctrl "sigs.k8s.io/controller-runtime"

	diskv1 "cases.example/cases/libraries/managed/v1"
)

func Setup(mgr ctrl.Manager, kind resource.ManagedKind) error {
	r := managed.NewReconciler(mgr, kind, managed.WithExternalConnector(&managed.NopConnector{}))
	return ctrl.NewControllerManagedBy(mgr).For(&diskv1.Disk{}).Complete(r)
}

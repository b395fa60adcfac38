// Package setup registers a connector of another package's, and so has no reconciler of its own to list.
package setup

import (
	"github.com/crossplane/crossplane-runtime/v2/pkg/reconciler/managed"
	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	ctrl "sigs.k8s.io/controller-runtime"

	provider "cases.example/cases/libraries/managed"
	diskv1 "cases.example/cases/libraries/managed/v1"
)

func Setup(mgr ctrl.Manager, kind resource.ManagedKind) error {
	r := managed.NewReconciler(mgr, kind, managed.WithTypedExternalConnector(provider.Functions{}))
	return ctrl.NewControllerManagedBy(mgr).For(&diskv1.Disk{}).Complete(r)
}

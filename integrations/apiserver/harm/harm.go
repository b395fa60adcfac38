// Package harm has what the example controllers share. Package bad has one for each default case of
// the catalog, and package good has the same ones mended. The tests of package apiserver lint and run both.
package harm

import (
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller"

	"github.com/reconcilelint/reconcilelint/integrations/apiserver/harm/depot"
)

// An Example is a pointer to a struct that embeds [Base]. Its zero value is ready for Use.
type Example interface {
	Use(Base)
	SetupWithManager(ctrl.Manager) error
}

// Base is what an operator's main function would give a reconciler.
type Base struct {
	client.Client
	Depot   *depot.Client
	Options controller.Options
}

// Use fills in the base of the example that embeds it.
func (b *Base) Use(base Base) { *b = base }

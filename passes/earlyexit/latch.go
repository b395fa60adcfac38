package earlyexit

import (
	"go/types"
	"slices"

	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
	"github.com/reconcilelint/reconcilelint/internal/engine/model"
	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
)

// contractFields are those by which Cluster API reads an infrastructure machine, pool or cluster, and a
// bootstrap config.
var contractFields = [][]string{
	{"Spec", "ProviderID"}, {"Spec", "ProviderIDList"}, {"Spec", "ControlPlaneEndpoint"}, {"Status", "DataSecretName"},
}

// hasProvisionedFlag reports whether the primary is such an object of a Cluster API provider's. Its status.ready
// says that provisioning is over, which is why the v1beta2 contract calls it status.initialization.provisioned.
// A control plane, which also has status.initialized, means by it that it serves.
func hasProvisionedFlag(pkg *types.Package, r *trace.Reconciler) bool {
	imports := pkg.Imports()
	if r.Ready != "status.ready" || !model.ImportsClusterAPI(pkg) {
		return false
	}
	for _, p := range append([]*types.Package{pkg}, imports...) {
		if kind := p.Scope().Lookup(r.Kind); kind != nil && p.Path() == ir.PackageOf(r.Primary) {
			has := func(path []string) bool { return hasField(kind.Type(), path) }
			return slices.ContainsFunc(contractFields, has) && !has([]string{"Status", "Initialized"})
		}
	}
	return false
}

func hasField(t types.Type, path []string) bool {
	for _, name := range path {
		member, _, _ := types.LookupFieldOrMethod(t, true, nil, name)
		field, ok := member.(*types.Var)
		if !ok {
			return false
		}
		t = field.Type()
	}
	return true
}

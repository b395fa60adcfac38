package model

import (
	"go/types"

	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
)

const libraryGoRoot = "github.com/openshift/library-go/pkg"

// libraryGo is OpenShift's library-go. Its controllers have no key: the primary is the one operator
// resource, whose status they edit through callbacks. The condition helpers and UpdateConditionFn
// in operator/v1helpers are read from their bodies.
var libraryGo = library{
	modelled: []string{libraryGoRoot + "/controller/factory", libraryGoRoot + "/operator/events", libraryGoRoot + "/operator/resource"},
	packages: map[string]table{
		libraryGoRoot + "/operator/v1helpers": {
			"UpdateStatus":                                         with(ir.OperatorUpdate, 0, 2),
			"UpdateStaticPodStatus":                                implying(with(ir.OperatorUpdate, 0, 2), "OperatorStatus"),
			"OperatorClient.ApplyOperatorStatus":                   with(ir.OperatorApply, 0, 2),
			"StaticPodOperatorClient.ApplyStaticPodOperatorStatus": with(ir.OperatorApply, 0, 2),
			"NewMultiLineAggregate":                                does(ir.JoinErrors),
		},
		libraryGoRoot + "/operator/events": {
			"Recorder.Event*": does(ir.Log), "Recorder.Warning*": does(ir.LogError),
		},
	},
}

// IsSyncContext reports whether t is what library-go hands a SyncFunc.
func IsSyncContext(t types.Type) bool {
	return Is(t, libraryGoRoot+"/controller/factory", "SyncContext")
}

// SyntheticRequeue is the error by which a SyncFunc asks for another pass.
const SyntheticRequeue = libraryGoRoot + "/controller/factory.SyntheticRequeueError"

// ReportsSyncErrors reports whether a method makes a controller store each error of its SyncFunc in a Degraded condition.
func ReportsSyncErrors(fn *types.Func) bool {
	recv := fn.Signature().Recv()
	return fn.Name() == "WithSyncDegradedOnError" && recv != nil && Is(recv.Type(), libraryGoRoot+"/controller/factory", "Factory")
}

// OperatorShape is the shape of the resource behind a library-go operator client.
var OperatorShape = &ir.Shape{
	Name:                "github.com/openshift/api/operator/v1.Operator",
	Object:              true,
	Status:              "github.com/openshift/api/operator/v1.OperatorStatus",
	Conditions:          []string{"Status", "Conditions"},
	Generation:          []string{"Status", "ObservedGeneration"},
	GenerationInherited: true,
}

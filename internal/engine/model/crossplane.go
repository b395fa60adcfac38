package model

import "github.com/reconcilelint/reconcilelint/internal/engine/ir"

const crossplaneRuntime = "github.com/crossplane/crossplane-runtime"

// The condition types, their constructors, ConditionedStatus and the conditions manager are not
// modelled: their bodies are read.
var crossplane = library{
	modelled: []string{
		crossplaneRuntime + "/pkg/errors", crossplaneRuntime + "/pkg/event", crossplaneRuntime + "/pkg/logging",
		crossplaneRuntime + "/pkg/meta", crossplaneRuntime + "/pkg/fieldpath",
	},
	packages: map[string]table{
		crossplaneRuntime + "/pkg/errors": pkgErrors,
		crossplaneRuntime + "/pkg/event": {
			"Recorder.Event": with(ir.Event, 0, 1),
			"Warning":        implying(does(ir.Constant), "Warning"),
		},
		crossplaneRuntime + "/pkg/meta": {
			"WasDeleted":      on(ir.Deleted, 0),
			"IsPaused":        does(ir.Paused),
			"AddFinalizer":    on(ir.Finalizer, 0),
			"RemoveFinalizer": on(ir.Finalizer, 0),
			"FinalizerExists": on(ir.Finalizer, 0),
		},
		crossplaneRuntime + "/pkg/resource": {
			"Finalizer.AddFinalizer":    on(ir.Housekeeping, 1),
			"Finalizer.RemoveFinalizer": on(ir.Housekeeping, 1),
			"Applicator.Apply":          on(ir.Update, 1),
			"IgnoreNotFound":            {Effect: ir.IgnoreError, Reasons: ir.NotFound},
		},
	},
}

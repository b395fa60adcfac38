package exit

import (
	"github.com/reconcilelint/reconcilelint/internal/engine/failure"
	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
)

// findParts fills in [trace.Step.Parts].
func (c *Classifier) findParts() {
	reader := failure.NewReader(c.Machine.Code.Program.Func)
	own, below := map[*trace.Step]ir.Failures{}, map[trace.Site]ir.Failures{}
	for _, fail := range trace.All[trace.Fail](&c.Machine.Trace) {
		step := fail.Step
		if _, seen := own[step]; seen {
			continue
		}
		own[step] = partsOf(reader, step)
		for call := range step.At.Context.Caller.Stack {
			below[call] |= own[step]
		}
	}
	built := builtBelow(c.Machine.Table.Steps())
	for _, step := range c.Machine.Table.Steps() {
		// The failures in a helper that was entered are one step for each kind, and those that are neither a
		// read nor an error of its own making are all called remote.
		if step.Parts = own[step]; step.Kind == trace.RemoteStep {
			step.Parts |= below[step.At] &^ ir.FailsToRead
		} else if step.Kind == trace.BuiltStep && built[step.At] == ir.FailsOnFixed {
			step.Parts = ir.FailsOnFixed
		}
		if step.Parts == 0 {
			step.Parts = partsOfKind(step.Kind)
		}
		if in := step.At.Instruction(); step.Kind == trace.BuiltStep && in.Call != nil && in.Call.Model.Effect == ir.NoEffect && failure.ParsesStatus(step.At.Context.Func, in) {
			step.Parts = ir.FailsOnFixed
		}
	}
}

// builtBelow sums up, for each site, the errors that are made at it or in the calls below it.
func builtBelow(steps []*trace.Step) map[trace.Site]ir.Failures {
	built, passesOn := map[trace.Site]ir.Failures{}, map[trace.Site]bool{}
	steps = trace.Without(steps, func(step *trace.Step) bool { return step.Kind != trace.BuiltStep })
	for _, step := range steps {
		for call := range step.At.Context.Caller.Stack {
			passesOn[call] = true
		}
	}
	for _, step := range steps {
		parts := ir.FailsToCompute
		if passesOn[step.At] {
			continue
		} else if failure.ChecksWiring(step.At.Context.Func, step.At.Block) {
			parts = ir.FailsOnFixed
		}
		for call := range step.At.Stack {
			built[call] |= parts
		}
	}
	return built
}

func partsOfKind(kind trace.StepKind) ir.Failures {
	switch kind {
	case trace.ReadStep:
		return ir.FailsToRead
	case trace.WriteStep, trace.HousekeepingStep:
		return ir.FailsToWrite
	case trace.RemoteStep:
		return ir.FailsOutside
	}
	return ir.FailsToCompute
}

func partsOf(reader failure.Reader, step *trace.Step) ir.Failures {
	in, usual := step.At.Instruction(), partsOfKind(step.Kind)

	if in.Call == nil || step.Kind != trace.LocalStep && step.Kind != trace.WriteStep {
		return usual
	}
	// As in the step's kind, what else a helper that writes can fail in is passed over.
	switch parts := reader.OfCall(step.At.Context.Func, in); {
	case step.Kind == trace.WriteStep && parts&(ir.FailsToDelete|ir.FailsToWrite|ir.FailsOutside) == ir.FailsToDelete:
		return ir.FailsToDelete
	case step.Kind == trace.LocalStep && (parts == ir.FailsOnFixed || failure.ParsesStatus(step.At.Context.Func, in)):
		return ir.FailsOnFixed
	}
	return usual
}

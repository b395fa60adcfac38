package exit

import (
	"slices"

	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
	"github.com/reconcilelint/reconcilelint/internal/engine/model"
	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
)

// findParts fills in [trace.Step.Parts].
func (c *Classifier) findParts() {
	reader := partReader{c.Machine.Code.Program, map[*ir.Func]trace.StepParts{}}
	own, below := map[*trace.Step]trace.StepParts{}, map[trace.Site]trace.StepParts{}
	for _, fail := range trace.All[trace.Fail](&c.Machine.Trace) {
		step := fail.Step
		if _, seen := own[step]; seen {
			continue
		}
		own[step] = reader.ofStep(step)
		for call := range step.At.Context.Caller.Stack {
			below[call] |= own[step]
		}
	}
	built := builtBelow(c.Machine.Table.Steps())
	for _, step := range c.Machine.Table.Steps() {
		// The failures in a helper that was entered are one step for each kind, and those that are neither a
		// read nor an error of its own making are all called remote.
		if step.Parts = own[step]; step.Kind == trace.RemoteStep {
			step.Parts |= below[step.At] &^ trace.Reads
		} else if step.Kind == trace.BuiltStep && built[step.At] == trace.UsesConsts {
			step.Parts = trace.UsesConsts
		}
		if step.Parts == 0 {
			step.Parts = partsOfKind(step.Kind)
		}
	}
}

// builtBelow sums up, for each site, the errors that are made at it or in the calls below it.
func builtBelow(steps []*trace.Step) map[trace.Site]trace.StepParts {
	built, passesOn := map[trace.Site]trace.StepParts{}, map[trace.Site]bool{}
	steps = trace.Without(steps, func(step *trace.Step) bool { return step.Kind != trace.BuiltStep })
	for _, step := range steps {
		for call := range step.At.Context.Caller.Stack {
			passesOn[call] = true
		}
	}
	for _, step := range steps {
		parts := trace.Computes
		if passesOn[step.At] {
			continue
		} else if checksWiring(step.At.Context.Func, step.At.Block) {
			parts = trace.UsesConsts
		}
		for call := range step.At.Stack {
			built[call] |= parts
		}
	}
	return built
}

func partsOfKind(kind trace.StepKind) trace.StepParts {
	switch kind {
	case trace.ReadStep:
		return trace.Reads
	case trace.WriteStep, trace.HousekeepingStep:
		return trace.Writes
	case trace.RemoteStep:
		return trace.CallsOut
	}
	return trace.Computes
}

// A partReader reads what can fail in a call that was not entered from the instructions of its callees.
type partReader struct {
	program *ir.Program
	known   map[*ir.Func]trace.StepParts
}

func (p partReader) ofStep(step *trace.Step) trace.StepParts {
	in, usual := step.At.Instruction(), partsOfKind(step.Kind)

	if in.Call == nil || step.Kind != trace.LocalStep && step.Kind != trace.WriteStep {
		return usual
	}
	// As in the step's kind, what else a helper that writes can fail in is passed over.
	switch parts := p.ofCall(step.At.Context.Func, in); {
	case step.Kind == trace.WriteStep && parts&(trace.Deletes|trace.Writes|trace.CallsOut) == trace.Deletes:
		return trace.Deletes
	case step.Kind == trace.LocalStep && parts == trace.UsesConsts:
		return parts
	}
	return usual
}

func (p partReader) ofCall(caller *ir.Func, in *ir.Instr) trace.StepParts {
	call := in.Call
	switch effect, fn := call.Model.Effect, p.program.Func(call.Name); {
	case effect == ir.Delete:
		return trace.Deletes
	case effect.Traits()&ir.WritesAPI != 0:
		return trace.Writes
	case effect.Traits()&ir.ReadsAPI != 0:
		return trace.Reads
	case call.Remote:
		return trace.CallsOut
	case effect == ir.IgnoreError, effect == ir.JoinErrors, effect == ir.FilterError:
		return 0
	case effect == ir.NewPatcher, model.AsksScheme(calleeName(caller, in)):
		return trace.UsesConsts
	case call.Name == "" || call.Method != "":
		return trace.CallsOut
	case effect == ir.NoEffect && call.Harmless && len(in.Args) > 0 && !slices.ContainsFunc(in.Args, func(v ir.Operand) bool { return !isLiteral(caller, v) }):
		return trace.UsesConsts // time.ParseDuration("90s")
	case fn != nil && fn.Blocks != nil:
		return p.ofFunc(fn)
	case fn != nil && fn.Traits&(ir.WritesAPI|ir.Remote) != 0:
		return trace.Writes
	}
	return trace.Computes
}

func (p partReader) ofFunc(fn *ir.Func) trace.StepParts {
	parts, seen := p.known[fn]
	if seen {
		return parts
	}
	p.known[fn] = 0 // for a recursive call
	for b := range fn.Blocks {
		for i := range fn.Blocks[b].Instrs {
			switch in := &fn.Blocks[b].Instrs[i]; {
			case in.Call == nil:
				if in.Sort == ir.SortError && (in.Op == ir.OpConvert || in.Op == ir.OpLoad && in.Args[0] < 0) {
					parts |= trace.Computes // an error of the project's own type, or a sentinel
				}
			case !slices.Contains(in.Call.Results, ir.SortError):
			case in.Call.Model.Effect == ir.NewError && checksWiring(fn, int32(b)):
				parts |= trace.UsesConsts
			case in.Call.Model.Effect != ir.NewError || !followsErrorTest(fn, int32(b)):
				parts |= p.ofCall(fn, in)
			}
		}
	}
	p.known[fn] = parts
	return parts
}

// followsErrorTest reports whether a block is the body of a test of an error, so that one made there is that
// error in new words.
func followsErrorTest(fn *ir.Func, block int32) bool {
	return fn.Blocks[block].Body && slices.ContainsFunc(fn.Blocks[fn.Blocks[block].Idom].Instrs, func(in ir.Instr) bool {
		return in.Op == ir.OpCompare && in.Sort == ir.SortError
	})
}

func isLiteral(fn *ir.Func, v ir.Operand) bool {
	return v < 0 && fn.Consts[-v-1].Kind != ir.ConstGlobal && fn.Consts[-v-1].Kind != ir.ConstFunc
}

// calleeName returns the function that a call names, or the variable of a package that holds it.
func calleeName(caller *ir.Func, in *ir.Instr) string {
	if in.Call.Name != "" || len(in.Args) == 0 {
		return string(in.Call.Name)
	}
	for _, block := range caller.Blocks {
		for _, load := range block.Instrs {
			if load.Op == ir.OpLoad && load.Dst == in.Args[0] && load.Args[0] < 0 {
				return caller.Consts[-load.Args[0]-1].Text
			}
		}
	}
	return ""
}

// checksWiring reports whether a block is the body of a constructor's test of what it is given. That is the
// caller's doing, so it fails on every pass or on none:
//
//	func NewScope(p Params) (*Scope, error) {
//		if p.Client == nil {
//			return nil, errors.New("a client is needed")
func checksWiring(fn *ir.Func, block int32) bool {
	b := &fn.Blocks[block]
	return b.Body && fn.Blocks[b.Idom].ChecksArgument
}

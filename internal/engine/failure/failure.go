// Package failure reads from instructions what can go wrong in a call that is not entered.
package failure

import (
	"slices"

	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
	"github.com/reconcilelint/reconcilelint/internal/engine/model"
)

// A Reader keeps what it has read of each function.
type Reader struct {
	resolve func(ir.FuncName) *ir.Func
	known   map[*ir.Func]ir.Failures
}

// NewReader returns a reader of the functions that resolve finds.
func NewReader(resolve func(ir.FuncName) *ir.Func) Reader {
	return Reader{resolve, map[*ir.Func]ir.Failures{}}
}

// OfCall returns what can fail in a call.
func (r Reader) OfCall(caller *ir.Func, in *ir.Instr) ir.Failures {
	call := in.Call
	switch effect, fn := call.Model.Effect, r.resolve(call.Name); {
	case effect == ir.Delete:
		return ir.FailsToDelete
	case effect.Traits()&ir.WritesAPI != 0:
		return ir.FailsToWrite
	case effect.Traits()&ir.ReadsAPI != 0:
		return ir.FailsToRead
	case call.Remote:
		return ir.FailsOutside
	case effect == ir.IgnoreError, effect == ir.JoinErrors, effect == ir.FilterError:
		return 0
	case effect == ir.NewPatcher, model.AsksScheme(calleeName(caller, in)):
		return ir.FailsOnFixed
	case call.Name == "" || call.Method != "":
		return ir.FailsOutside
	case effect == ir.NoEffect && call.Harmless && len(in.Args) > 0 && !slices.ContainsFunc(in.Args, func(v ir.Operand) bool { return !isLiteral(caller, v) }):
		return ir.FailsOnFixed // time.ParseDuration("90s")
	case fn != nil && fn.Blocks != nil:
		return r.OfFunc(fn)
	case fn != nil && fn.FailsOnFixed:
		return ir.FailsOnFixed
	case fn != nil && fn.Traits&(ir.WritesAPI|ir.Remote) != 0:
		return ir.FailsToWrite
	}
	return ir.FailsToCompute
}

// OfFunc returns what can fail in a function that has its body.
func (r Reader) OfFunc(fn *ir.Func) ir.Failures {
	parts, seen := r.known[fn]
	if seen {
		return parts
	}
	r.known[fn] = 0 // for a recursive call
	for b := range fn.Blocks {
		for i := range fn.Blocks[b].Instrs {
			switch in := &fn.Blocks[b].Instrs[i]; {
			case in.Call == nil:
				if in.Sort == ir.SortError && (in.Op == ir.OpConvert || in.Op == ir.OpLoad && in.Args[0] < 0) {
					parts |= ir.FailsToCompute // an error of the project's own type, or a sentinel
				}
			case !slices.Contains(in.Call.Results, ir.SortError):
			case in.Call.Model.Effect == ir.NewError && ChecksWiring(fn, int32(b)):
				parts |= ir.FailsOnFixed
			case in.Call.Model.Effect != ir.NewError || !followsErrorTest(fn, int32(b)):
				parts |= r.OfCall(fn, in)
			}
		}
	}
	r.known[fn] = parts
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
	// Definition would keep its index, and with that a body that lowering is about to drop.
	for load := range caller.Instrs {
		if load.Op == ir.OpLoad && load.Dst == in.Args[0] && load.Args[0] < 0 {
			return caller.Consts[-load.Args[0]-1].Text
		}
	}
	return ""
}

// ChecksWiring reports whether a block is the body of a constructor's test of what it is given. That is the
// caller's doing, so it fails on every pass or on none:
//
//	func NewScope(p Params) (*Scope, error) {
//		if p.Client == nil {
//			return nil, errors.New("a client is needed")
func ChecksWiring(fn *ir.Func, block int32) bool {
	b := &fn.Blocks[block]
	return b.Body && fn.Blocks[b.Idom].ChecksArgument
}

// ParsesStatus reports whether a call is given nothing but fields of a status, and constants. What a controller has
// stored seldom fails to parse:
//
//	installed, err := semver.Parse(w.Status.Version)
func ParsesStatus(caller *ir.Func, in *ir.Instr) bool {
	args := slices.DeleteFunc(slices.Clone(in.Args), func(v ir.Operand) bool { return isLiteral(caller, v) })
	return len(args) > 0 && !slices.ContainsFunc(args, func(v ir.Operand) bool { return !isInStatus(caller, v) })
}

func isInStatus(fn *ir.Func, v ir.Operand) bool {
	for def := fn.Definition(v).Instr; def != nil && (def.Op == ir.OpLoad || def.Op == ir.OpFieldAddr || def.Op == ir.OpField); def = fn.Definition(def.Args[0]).Instr {
		if def.Field != nil && def.Field.Role == ir.RoleStatus {
			return true
		}
	}
	return false
}

package createdupdated

import (
	"slices"

	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
)

// Nothing in the type of a remote call says whether it only asks, tells, keeps a value or undoes something, so
// that is read from its name.
var (
	askingVerbs = []string{
		"get", "list", "read", "fetch", "find", "lookup", "load", "describe", "query", "is", "has", "exists", "check", "verify",
		"validate", "probe", "ping", "wait", "await", "poll", "sleep", "watch", "new", "connect", "dial", "close",
	}
	keepingVerbs = []string{"add", "set", "put", "store", "insert", "update", "replace", "build", "render", "mutate", "parse", "decode", "encode"}
	tellingVerbs = []string{"log", "emit", "record", "report", "audit", "track", "observe", "expect"}
	tellingWords = []string{"event", "eventf", "metric", "metrics", "telemetry", "expectation", "expectations", "status", "condition", "conditions", "phase", "progress"}
	undoingWords = []string{"delete", "remove", "rollback", "roll", "undo", "revert", "cleanup", "clean", "teardown"}
)

func onlyAsksOrTells(name string) bool {
	words := ir.Words(name)
	return len(words) > 0 && (slices.Contains(askingVerbs, words[0]) || slices.Contains(tellingVerbs, words[0])) || ir.HasWord(name, tellingWords)
}

// works reports whether a call changes something outside the process, other than to report progress. The
// calls that lead to it from a context are taken into account.
func (c *call) works(program *ir.Program, r *trace.Reconciler, from *trace.Context) bool {
	if callee := c.callee(); callee.Model.Effect == ir.NoEffect {
		fn := program.Func(callee.Name)
		switch {
		case fn != nil && fn.Traits&ir.WritesStatus != 0:
			return false
		case fn == nil && !callee.Remote && !c.named().Instruction().Call.Remote && (callee.Method == "" || ir.HasWord(callee.Method, keepingVerbs)):
			return false // without a context, a callback computes, and a store is in memory
		}
		for at := range c.at.Stack {
			if at.Context.IsOwn() && onlyAsksOrTells(at.Callee()) || at.Instruction().Call != nil && at.Instruction().Call.Model.Effect == ir.Poll {
				return false
			} else if at.Context == from {
				break
			}
		}
		return c.step.Kind == trace.WriteStep || c.step.Kind == trace.RemoteStep
	}
	if c.writesStatus() {
		return r.Primary != "" && c.kind != "" && string(c.kind) != r.Primary
	}
	return c.callee().Model.Effect.Traits()&ir.WritesAPI != 0 && (c.kind != "" || c.does(ir.Create)) && c.kind.Short() != "Event"
}

// mayDelete reports whether a call may delete an object of a kind.
func (c *call) mayDelete(kind ir.TypeName) bool {
	if c.does(ir.Delete) {
		return c.kind == kind || c.kind == "" || kind == ""
	}
	return !c.step.Kind.InProcess() && ir.HasWord(c.named().Callee(), undoingWords)
}

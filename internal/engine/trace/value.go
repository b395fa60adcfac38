package trace

import "github.com/reconcilelint/reconcilelint/internal/engine/ir"

// Events of the values that go into a status.
type (
	// FillCondition assigns the reason, the status or the transition time of a metav1.Condition, in any list or none.
	FillCondition struct {
		event
		Field string
		Value Content
		// Literal is where that condition was declared, if that is known.
		Literal *Site
	}

	// ListCondition puts a condition that the pass has built from nothing in any list, itself or by a library's setter.
	ListCondition struct {
		event
		Type string
		// Literal is where it was declared. It is nil if the setter is given the reason, and builds the rest.
		Literal        *Site
		Reason, Status Content
		// Timed is set if its transition time may have been assigned.
		Timed bool
	}

	// AddCondition is meta.SetStatusCondition on any list that the pass has made without that condition, or has
	// removed it from. Unless the condition comes with a transition time, it is given the current one.
	AddCondition struct {
		event
		Type string
	}

	// Assign comes with each [Store], and says what is stored.
	Assign struct {
		event
		Part  *Path
		Value Content
	}

	// TestStatus finds that a field of the primary's status, as the pass began with it, equals a constant or does not.
	TestStatus struct {
		event
		Part  *Path
		With  ir.Const
		Equal bool
	}
)

// A Content is a [Value] of which more can be asked.
type Content interface {
	Value
	// Constants returns those that it is one of, or nil if it may be anything.
	Constants() []ir.Const
	// Made returns the call or the arithmetic whose result it is, or the zero site.
	Made() Site
}

// Taints returns what an argument of the instruction at a site may have been made from. Those of a parameter are
// replaced by what the calls that led there have passed.
func (at Site) Taints(arg int) ir.Taints {
	for use := range at.Uses {
		if int(use.Arg) == arg {
			return at.Resolve(use.Taints)
		}
	}
	return nil
}

// Uses yields the tainted values that the instruction at a site assigns, or passes on.
func (at Site) Uses(yield func(ir.Use) bool) {
	in := at.Instruction()
	for _, use := range at.Context.Func.Taints.Uses {
		if use.Pos == in.Pos && (use.Call && in.Call != nil || !use.Call && in.Op == ir.OpStore) && !yield(use) {
			return
		}
	}
}

// Resolve replaces the taints of parameters, of the site's function or of one around it, by those of the arguments.
func (at Site) Resolve(taints ir.Taints) ir.Taints {
	var out ir.Taints
	for _, t := range taints {
		if t.Param == 0 {
			out = out.Union(ir.Taints{t})
			continue
		}
		for in := range at.Stack {
			if in.Context.Func.Name == t.Func {
				if arg, ok := in.Context.Argument(int(t.Param) - 1); ok {
					out = out.Union(t.Given(in.Context.Caller.Taints(arg)))
				}
				break
			}
		}
	}
	return out
}

// Argument returns the position, in the instruction that made the call, of what a parameter was given. It reports
// false if a library made the call.
func (ctx *Context) Argument(param int) (int, bool) {
	if !ctx.Caller.IsValid() {
		return 0, false
	}
	in := ctx.Caller.Instruction()
	if in.Call == nil || in.Call.Name != "" && in.Call.Method == "" && in.Call.Name != ctx.Func.Name || in.Call.Model.Effect != ir.NoEffect {
		return 0, false
	}
	// A function value comes first, unless it stands for the receiver that it is bound to.
	extra := len(in.Args) - int(ctx.Func.Params)
	return param + extra, extra == 0 || extra == 1 && in.Call.Name == ""
}

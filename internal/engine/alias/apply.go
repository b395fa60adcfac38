package alias

import (
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
)

// An application puts a summary in the terms of one call.
type application struct {
	*run
	instr   ssa.CallInstruction
	summary *ir.Aliasing
	// args has nil for one that is not known.
	args []ssa.Value
}

// apply does what a summary says, and returns the result. The name is "" for a function literal.
func (r *run) apply(instr ssa.CallInstruction, s *ir.Aliasing, args []ssa.Value, name string) *value {
	a := &application{r, instr, s, args}
	if r.final {
		for _, w := range s.Writes {
			a.mutate(w, name)
		}
	}
	results := make([]*value, len(s.Results))
	for i, h := range s.Results {
		results[i] = a.held(h)
	}
	locations, values := make([][]ref, len(s.Stores)), make([]*value, len(s.Stores))
	for i, stored := range s.Stores {
		if locations[i] = a.locate(stored.To); len(locations[i]) > 0 {
			values[i] = a.held(stored.Value)
		}
	}
	for i := range s.Stores {
		r.store(locations[i], values[i])
	}
	if len(results) == 1 && instr.Common().Signature().Results().Len() == 1 {
		return results[0]
	}
	return tuple(results...)
}

func (a *application) mutate(w ir.Mutation, name string) {
	locations := slices.DeleteFunc(a.locate(w.To), func(to ref) bool { return !to.isShared() })
	if len(locations) == 0 {
		return
	}
	needs, undecided := w.Needs, false
	w.Needs = nil
	for _, need := range needs {
		switch arg := a.arg(need.Param).(type) {
		case *ssa.Const:
			if (constText(arg) == need.Const) != need.Equal {
				return
			}
		case *ssa.Parameter:
			need.Param = int32(slices.Index(a.fn.Params, arg))
			w.Needs, undecided = append(w.Needs, need), true
		default:
			undecided = undecided || need.Const != "nil"
		}
	}
	// A literal that writes to what it has captured is a part of this function, and keeps its own spot.
	if name != "" || !a.isCaptured(w.To) {
		w.At, w.Callee = a.spot(a.instr.Common().Pos(), true), name
	}
	if w.Deed.In == "" {
		w.Deed = w.At
	}
	for _, to := range locations {
		// The callee's own tests may pick out the paths on which the object is another.
		if to.doubt == ir.Sure || !undecided && (to.doubt == ir.OrOther || !w.Conditional) {
			a.write(to, w)
		}
	}
}

func (a *application) isCaptured(x ir.Ref) bool {
	return slices.ContainsFunc(a.closures, func(c *ssa.MakeClosure) bool { return slices.Contains(c.Bindings, a.arg(x.Index)) }) &&
		!slices.Contains(a.instr.Common().Args, a.arg(x.Index))
}

func (a *application) arg(i int32) ssa.Value {
	if int(i) < len(a.args) {
		return a.args[i]
	}
	return nil
}

func (a *application) root(x ir.Ref) *value {
	switch x.Root {
	case ir.RootParam:
		arg := a.arg(x.Index)
		if arg == nil {
			break
		}
		v := a.valueOf(arg)
		if x.As == "" || v == nil || len(v.parts) > 0 {
			return v
		}
		return v.mapped(func(r ref) (ref, bool) { return r.narrowed(x.As) })
	case ir.RootNew, ir.RootCopy:
		return valueOf(ref{place: a.rootAt(a.instr, x.Index, root{kind: x.Root})})
	case ir.RootCached:
		made := root{kind: x.Root, source: a.summary.Sources[x.Index], got: a.spot(a.instr.Common().Pos(), true)}
		return valueOf(ref{place: a.rootAt(a.instr, x.Index, made), as: x.As})
	}
	return unknown
}

// walk follows a ref's path. If that passes a pointer it returns locations, and otherwise a value.
func (a *application) walk(x ir.Ref) (*value, []ref) {
	v, inMemory := a.root(x), false
	var locations []ref
	for _, step := range x.Path {
		switch {
		case step == ir.StepDeref:
			if inMemory {
				v = a.heap.loadAll(locations)
			}
			if v == nil || v == unknown {
				return v, nil
			}
			locations, inMemory = pointees(v), true
		case inMemory:
			for i := range locations {
				locations[i] = locations[i].child(step)
			}
		default:
			v = v.part(step)
		}
	}
	if inMemory {
		return nil, locations
	}
	return v, nil
}

func (a *application) locate(x ir.Ref) []ref {
	_, locations := a.walk(x)
	return locations
}

func (a *application) ref(x ir.Ref) *value {
	v, locations := a.walk(x)
	if n := len(x.Path); n > 0 && x.Path[n-1] == ir.StepAddress && len(locations) > 0 {
		v = &value{refs: locations}
	} else if len(locations) > 0 {
		v = a.heap.loadAll(locations)
	}
	if v == nil && x.As != "" {
		return unknown // an object of the other sort, whose getter makes a copy
	}
	if x.Short {
		v = v.mapped(func(r ref) (ref, bool) {
			r.short = r.isShared()
			return r, true
		})
	}
	return v.doubted(x.Doubt, a.block)
}

func (a *application) held(h ir.Held) *value {
	var v *value
	for _, x := range h.Refs {
		v = union(v, a.ref(x))
	}
	for _, p := range h.Parts {
		v = v.with([]string{p.Step}, a.held(p.Held))
	}
	return v
}

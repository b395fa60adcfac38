package interp

import (
	"slices"

	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
	"github.com/reconcilelint/reconcilelint/internal/engine/sym"
	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
)

// Escape notes that the primary's status may from now on be changed or written unseen.
func (s *State) Escape(at trace.Site, how string) { s.escape(at, trace.Escape{How: how}) }

// escapeInto is [State.Escape] for a callee that is not followed.
func (c *Call) escapeInto(how string) {
	name := c.Callee.Name
	if c.Func != nil && (name == "" || c.Callee.Method != "") {
		name = c.Func.Name // other calls through the interface may be followed
	}
	c.State.escape(c.At, trace.Escape{How: how, Callee: trace.Declaration{Func: name, Indirect: !c.handsPrimary()}})
}

func (c *Call) handsPrimary() bool {
	return slices.ContainsFunc(c.Args, func(v *sym.Value) bool { return c.State.PartBehind(v) != nil })
}

func (s *State) escape(at trace.Site, event trace.Escape) {
	if at.IsValid() && at.Context.Deferred {
		at.Mark(trace.WritesStatus) // so a path that fails on its way here is not said to write nothing
	}
	s.Record(at, event)
	s.Escaped = true
}

// Leak notes that a value is put where it is not followed. The primary escapes if that is a way to its status.
func (s *State) Leak(at trace.Site, v *sym.Value, how string) {
	if s.leadsToStatus(v) {
		s.Escape(at, how)
	}
}

// leadsToStatus is [sym.Memory.Reaches], less the closures that only read what they have captured.
func (s *State) leadsToStatus(v *sym.Value) bool {
	switch v.Kind {
	case sym.KindClosure:
		return (v.Func == nil || v.Func.Traits&(touchesStatus|ir.Forwards|ir.Retains) != 0) && s.Reaches(v)
	case sym.KindBound:
		fn := s.machine.Code.Func(v.Call.Name)
		return (fn == nil || v.Call.Method != "" || fn.Traits&(touchesStatus|ir.Forwards) != 0) && s.Reaches(v)
	case sym.KindSlice, sym.KindTuple:
		return slices.ContainsFunc(v.Items, s.leadsToStatus)
	}
	return s.Reaches(v)
}

// putInMap notes a value that is put in a map. One that the function has just made is from then on known as
// a slice of what it holds, so the primary only escapes if that is read or handed on:
//
//	err := tmpl.Execute(out, map[string]any{"widget": w})
func (e evaluator) putInMap(v *sym.Value) {
	if made := e.in.Args[0]; made == 0 && e.onlyCaches(v) {
		return
	} else if made == 0 {
		e.Leak(e.at, v, "is put in a map")
	} else if e.leadsToStatus(v) {
		held := e.arg(0).Items
		e.SetRegister(made, &sym.Value{Kind: sym.KindSlice, Partial: true, Items: append(slices.Clip(held[:min(len(held), maxItems)]), v), Provenance: trace.Lost})
	}
}

// pickAny notes that an element is taken from a slice or a map, and that it is not known which.
func (e evaluator) pickAny(x *sym.Value) {

	if x.Kind == sym.KindSlice && slices.ContainsFunc(x.Items, e.mayActOnStatus) || x.Kind == sym.KindPointer && x.Node.Root.JSON && e.leadsToStatus(x) {
		e.Escape(e.at, "is in a slice or a map whose elements are not told apart")
	}
}

// mayActOnStatus is leadsToStatus for an element that the pass itself goes on to use. One that only holds
// the primary does nothing to it unless a method of its own does:
//
//	builders = append(builders, &serviceBuilder{owner: w})
func (s *State) mayActOnStatus(v *sym.Value) bool {
	typ := v.TypeName()
	return s.leadsToStatus(v) && (v.IsCode() || s.PartBehind(v) != nil || s.HoldsCallback(v) || s.machine.Code.methodTraits(typ)&touchesStatus != 0)
}

// HoldsCallback reports whether a value is, or holds, a closure that edits or writes the primary's status:
//
//	queue.Add(task{run: func() error { return r.Status().Update(ctx, w) }})
func (s *State) HoldsCallback(v *sym.Value) bool {
	if v.Kind == sym.KindPointer {
		v = s.Load(v.Node)
	}
	return s.holdsCallback(v)
}

func (s *State) holdsCallback(v *sym.Value) bool {
	switch v.Kind {
	case sym.KindClosure:
		return v.Func != nil && v.Func.Traits&touchesStatus != 0 && s.Reaches(v)
	case sym.KindBound:
		fn := s.machine.Code.Func(v.Call.Name)
		return fn != nil && fn.Traits&touchesStatus != 0 && s.Reaches(v)
	case sym.KindSlice:
		return slices.ContainsFunc(v.Items, s.holdsCallback)
	}
	return v.Kind == sym.KindStruct && slices.ContainsFunc(v.Fields, func(f sym.Field) bool { return s.holdsCallback(f.Value) })
}

// passesOn reports whether a library function may hand back an element of a slice that holds the primary:
//
//	for o := range slices.Values(objects) {
func (c *Call) passesOn(arg *sym.Value) bool {
	return c.Func == nil && arg.Kind == sym.KindSlice && slices.Contains(c.Callee.Results, ir.SortOther) &&
		slices.ContainsFunc(arg.Items, func(v *sym.Value) bool { return c.State.PartBehind(v) == c.State.Primary.Object })
}

// onlyCaches reports whether the primary is put in a field's map to be read, and not to be edited or written
// later: it has no edits to store, and it was copied for the map or no function that touches a status uses that.
//
//	r.widgets[key] = w.DeepCopy()
func (e evaluator) onlyCaches(v *sym.Value) bool {
	if e.in.Field == nil || v.Kind != sym.KindPointer || e.PartAt(v.Node) != e.Primary.Object || e.knowledge().Unsaved {
		return false
	} else if at := v.Node.CopiedAt; at != nil && at.Context == e.at.Context && at.Block == e.at.Block {
		return true
	}
	pkg := e.machine.Code.Program.Declaring(string(e.in.Field.Owner))
	return pkg != nil && !slices.ContainsFunc(pkg.Funcs, func(fn *ir.Func) bool {
		return fn.Traits&touchesStatus != 0 && fn != e.at.Context.Func && selects(e.machine.Code.Func(fn.Name), e.in.Field)
	})
}

func selects(fn *ir.Func, field *ir.Field) bool {
	return slices.ContainsFunc(fn.Blocks, func(b ir.Block) bool {
		return slices.ContainsFunc(b.Instrs, func(in ir.Instr) bool {
			return in.Field != nil && in.Field.Name == field.Name && in.Field.Owner == field.Owner
		})
	})
}

package interp

import (
	"slices"
	"strings"

	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
	"github.com/reconcilelint/reconcilelint/internal/engine/model"
	"github.com/reconcilelint/reconcilelint/internal/engine/sym"
	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
)

// Opaque makes a call whose body is not run.
func (c *Call) Opaque() []*State {
	s, callee := c.State, c.Callee
	if out, ok := c.access(); ok {
		return out
	} else if out, ok := c.runCallback(); ok {
		return out
	}
	if f, ok := s.finalizers(); ok {
		if out, ok := f.Unentered(c); ok {
			return out
		}
	}
	for _, arg := range c.Args {
		s.machine.Semantics.Kept(s, nil, arg)
	}
	if c.Func == nil && !callee.Receiver && slices.Equal(callee.Results, []ir.Sort{ir.SortError}) && model.MakesError(callee.Name) {
		return s.Return(s.BuildError(c.At, c.Args...))
	}
	c.recordHandedError()
	var traits ir.Traits
	unseen := c.Func == nil && !callee.Harmless
	if c.inert {
		traits = c.Func.Traits &^ touchesStatus
	} else if c.Func != nil {
		traits = c.Func.Traits
	} else if callee.Remote || unseen && slices.Contains(callee.Results, ir.SortError) && (callee.Method != "" || callee.Name == "") {
		traits = ir.Remote
	}
	switch {
	case (unseen || traits&touchesStatus != 0) && c.HoldsPrimary() && (!unseen || !c.seenHarmless()):
		c.escapeInto("is passed to " + c.Name() + ", " + c.whyUnseen())
		c.lend()
	case traits&ir.WritesStatus != 0 && s.Primary.Shape != nil && !c.concernsOther():
		c.escapeInto("may be written by " + c.Name() + ", " + c.whyUnseen())
	case c.Func == nil && callee.Harmless && callee.Remote && c.HoldsPrimary():
		s.Record(c.At, trace.Lend{}) // to a subresource of its own: client.UpdateApproval(ctx, name, csr)
	}
	why := sym.Flowing(c.Args...)
	for i, arg := range c.inputs() {
		if s.HoldsCallback(arg) {
			s.Escape(c.At, "is used by a callback that is passed to "+c.Name())
		} else if c.passesOn(arg) {
			s.Escape(c.At, "is in a slice that is passed to "+c.Name())
		}
		why = why.Union(c.ProvenanceOf(arg))
		if unseen || traits&ir.ReadsStatus != 0 {
			why = why.Union(c.examine(arg))
		}
		if lookup := arg.Provenance.Direct(trace.FromAbsent); lookup != nil && arg.IsZero() && callee.Untyped>>i&1 != 0 {
			s.Record(c.At, trace.AssertCondition{Lookup: lookup}) // require.NotNil(t, ready)
		}
		s.Clobber(arg, i, s.Edit(c.At))
	}
	if ir.MeansPause(c.Name()) {
		why = why.Union(trace.Provenance{{Kind: trace.FromPause, At: c.At}})
	}
	c.mark(traits)
	if gate := c.featureGate(); gate != nil && s.Except(trace.FeatureGate, c.At) {
		return s.Return(gate.WithOrigins(why))
	}
	if classOf(traits) == Local && !c.readsOnlyInputs() {
		why = why.Union(trace.Lost)
	} else if classOf(traits) != Local {
		why = why.Only(^trace.FromLost) // a reply is an input, whatever was asked
	}
	if classOf(traits) != Local && model.EditsFinalizers(c.Name()) && slices.ContainsFunc(c.Args, func(v *sym.Value) bool { return s.PartBehind(v) != nil }) {
		return c.TryUnknown(Housekeeping, why...)
	}
	if c.Func != nil && classOf(traits) == Local && c.readsOnlyFixed() && (c.cannotFail() || !slices.Contains(callee.Results, ir.SortError) || s.Except(trace.FixedInput, c.At)) {
		return c.TryUnknown(Housekeeping, why...)
	}
	if classOf(traits) == Local && c.Func != nil && slices.ContainsFunc(c.Args, func(v *sym.Value) bool { return s.PartBehind(v) != nil }) {
		s.RootAt(c.At, 0).Converted = true
	}
	return c.TryUnknown(classOf(traits), why...)
}

// readsOnlyInputs reports whether a call is given inputs and constants, and nothing that the pass has built.
// Its result is then taken for an input too: strings.HasPrefix(w.Spec.Image, "registry/").
func (c *Call) readsOnlyInputs() bool {
	isInput := func(v *sym.Value) bool { return v.IsInput() || v.IsFailure() && !v.Err.Step.Kind.InProcess() }
	return slices.ContainsFunc(c.Args, isInput) && !slices.ContainsFunc(c.inputs(), func(v *sym.Value) bool { return !isInput(v) && !v.IsConstant() })
}

func (c *Call) whyUnseen() string {
	switch {
	case c.Func != nil:
		return "which is recursive, or too large or too deep to follow"
	case c.Callee.Method != "":
		return "a method of an interface whose value is not known"
	case c.Callee.Name == "":
		return "which is not known"
	}
	return "whose source is not analyzed"
}

func (c *Call) mark(traits ir.Traits) {
	if traits&ir.Enqueues != 0 {
		c.State.Record(c.At, trace.Enqueue{})
	}
	switch {
	case traits&(ir.WritesAPI|ir.Remote|ir.Enqueues) != 0:
		c.At.Mark(trace.Works)
		c.State.Record(c.At, trace.Work{})
	case traits&ir.ReadsAPI != 0:
		c.At.Mark(trace.LooksUp)
	case traits&ir.Cosmetic != 0:
		c.At.Mark(trace.Logs)
	}
}

// featureGate gives a test of a constant the same answer throughout a pass. It returns nil for other calls.
//
//	if features.Gate.Enabled("Snapshots") {
func (c *Call) featureGate() *sym.Value {
	if !slices.Equal(c.Callee.Results, []ir.Sort{ir.SortBool}) || len(c.Args) == 0 || c.Callee.Name == "" {
		return nil
	}
	key, on := c.Args[len(c.Args)-1], c.Args[0].Node
	if global := len(c.Args) == 1 || len(c.Args) == 2 && on != nil && on.Root.Global != ""; key.Kind != sym.KindString || !global {
		return nil
	}
	return c.State.machine.gates.Child(string(c.Callee.Name) + " " + key.Text).Symbol()
}

// named returns what an argument points to, and the node that names that or the list that it started as.
func (s *State) named(arg *sym.Value) (*sym.Value, *sym.Node) {
	v := s.Deref(arg)
	if v.Kind == sym.KindList {
		return v, v.List.Base
	}
	return v, v.Base()
}

// ProvenanceOf says what the result of a call that is not followed may mean, if an argument is of the primary:
//
//	parts := strings.Split(key, "/")
//	if cmp.Diff(old.Status, w.Status) == "" {
func (c *Call) ProvenanceOf(arg *sym.Value) trace.Provenance {
	p := &c.State.Primary
	if arg.Kind == sym.KindSymbol && p.Identifies(arg) && c.takesKeyApart(arg) {
		return trace.Provenance{{Kind: trace.FromRequest}}
	}
	switch v, base := c.State.named(arg); {
	case !p.Owns(base):
	case base == p.Status, base.InStatus && v.Kind != sym.KindSymbol, v.Kind == sym.KindList && v.List.Own:
		return trace.Provenance{{Kind: trace.FromComparison, At: c.At}}
	}
	return nil
}

// examine notes that the callee may test the status of an argument that is another object, and says so of its result.
func (c *Call) examine(arg *sym.Value) trace.Provenance {
	s, m := c.State, c.State.machine
	_, base := s.named(arg)
	if base == nil {
		return nil
	}
	m.tested[trace.AnyType] = trace.With(m.tested[trace.AnyType], base.Root)
	switch {
	case s.Primary.Owns(base):
	case base.InStatus || base.Parent == nil && m.Code.Shape(base.Type) != nil:
		s.LearnExamined(base.Root)
		if s.Record(c.At, trace.Inspect{Kind: base.Root.Type}); c.Func != nil {
			return trace.Provenance{{Kind: trace.FromOtherStatus, Path: &base.Path, At: c.At}}
		}
	case !base.IsOpaque() && c.Func == nil && c.Callee.Method != "" && arg == c.Args[0]:
		s.LearnExamined(base.Root)
	}
	return nil
}

// lend notes that a call may edit the status of a primary that is among its arguments, and reports whether one is.
func (c *Call) lend() bool {
	const someField = "?"
	s := c.State
	i := slices.IndexFunc(c.Args, func(v *sym.Value) bool { return s.PartBehind(v) == s.Primary.Object })
	if i >= 0 {
		s.Record(c.At, trace.Lend{})
		s.Put(c.Args[i].Address().Status().Child(someField), sym.Unknown, s.Edit(c.At))
	}
	return i >= 0
}

// spawn starts a goroutine. What that does to the primary cannot be ordered with the rest.
func (c *Call) spawn() {
	s := c.State
	if c.Callee.Name == "" {
		c.resolveValue()
	}
	if c.Func == nil && c.Callee.Method == "" {
		c.Func = s.machine.Code.Func(c.Callee.Name)
	}
	unseen := c.Func == nil && !c.Callee.Harmless
	if (unseen || c.Func != nil && c.Func.Traits&touchesStatus != 0) && c.HoldsPrimary() && (!unseen || !c.seenHarmless()) {
		s.Escape(c.At, "is used by a goroutine, or by a call deferred in a range-over-func loop")
	}
	for i, v := range c.inputs() {
		s.Clobber(v, i, s.Edit(c.At))
	}
	if c.Func != nil {
		c.mark(c.Func.Traits)
	}
}

// isAccessor reports whether a call is to a method by which any object gives out or takes its conditions.
func (c *Call) isAccessor() bool {
	switch callee := c.Callee; {
	case c.Func != nil:
		return false
	case callee.Method == "GetConditions":
		return len(c.Args) == 1 && slices.Equal(callee.Results, []ir.Sort{ir.SortConditions})
	}
	return c.Callee.Method == "SetConditions" && len(c.Args) == 2 && len(c.Callee.Results) == 0 && c.State.PartBehind(c.Args[0]) != nil
}

// access gives such a method its usual meaning, for an object whose type is not known. A variadic setter merges.
func (c *Call) access() ([]*State, bool) {
	if !c.isAccessor() {
		return nil, false
	}
	s := c.State
	switch addr := s.ConditionsOf(c.Args[0]); {
	case addr == nil:
		return nil, false
	case len(c.Args) == 1:
		return s.Return(s.ViewAt(s.Load(addr), addr)), true
	case c.Callee.Variadic:
		s.Store(addr, s.Append(s.View(s.Load(addr)), c.Args[1], s.Edit(c.At)).Value(), c.At)
	default:
		s.Store(addr, s.View(c.Args[1]).Value(), c.At)
	}
	return s.Return(nil), true
}

// takesKeyApart reports whether a call returns parts of a key: it is one of the standard library's that cut a
// string, or a helper that computes two strings from a work queue's key alone.
func (c *Call) takesKeyApart(key *sym.Value) bool {
	if c.Func != nil {
		return key.Is(c.State.Primary.Request) && len(c.Args) == 1 && len(c.Callee.Results) > 1 && classOf(c.Func.Traits) == Local
	}
	name, ok := strings.CutPrefix(string(c.Callee.Name), "strings.")
	return ok && (strings.HasPrefix(name, "Split") || strings.HasPrefix(name, "Cut") || strings.HasPrefix(name, "Trim") && key.Is(c.State.Primary.Request))
}

package interp

import (
	"math/bits"
	"slices"

	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
	"github.com/reconcilelint/reconcilelint/internal/engine/sym"
	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
)

// A State stands for a group of paths that have reached one point.
type State struct {
	sym.Memory
	Frame
	Pass Pass
	// Last is their latest event. It is no part of the key, so what is recorded never splits paths.
	Last *trace.Event
	// Result is that of the call that has just returned, and Returned the last return that was taken.
	Result   *sym.Value
	Returned trace.Site

	// Escaped is set once the primary's status may be changed or written unseen.
	Escaped bool
	// Compared is set if a branch was on a comparison of the status that was not followed.
	Compared bool
	// Matched is set if the code may have recognized the latest error by its type or identity, and
	// MatchedLate if that was in deferred code, which then decides what the pass returns.
	Matched, MatchedLate bool
	// Terminal is set if a test has shown that error to be one that is not retried.
	Terminal bool

	machine *Machine
	// initializing is set on the paths that compute a package's variables.
	initializing bool
}

// A Pass is what the [Semantics] keep for a group of paths.
type Pass interface {
	Fork() Pass
	// Key says which may be joined. With crowded, there are too many states to be particular.
	Key(s *State, k *sym.Keyer, crowded bool) sym.Hash
	// Join covers another of the same key too.
	Join(j *sym.Joiner, other Pass)
	Knowledge() trace.Knowledge
}

// A Frame is one activation of a function. Those of callers are frozen, and shared between states.
type Frame struct {
	Caller *Frame
	// Decisions are the branches that the paths are under, innermost first.
	Decisions *Decision

	registers []register
	constants *constants
	defers    *deferred
	// wrote is an API write that every path has made since the function was entered.
	wrote *trace.Step
	// logged is an error log or Warning event outside any branch.
	logged *trace.Site
	digest *sym.Digest
	// Caught is set once errors.As has filled its target. Such paths stay apart until the function returns, as what it
	// makes of the result and of the target must agree:
	//
	//	invalid := errors.As(err, &refusal)
	//	failed := err != nil && refusal == nil
	Caught bool
}

type register struct {
	id    ir.Operand
	value *sym.Value
}

type deferred struct {
	prev *deferred
	at   trace.Site
	args []*sym.Value
}

// Fork returns a copy that goes its own way.
func (s *State) Fork() *State {
	s.Share()
	c := *s
	c.registers, c.Pass = sym.WithRoom(s.registers), s.Pass.Fork()
	return &c
}

func (s *State) knowledge() trace.Knowledge {
	known := s.Pass.Knowledge()
	known.Exempt = known.Exempt || s.Escaped
	return known
}

// Exempt reports whether nothing is claimed about the status on these paths.
func (s *State) Exempt() bool { return s.knowledge().Exempt }

// Record adds an event to the paths.
func (s *State) Record(at trace.Site, what trace.What) {
	s.Last = s.machine.Trace.Record(s.Last, trace.Event{At: at, Knowledge: s.knowledge(), What: what})
}

// Except notes that an exception is made on these paths, if anything is claimed of them. It returns true.
func (s *State) Except(e trace.Exception, at trace.Site) bool {
	return s.Exempt() || s.machine.Trace.Except(e, at)
}

// Return sets the result of the call that the state is making, and returns the state as its only outcome.
func (s *State) Return(v *sym.Value) []*State {
	s.Result = v
	return []*State{s}
}

// Register returns a register, or an argument of the function: those are the first, from 1.
func (f *Frame) Register(id ir.Operand) *sym.Value {
	for i := len(f.registers) - 1; i >= 0; i-- {
		if f.registers[i].id == id {
			return f.registers[i].value
		}
	}
	return sym.Unknown
}

// SetRegister sets a register. It ignores any other operand.
func (f *Frame) SetRegister(id ir.Operand, v *sym.Value) {
	if i := slices.IndexFunc(f.registers, func(r register) bool { return r.id == id }); i >= 0 {
		f.registers[i].value = v
	} else if id > 0 {
		f.registers = append(f.registers, register{id, v})
	}
}

func (f *Frame) unset(id ir.Operand) {
	for i := len(f.registers) - 1; i >= 0; i-- {
		if f.registers[i].id == id {
			f.registers = append(f.registers[:i], f.registers[i+1:]...)
			return
		}
	}
}

// prune drops the registers that are not read in or after a block.
func (f *Frame) prune(flow *ir.Flow, block int32) {
	f.registers = slices.DeleteFunc(f.registers, func(r register) bool { return !flow.Live(r.id, block) })
}

// release drops the registers that an instruction was the last to read.
func (f *Frame) release(at trace.Site) {
	for last := at.Context.Flow.LastReads(at.Block, at.Index); last != 0; last &= last - 1 {
		f.unset(at.Instruction().Args[bits.TrailingZeros64(last)])
	}
}

// Frames yields the frame and those of its callers.
func (f *Frame) Frames(yield func(*Frame) bool) {
	for f != nil && yield(f) {
		f = f.Caller
	}
}

func (s *State) operand(op ir.Operand) *sym.Value {
	if op >= 0 {
		return s.Register(op)
	}
	v := &s.constants.values[-op-1]
	if *v == nil {
		*v = s.machine.constant(s.constants.of[-op-1])
	}
	return *v
}

func (s *State) operands(ops []ir.Operand) []*sym.Value {
	values := make([]*sym.Value, len(ops))
	for i, op := range ops {
		values[i] = s.operand(op)
	}
	return values
}

// Edit describes a write that these paths make at a site.
func (s *State) Edit(at trace.Site) sym.Edit { return sym.Edit{At: at, Path: s} }

// Raise implements [sym.Raiser].
func (s *State) Raise(at trace.Site, c trace.Condition, status, whole trace.Provenance) []string {
	return s.machine.Semantics.Raise(s, at, c, status, whole)
}

// Store is an assignment that the program makes. Unlike Put, it counts as an edit of the primary.
func (s *State) Store(addr *sym.Node, v *sym.Value, at trace.Site) {
	if s.Touch(addr); s.BehindFetchedStatus(addr) && !s.Escaped {
		s.Escape(at, "has its status behind a pointer, so its copies cannot be told apart")
	}
	// An element is edited as part of its list.
	edited := addr
	for n := addr; n != nil; n = n.Parent {
		if n.IsCondition() {
			edited = n.Parent
		}
	}
	if edited != addr {
		s.storeThroughAlias(edited, addr, v, at)
		if addr.Name == "ObservedGeneration" && addr.Parent.IsCondition() && !s.IsOneType(addr.Parent.ConditionType()) {
			s.Record(at, trace.StampAll{})
		}
	}
	part := s.PartAt(edited)
	if part == nil {
		s.Put(addr, v, s.Edit(at))
		return
	}
	if v.Kind == sym.KindList && v.Node != nil {
		v = s.View(v).Value()
	}
	if part == s.Primary.Conditions && edited == addr && v.MayBeList() && !s.AsList(v).Own {
		own := *s.AsList(v)
		own.Own = true
		if v = own.Value(); s.IsForeign(&own) {
			v = s.Mirror(&own, own.Base, nil, at).Value()
		}
	}
	before := s.Load(edited)
	s.Put(addr, v, s.Edit(at))
	s.machine.Semantics.Stored(s, at, part, before, s.Load(edited))
}

// storeThroughAlias repeats a store into an element in the list that this one was copied from:
//
//	list := w.Status.Conditions
//	list[i].Status = metav1.ConditionTrue
func (s *State) storeThroughAlias(list, addr *sym.Node, v *sym.Value, at trace.Site) {
	if l := s.Load(list); l.Node != list && s.Aliases(l) {
		if home := s.Load(l.Node); home.Kind != sym.KindList || home.Node == nil {
			s.Store(l.Node.Mirror(list, addr), v, at)
		}
	}
}

// Package interp runs effect graphs along every path, within budgets.
//
// It is an abstract interpreter that inlines. A [State] stands for a group of paths; each function runs
// once for each chain of call sites, on all the states that reach it. Where control flow meets, states
// with equal keys are joined, which keeps their number small without inventing paths that matter.
//
// It knows which object is the primary, but not what any library does: it asks its [Semantics].
package interp

import (
	"fmt"

	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
	"github.com/reconcilelint/reconcilelint/internal/engine/sym"
	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
)

// Semantics gives a meaning to what the instructions alone do not tell.
type Semantics interface {
	// NewPass returns what a path starts with.
	NewPass() Pass

	// Call makes a call that has a model, or reports false.
	Call(c *Call) ([]*State, bool)
	// Inline says whether to enter a function that is not small. Without ok, its traits decide.
	Inline(c *Call) (inline, ok bool)
	// Enter and Step are told of a call that is entered, and of one that is not and may fail.
	Enter(s *State, at trace.Site, fn *ir.Func)
	Step(s *State, at trace.Site)
	// Return is told of a return, before its deferred calls run.
	Return(s *State, at trace.Site, results []*sym.Value)
	// Coarsen is asked to let more of a crowd of states be joined, and reports whether it did.
	Coarsen(at trace.Site, states []*State) bool

	// Stored is told of an assignment to a part of a copy of the primary.
	Stored(s *State, at trace.Site, part *sym.Node, before, after *sym.Value)
	// Kept is told of a value that is put in a field or a map, or with a nil field handed to unknown code.
	Kept(s *State, field *ir.Field, v *sym.Value)
	// Raise is [sym.Raiser.Raise].
	Raise(s *State, at trace.Site, c trace.Condition, status, whole trace.Provenance) []string

	// Equal decides a comparison of a symbol, or reports false. Otherwise Explain adds what the outcomes mean.
	Equal(s *State, t Test) (Outcomes, bool)
	Explain(o Outcomes, t Test) Outcomes
	// DeepEqual decides a comparison of structs or lists.
	DeepEqual(s *State, x, y *sym.Value, at trace.Site) Outcomes
	// Confirm is told that one of the primary's conditions has a status that is no literal.
	Confirm(s *State, at trace.Site, conditionType string, states ir.States)
}

// The limits count steps and never time, so that results do not depend on the machine.
const (
	// MaxSteps is for a run that can be repeated with less detail, and lastSteps for that repeat.
	MaxSteps  = 500_000
	lastSteps = 2_000_000
	// maxContexts bounds the chains of calls, whose number doubles with each level of a diamond.
	maxContexts = 20_000
	maxStates   = 1024
	// maxVisits is how often a loop's head is run for one kind of state. The second visit sees
	// everything that varies as unknown.
	maxVisits = 2
)

// A Limit is what stopped a run.
type Limit struct {
	At   trace.Site
	What string
}

// Within runs f, and returns the limit that stopped it, if one did.
func Within(f func()) (stopped *Limit) {
	defer func() {
		if p := recover(); p != nil {
			if stopped, _ = p.(*Limit); stopped == nil {
				panic(p)
			}
		}
	}()
	f()
	return nil
}

// Detail is how much a run may spend on telling paths apart.
type Detail struct {
	// Budget is the weight up to which a function is entered although it is not given the primary.
	// Zero is for the last try.
	Budget int32
	// MaxSteps, if set, is a lower limit than the usual one.
	MaxSteps int
	// Through holds functions that are entered whatever they weigh.
	Through map[ir.FuncName]bool
	// BySpec keeps paths apart by their tests of the spec, which only a small reconciler can afford.
	BySpec bool
	// Brief joins paths wherever that saves running a large function twice.
	Brief bool
}

// A Machine is one run from one function.
type Machine struct {
	Detail
	Semantics Semantics
	Code      *Code
	Table     *sym.Table
	Trace     trace.Trace
	// Steps counts the instructions that have been run, once for each state.
	Steps   int
	Entered map[ir.FuncName]bool
	// Cost holds the steps that were spent in each function and its callees.
	Cost map[*ir.Func]int

	contexts  map[contextKey]*trace.Context
	constants map[*ir.Func]*constants
	// inert holds the functions that have been seen to do nothing with the primary that they pass on.
	inert       map[sampleKey]bool
	globals     map[string]*sym.Node
	initialized map[*ir.Package]bool
	// gates names the answers of feature gates.
	gates *sym.Node
	// tested holds the other objects whose conditions were tested, by type; AnyType is for unknown code.
	tested map[string][]*sym.Node
	// collected is set once the primary has been put in a slice or a map.
	collected bool
}

type contextKey struct {
	caller trace.Site
	fn     *ir.Func
}

// New returns a machine, which needs Semantics before it can run.
func New(code *Code, detail Detail) *Machine {
	m := &Machine{
		Detail: detail, Code: code, Table: sym.NewTable(), Entered: map[ir.FuncName]bool{}, Cost: map[*ir.Func]int{},
		contexts: map[contextKey]*trace.Context{}, constants: map[*ir.Func]*constants{}, inert: map[sampleKey]bool{},
		globals: map[string]*sym.Node{}, initialized: map[*ir.Package]bool{}, tested: map[string][]*sym.Node{},
	}
	m.gates, m.Table.Initialize = m.Table.NewRoot(), m.initialize
	return m
}

// Start returns a state at the start of a function of whose arguments nothing is known.
func (m *Machine) Start(fn *ir.Func) *State {
	s := &State{Memory: sym.Memory{Table: m.Table}, Pass: m.Semantics.NewPass(), Last: m.Trace.Record(nil, trace.Event{}), machine: m}
	s.constants = m.constantsOf(fn)
	for i := range fn.Params + fn.FreeVars {
		root := m.Table.NewRoot()
		root.Captured = i >= fn.Params
		s.SetRegister(ir.Operand(i+1), root.Symbol())
	}
	return s
}

// Run runs the function that some states have been started for, and returns those that leave it.
func (m *Machine) Run(fn *ir.Func, states ...*State) []*State {
	return m.execute(m.Context(trace.Site{}, fn), states)
}

// Finish returns the trace, which from then on keeps no more of the machine alive than its values.
func (m *Machine) Finish() trace.Trace {
	m.Trace.Steps, m.Table.Initialize = m.Table.Steps(), nil
	finished := m.Trace
	finished.Close()
	return finished
}

// Context returns the context of a function as called from a site.
func (m *Machine) Context(caller trace.Site, fn *ir.Func) *trace.Context {
	return memo(m.contexts, contextKey{caller, fn}, func(contextKey) *trace.Context {
		if len(m.contexts) >= maxContexts && (m.Budget > 0 || len(m.contexts) >= 2*maxContexts) {
			panic(&Limit{caller, fmt.Sprintf("more than %d calls", maxContexts)})
		}
		m.Entered[fn.Name] = true
		ctx := trace.NewContext(uint32(len(m.contexts))+1, m.Code.Source, caller, fn)
		m.Trace.Contexts = append(m.Trace.Contexts, ctx)
		return ctx
	})
}

// constants holds the values of a function's constants, once they have been used.
type constants struct {
	of     []ir.Const
	values []*sym.Value
}

func (m *Machine) constantsOf(fn *ir.Func) *constants {
	return memo(m.constants, fn, func(fn *ir.Func) *constants { return &constants{fn.Consts, make([]*sym.Value, len(fn.Consts))} })
}

func (m *Machine) constant(c ir.Const) *sym.Value {
	switch c.Kind {
	case ir.ConstBool:
		return sym.Bool(c.Int != 0)
	case ir.ConstInt:
		return sym.Int(c.Int)
	case ir.ConstString:
		return sym.String(c.Text)
	case ir.ConstFunc:
		return &sym.Value{Kind: sym.KindClosure, Text: c.Text, Func: m.Code.Func(ir.FuncName(c.Text))}
	case ir.ConstGlobal:
		return memo(m.globals, c.Text, m.newGlobal).Pointer()
	}
	return sym.Zero
}

// newGlobal makes a package-level variable. Condition sets, step lists and predicates live in them.
func (m *Machine) newGlobal(name string) *sym.Node {
	n, named := m.Table.NewRoot(), m.Table.NewRoot()
	n.Global, n.Lasting, n.Initial, named.Global = name, true, named.Symbol(), name
	return n
}

// initialize runs, once, the initializers of the package that declares a variable.
func (m *Machine) initialize(variable *sym.Node) {
	pkg := m.Code.Program.Declaring(variable.Global)
	if pkg == nil || m.initialized[pkg] {
		return
	}
	m.initialized[pkg] = true
	fn := m.Code.Func(ir.FuncName(pkg.Path + ".init"))
	if fn == nil || fn.Blocks == nil {
		return
	}
	start := m.Start(fn)
	start.initializing = true
	ends := m.Run(fn, start)
	if len(ends) == 0 {
		return
	}
	for _, other := range ends[1:] {
		ends[0].join(other)
	}
	for root, v := range ends[0].Variables {
		if root.Global == "" || keepsValue(v) && !m.Code.Program.Assigns(root.Global) {
			root.Initial = v
		}
	}
}

// keepsValue reports whether a variable that nothing assigns can be taken to keep its initial value.
// Numbers and booleans are mostly flags, set through a pointer:
//
//	var workers = 4
//	flag.IntVar(&workers, "workers", workers, "")
func keepsValue(v *sym.Value) bool {
	switch v.Kind {
	case sym.KindZero, sym.KindTrue, sym.KindInt, sym.KindUnknown, sym.KindError:
		return false
	}
	return v.Kind != sym.KindSymbol || v.Type.Name != ""
}

package sym

import (
	"cmp"
	"maps"
	"slices"

	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
)

// An Error is an error that is not nil. Errors are interned.
type Error struct {
	trace.Error
	id uint32
}

// LibraryError stands for the dynamic type of an error that fmt.Errorf or the like has made.
const LibraryError ir.TypeName = "-"

// class is what keeps two paths apart however many there are.
func (e *Error) class() uint64 {
	class := Bits(true, e.Terminal, e.Signal, e.Step.Kind == trace.HousekeepingStep)
	if e.Type != "" && e.Type != LibraryError {
		class |= HashText(string(e.Type)) << 4
	}
	if e.Sentinel != "" {
		class ^= HashText(e.Sentinel) << 4
	}
	return class
}

type stepKey struct {
	at    trace.Site
	class trace.StepClass
}

// Step returns the step of a class at a site.
func (t *Table) Step(at trace.Site, name string, class trace.StepClass) *trace.Step {
	key := stepKey{at, class}
	if t.steps[key] == nil {
		t.steps[key] = &trace.Step{StepClass: class, At: at, Name: name, Error: &t.NewRoot().Path}
	}
	return t.steps[key]
}

// Steps returns all that have been made, in order.
func (t *Table) Steps() []*trace.Step {
	return slices.SortedFunc(maps.Values(t.steps), func(a, b *trace.Step) int { return cmp.Compare(a.Error.ID, b.Error.ID) })
}

// NewError returns an error as a value, with what was converted to make it, if that is known.
func (t *Table) NewError(e trace.Error, converted ...*Value) *Value {
	if t.errors[e] == nil {
		t.errors[e] = &Error{e, uint32(len(t.errors)) + 1}
	}
	return &Value{Kind: KindError, Err: t.errors[e], Items: converted}
}

// Fail returns the error of a step that has just failed.
func (m *Memory) Fail(at trace.Site, name string, class trace.StepClass) trace.Error {
	step := m.Step(at, name, class)
	m.forget(m.Node(step.Error))
	return trace.Error{Step: step}
}

// Reasons returns those for which a step may have failed.
func (m *Memory) Reasons(step *trace.Step) ir.Reasons {
	return ir.Reasons(m.mask(m.Node(step.Error), uint8(step.Reasons)))
}

// LearnReasons notes that a step failed for one of the given reasons.
func (m *Memory) LearnReasons(step *trace.Step, reasons ir.Reasons) {
	m.learn(fact{node: m.Node(step.Error), kind: within, mask: uint8(reasons)})
}

// Mingled returns an error that may also be, or wrap, one that is not known.
func (t *Table) Mingled(err *Value) *Value {
	if !err.Err.Library && !err.Err.Imported {
		return err
	}
	e := err.Err.Error
	e.Library, e.Imported = false, false
	return t.NewError(e, err.Items...).WithOrigins(err.Provenance)
}

// IsFailure reports whether v is an error, and not one that only steers the framework.
func (v *Value) IsFailure() bool { return v.Kind == KindError && !v.Err.Signal }

// FirstError returns the first failure among some values, or else an error that is a signal, or nil. It
// looks through as many levels of slices, pointers and structs as given.
func (m *Memory) FirstError(values []*Value, levels int) *Value {
	var signal *Value
	for _, v := range values {
		var found *Value
		switch {
		case v.Kind == KindError:
			found = v
		case levels == 0:
		case v.Kind == KindSlice:
			found = m.FirstError(v.Items, levels-1)
		case v.Kind == KindPointer:
			found = m.FirstError([]*Value{m.Load(v.Node)}, levels-1)
		case v.Kind == KindStruct:
			for _, f := range v.Fields {
				if f.Value.Kind == KindError {
					found = f.Value
				}
			}
		}
		if found != nil && found.IsFailure() {
			return found
		}
		signal = cmp.Or(found, signal)
	}
	return signal
}

package generation

import (
	"cmp"
	"slices"

	"golang.org/x/tools/go/analysis"

	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
	"github.com/reconcilelint/reconcilelint/internal/engine/model"
	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
)

// A Literal is a condition that is written without an ObservedGeneration, although it has the field.
type Literal struct {
	At   trace.Place
	Type string
}

// Stamps says which of the conditions that a reconciler writes carry the generation.
type Stamps struct {
	// Carried is one that does, if there is one, and Missing holds those that do not.
	Carried trace.Place
	Missing []Literal

	r *trace.Reconciler
	// inLoop is set if a loop gives every condition the generation.
	inLoop bool
	// added holds the fixes that [Stamps.Add] has made.
	added map[trace.Place][]analysis.SuggestedFix
	// typesAt and unseen are filled when a fix first needs them.
	typesAt map[*ir.Instr][]string
	unseen  map[string]bool
}

// StampsOf reads the condition literals of a reconciler.
func StampsOf(r *trace.Reconciler) *Stamps {
	s := &Stamps{r: r, inLoop: trace.Has[trace.StampAll](&r.Trace)}
	if r.Shape == nil || s.inLoop || !r.WritesStatus {
		return s
	}
	var written []trace.Condition
	stamped := map[trace.Site]trace.Truth{}
	for _, c := range literals(r) {
		_, seen := stamped[*c.Literal]
		if !seen {
			written = append(written, c)
		}
		if !seen || c.Stamped != trace.No { // a setter stamps what it has just put in the list
			stamped[*c.Literal] = c.Stamped
		}
	}
	for _, c := range written {
		switch at := c.Literal.PlaceAbout(c.Type); {
		case !at.IsValid():
		case stamped[*c.Literal] == trace.No:
			s.Missing = trace.With(s.Missing, Literal{at, c.Type})
		case stamped[*c.Literal] == trace.Yes:
			s.Carried = cmp.Or(s.Carried, at)
		}
	}
	return s
}

// literals returns the conditions with a field for the generation that a reconciler writes, in the status's own
// list or in that of a parent or a listener.
func literals(r *trace.Reconciler) []trace.Condition {
	var all []trace.Condition
	for e, set := range trace.All[trace.SetCondition](&r.Trace) {
		if c := set.After; r.Shape.ConditionGeneration && c.Literal != nil && c.Set != ir.Absent && !set.Carried && !e.Exempt {
			all = append(all, c)
		}
	}
	for e, set := range trace.All[trace.SetNestedCondition](&r.Trace) {
		if !e.Exempt && set.After.Literal.Instruction().Type.Name == model.Condition {
			all = append(all, set.After)
		}
	}
	return all
}

// StoredWithout reports whether an exit stores a condition that it has set, and that carries no generation.
func (s *Stamps) StoredWithout(e *trace.Exit) bool {
	return e.Judged() && !s.inLoop && slices.ContainsFunc(e.Conditions, func(c trace.Condition) bool {
		return c.Set&ir.Present != 0 && c.Edited != nil && (c.Stamped == trace.No || !s.r.Shape.ConditionGeneration)
	})
}

// IsNeverSet reports whether the status type itself declares observedGeneration, and nothing in the package or
// its imports assigns it.
func IsNeverSet(program *ir.Program, r *trace.Reconciler) bool {
	shape := r.Shape
	if shape == nil || shape.Generation == nil || shape.GenerationInherited || r.Escaped {
		return false
	}
	for _, store := range trace.All[trace.Store](&r.Trace) {
		if store.Part == r.GenerationPath {
			return false
		}
	}
	for pkg := range program.Packages {
		if slices.ContainsFunc(pkg.SetsGeneration, func(owner ir.TypeName) bool {
			return shape.HandledAs(owner) || slices.Contains(shape.Generation, owner.Short())
		}) {
			return false
		}
	}
	return true
}

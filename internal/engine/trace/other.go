package trace

import "github.com/reconcilelint/reconcilelint/internal/engine/ir"

// Events of objects other than the primary.
type (
	// Fetch reads an object other than the primary.
	Fetch struct {
		event
		Object *Path
		Name   Name
		// Aliases are the objects of the same kind and name whose spec some path has changed.
		Aliases []*Path
	}

	// Write sends an object other than the primary.
	Write struct {
		event
		Step *Step
		// Changed names the object, as sent and as replied, if its spec may have changed.
		Changed []*Path
		// Kind and Name are those of such an object. Kind is empty if it is not known, as for a manifest.
		Kind ir.TypeName
		Name Name
	}

	// Unwritten finds that a CreateOrUpdate had nothing to write:
	//
	//	if op == controllerutil.OperationResultNone {
	Unwritten struct {
		event
		Step *Step
	}

	// Inspect asks which spec the status of another object describes, or hands that status to code that is
	// not followed:
	//
	//	if child.Status.ObservedGeneration < child.Generation {
	Inspect struct {
		event
		Kind   ir.TypeName // empty if not known
		Object *Path       // nil if it may be any of that kind
	}

	// Derive makes a condition True because another object looks ready. It may be in any list.
	Derive struct {
		event
		Type string
		// Field is set, in place of Type, if it is a flag or a phase of the primary's that is made to say "ready".
		// With neither, "ready" is what the function of the run returns.
		Field *Path
		// From is the read of a count, a flag or a phase in that object's status, or of its conditions.
		From *Origin
		Kind ir.TypeName
		// States are those that the condition may be in. If From names none, they hold of each condition.
		States ir.States
		// Alone is set if nothing else in that object's status had to be tested to get here.
		Alone bool
	}
)

// A Name is what is known of the name of another object. The zero Name may be any.
type Name struct {
	Source NameSource
	// Symbol tells one input from another.
	Symbol *Path
	// Text is a constant, or a pattern with a [Wildcard] for each part that is none.
	Text string
}

// Wildcard stands for any text in a pattern. No name of an object can hold it.
const Wildcard = "%"

// A NameSource is where a name comes from.
type NameSource uint8

// The sources.
const (
	UnknownName  NameSource = iota
	ConstantName            // Text
	PrimaryName             // it is the primary's own
	InputName               // Symbol, or the field Text of an element of a list: a reference in a spec, say
	BuiltName               // Text: w.Name + "-web"
)

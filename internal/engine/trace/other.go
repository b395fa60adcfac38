package trace

import "github.com/reconcilelint/reconcilelint/internal/engine/ir"

// Events of objects other than the primary.
type (
	// Fetch reads an object other than the primary.
	Fetch struct {
		event
		Object *Path
		// Aliases are the objects of the same kind and name whose spec some path has changed.
		Aliases []*Path
	}

	// Write sends an object other than the primary.
	Write struct {
		event
		Step *Step
		// Changed names the object, as sent and as replied, if its spec may have changed.
		Changed []*Path
	}

	// Unwritten finds that a CreateOrUpdate had nothing to write:
	//
	//	if op == controllerutil.OperationResultNone {
	Unwritten struct {
		event
		Step *Step
	}

	// Inspect compares the generation or an observed generation of another object, or hands its status
	// to code that is not followed.
	Inspect struct {
		event
		Kind ir.TypeName // empty if not known
	}

	// Derive makes a condition True because another object looks ready. It may be in any list.
	Derive struct {
		event
		Type string
		// From is the read of a count or a flag in that object's status, or of a condition.
		From *Origin
		// States are those that such a condition was found in.
		States ir.States
	}
)

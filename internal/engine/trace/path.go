package trace

import "github.com/reconcilelint/reconcilelint/internal/engine/ir"

// A Path is an object or a variable, its root, with a chain of Go fields below it. Within one trace
// paths are equal only if they are the same pointer.
type Path struct {
	ID           uint32
	Parent, Root *Path
	// Name is a field, or an element as [ElementName] spells it.
	Name string
	// Type is that of a root, if known.
	Type ir.TypeName
	// OneOf holds the objects that a root stands for any of, after a join.
	OneOf []*Path
}

// The names of what is no field.
const (
	Length     = "#" // of a slice or an array
	AnyElement = "*" // of a slice
)

// ElementName names the element of a list of conditions that has a type.
func ElementName(conditionType string) string { return "[" + conditionType + "]" }

// IsCondition reports whether the path ends in an element of a list of conditions.
func (p *Path) IsCondition() bool { return p.Name != "" && p.Name[0] == '[' }

// ConditionType returns the type of that element, or "".
func (p *Path) ConditionType() string {
	if !p.IsCondition() {
		return ""
	}
	return p.Name[1 : len(p.Name)-1]
}

// Under reports whether p is ancestor or lies below it.
func (p *Path) Under(ancestor *Path) bool {
	for ; p != nil; p = p.Parent {
		if p == ancestor {
			return true
		}
	}
	return false
}

// String returns the path below the root, as in Go.
func (p *Path) String() string {
	switch {
	case p.Parent == nil:
		return ""
	case p.Parent.Parent == nil:
		return p.Name
	case p.IsCondition():
		return p.Parent.String() + p.Name
	}
	return p.Parent.String() + "." + p.Name
}

// Describe names a part of a status for a message: "Status.Phase", or "condition Ready".
func (p *Path) Describe() string {
	if p.IsCondition() {
		return "condition " + p.ConditionType()
	}
	for p.Name == AnyElement || p.Name == Length {
		p = p.Parent
	}
	return p.String()
}

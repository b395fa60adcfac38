package trace

import "strings"

// Changes is a set of the ways in which an update can change an object. Each stands for an update that changes
// nothing else but the resourceVersion, of an object that is not being deleted.
type Changes uint8

// The changes.
const (
	// GenerationChange is an edit of the spec that raises the generation.
	GenerationChange Changes = 1 << iota
	// ContentChange is an edit of the spec or the data in a kind that has no generation.
	ContentChange
	StatusChange
	LabelChange
	AnnotationChange
	FinalizerChange
	OwnerChange

	MetadataChanges = LabelChange | AnnotationChange | FinalizerChange | OwnerChange
	AllChanges      = GenerationChange | ContentChange | StatusChange | MetadataChanges
)

// Each yields the changes in the set, one at a time.
func (c Changes) Each(yield func(Changes) bool) {
	for ; c != 0 && yield(c&-c); c &= c - 1 {
	}
}

var changeNames = map[Changes]string{
	GenerationChange: "generation", ContentChange: "content", StatusChange: "status", LabelChange: "labels",
	AnnotationChange: "annotations", FinalizerChange: "finalizers", OwnerChange: "owners",
}

// Names returns what the changes are to. The names are published in JSON.
func (c Changes) Names() []string {
	var names []string
	for change := range c.Each {
		names = append(names, changeNames[change])
	}
	return names
}

func (c Changes) String() string { return strings.Join(c.Names(), ", ") }

// A Filter says what some predicates and handlers do with updates. Of a change in neither set, some pass and
// some do not, or it is not known. The zero Filter knows nothing.
type Filter struct {
	Passes, Drops Changes
	// Selects is set if it also picks objects, by their labels say. Passes then holds of those that it picks.
	Selects bool
}

// PassAll is what no predicate at all does.
var PassAll = Filter{Passes: AllChanges}

// Only returns the filter that passes some changes and drops the rest.
func Only(c Changes) Filter { return Filter{Passes: c, Drops: AllChanges &^ c} }

// And returns the filter that passes what both do.
func (f Filter) And(g Filter) Filter {
	return Filter{Passes: f.Passes & g.Passes, Drops: f.Drops | g.Drops, Selects: f.Selects || g.Selects}
}

// Or returns the filter that passes what either does. One that picks objects says nothing of those that only
// the other passes.
func (f Filter) Or(g Filter) Filter {
	out := Filter{Passes: f.Passes & g.Passes, Drops: f.Drops & g.Drops, Selects: f.Selects && g.Selects}
	for _, side := range []Filter{f, g} {
		if !side.Selects {
			out.Passes |= side.Passes
		}
	}
	return out
}

// Not returns the filter that passes what this one does not.
func (f Filter) Not() Filter {
	switch {
	case !f.Selects:
		return Filter{Passes: f.Drops, Drops: f.Passes}
	case f.Passes == AllChanges:
		return f // it picks the other objects
	}
	return Filter{Passes: f.Drops}
}

// Passing says whether the filter lets through an update that makes some changes: Yes if it passes any of them,
// and No if it drops them all.
func (f Filter) Passing(c Changes) Truth {
	switch {
	case f.Passes&c != 0:
		return Yes
	case f.Drops&c == c:
		return No
	}
	return Maybe
}

// EditObject is an event that assigns the spec, the labels or the annotations of a copy of the primary.
type EditObject struct {
	event
	Change Changes
	// Key is the label or annotation, if one is assigned and its name is a constant.
	Key string
}

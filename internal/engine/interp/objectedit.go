package interp

import (
	"github.com/reconcilelint/reconcilelint/internal/engine/sym"
	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
)

// NoteEdit records an assignment to an address, if that is in the spec, the labels or the annotations of a copy of
// the primary. The key is that of an entry in one of those maps, or unknown.
func (s *State) NoteEdit(addr *sym.Node, key *sym.Value, at trace.Site) {
	for n := addr; n.Parent != nil && s.Primary.Shape != nil; n = n.Parent {
		object, change := n.Parent, trace.GenerationChange
		switch inMeta := n.Parent.Name == "ObjectMeta"; {
		case inMeta && n.Name == "Labels":
			object, change = object.Parent, trace.LabelChange
		case inMeta && n.Name == "Annotations":
			object, change = object.Parent, trace.AnnotationChange
		case n.Name != "Spec":
			continue
		}
		if s.Load(object).Base() == s.Primary.Object {
			s.Record(at, trace.EditObject{Change: change, Key: key.Text})
			return
		}
	}
}

// storedKey returns the key of the map entry that a store stands for, or unknown.
func (e evaluator) storedKey() *sym.Value {
	if len(e.in.Args) > 2 {
		return e.arg(2)
	}
	return sym.Unknown
}

// steadyEntry looks up a constant key in a table whose entries are not known. Each lookup finds the same.
func (e evaluator) steadyEntry(table, key *sym.Value) *sym.Value {
	v := table.Field(tableKey(key))
	if e.in.CommaOK {
		return sym.Tuple(v, v.Field("present"))
	}
	return v
}

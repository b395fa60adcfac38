package interp

import (
	"slices"

	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
	"github.com/reconcilelint/reconcilelint/internal/engine/model"
	"github.com/reconcilelint/reconcilelint/internal/engine/sym"
	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
)

// A map from strings to any is followed as a struct, for its constant keys. That is how patches are written
// out, and how an unstructured object holds its status.

func (e evaluator) makeJSON() *sym.Value {
	m := e.Allocate(e.at, 0, ir.Type{}, sym.Zero)
	m.Node.JSON, m.Node.Table = e.in.Sort == ir.SortJSON, e.in.Sort == ir.SortTable
	m.Node.Private = m.Node.Table && !e.initializing
	return m
}

// isContent reports whether an address is that of the map in an unstructured primary. The object stands for it.
func (s *State) isContent(addr *sym.Node) bool {
	return addr.Field != nil && model.IsUnstructured(addr.Field.Owner) && s.Load(addr.Parent).Base() == s.Primary.Object
}

func (e evaluator) setKey(m, key, v *sym.Value) {
	e.collect(v)
	ofPrimary := e.PartBehind(m) != nil
	switch {
	case m.Kind == sym.KindPointer && m.Node.Table:
		e.setEntry(m.Node, e.Resolve(key), v)
	case m.IsHandle(sym.Content):
		e.Clobber(m, 0, e.Edit(e.at))
	case !ofPrimary && (m.Kind != sym.KindPointer || !m.Node.JSON):
		e.Leak(e.at, v, "is put in a map")
	case key.Kind != sym.KindString && ofPrimary:
		e.Escape(e.at, "is given a field whose name is not a constant")
	case key.Kind != sym.KindString:
		e.Put(m.Node.Child(trace.AnyElement), v, e.Edit(e.at))
	case ofPrimary:
		e.SetField(m.Address(), []string{model.FieldName(key.Text)}, v, e.at)
	default:
		e.Put(m.Node.Child(model.FieldName(key.Text)), v, e.Edit(e.at))
	}
}

// SetField assigns a field of the unstructured object at an address. A map is copied, so a later edit of that
// goes unseen.
func (s *State) SetField(object *sym.Node, path []string, v *sym.Value, at trace.Site) {
	s.Store(object.Descend(path...), s.Plain(v, path[len(path)-1], at), at)
}

// lookUpKey reads a key of such a map. It returns nil if nothing is known of what that holds.
func (e evaluator) lookUpKey(m, key *sym.Value) *sym.Value {
	var v *sym.Value
	switch {
	case m.Kind == sym.KindPointer && m.Node.Table && key.IsConstant() && e.Load(m.Node).Kind == sym.KindSymbol:
		return e.steadyEntry(e.Load(m.Node), key)
	case m.Kind == sym.KindPointer && m.Node.Table && key.IsConstant():
		return e.entry(m.Node, key)
	case e.in.Sort != ir.SortJSON:
	case m.IsHandle(sym.Content) && (key.Kind != sym.KindString || key.Text == "status"):
		e.Clobber(m, 0, e.Edit(e.at)) // it may be edited through what is read
	case e.PartBehind(m) != nil:
		if key.Kind != sym.KindString || key.Text == "status" {
			e.Escape(e.at, "has its status read as a map")
		}
		v = e.computed()
	case m.Kind == sym.KindPointer && m.Node.JSON && key.Kind == sym.KindString:
		if v = e.Load(m.Node).Assigned(model.FieldName(key.Text)); v == nil && e.Load(m.Node).Assigned(trace.AnyElement) == nil {
			v = e.computed().Lost()
		}
	}
	if v != nil && e.in.CommaOK {
		return sym.Tuple(v, e.Fresh(e.at, 1).WithOrigins(v.Provenance))
	}
	return v
}

// maxNesting bounds the depth of what is encoded, which may hold itself.
const maxNesting = 6

// Plain returns a value as it encodes, given the name of its field: without pointers, and with its conditions
// as a list. A map with a key that is not known is unknown.
func (s *State) Plain(v *sym.Value, name string, at trace.Site) *sym.Value {
	return s.plain(v, name, at, maxNesting)
}

func (s *State) plain(v *sym.Value, name string, at trace.Site, depth int) *sym.Value {
	if v.Kind == sym.KindPointer {
		v = s.Load(v.Node)
	}
	switch {
	case depth == 0 || v.Assigned(trace.AnyElement) != nil:
		return sym.Unknown
	case v.Kind == sym.KindList:
		return s.View(v).Value()
	case v.Kind == sym.KindSlice:
		v = v.Clone()
		v.Items = slices.Clone(v.Items)
		for i, item := range v.Items {
			v.Items[i] = s.plain(item, "", at, depth-1)
		}
		if name == "Conditions" {
			return s.Append(&sym.List{}, v, s.Edit(at)).Value()
		}
	case v.Kind == sym.KindStruct && v.Node == nil:
		for _, f := range v.Fields {
			v = s.With(v, f.Name, s.plain(f.Value, f.Name, at, depth-1))
		}
	}
	return v
}

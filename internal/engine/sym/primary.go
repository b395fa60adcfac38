package sym

import (
	"slices"

	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
	"github.com/reconcilelint/reconcilelint/internal/engine/model"
	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
)

// Primary names the object being reconciled and its parts, as they were when the pass began. Those
// parts are nil until its type is known.
type Primary struct {
	Object *Node
	// Request and Receiver are the reconciler's arguments, if it has them.
	Request, Receiver *Node
	Shape             *ir.Shape

	Status, Conditions         *Node
	Name, Generation, Deletion *Node
	// Observed is status.observedGeneration, or the field that does its job, if there is one.
	Observed *Node

	// Ready is the type of the ready condition, and ReadyElement that condition. ReadyField is the
	// boolean or the phase that stands in for one.
	Ready                    string
	ReadyElement, ReadyField *Node
}

// Owns reports whether a node is the primary or a part of it. The node may be nil.
func (p *Primary) Owns(n *Node) bool { return n != nil && n.Root == p.Object }

// IsType reports whether a type is the primary's, or its apply configuration.
func (p *Primary) IsType(typ ir.TypeName) bool {
	return typ != "" && typ == p.Shape.Name || typ.Short() == p.Shape.Name.Short()+model.ApplyConfiguration
}

// Encloses reports whether a part is the status, or a struct in it with the conditions or observedGeneration.
func (p *Primary) Encloses(part *Node) bool {
	return part == p.Status || part != p.Conditions && p.Conditions.Under(part) && p.Shape.Conditions != nil ||
		part != p.Observed && p.Observed.Under(part)
}

// Tracks reports whether a part of the primary is, or holds, something that exits are judged by.
func (p *Primary) Tracks(part *Node) bool {
	return p.Owns(part) && (part == p.Object || p.Encloses(part) || part.Under(p.Conditions) || part == p.Observed || part == p.ReadyField)
}

// Identifies reports whether a value is the key or name of the object being reconciled.
func (p *Primary) Identifies(v *Value) bool {
	switch {
	case v.Provenance.Kinds()&trace.FromRequest != 0:
		return true
	case v.Kind == KindSymbol && v.Node.Root == p.Request:
		return v.Node.Name != "Namespace"
	case v.Kind == KindSymbol:
		return v.Node == p.Name || p.Owns(v.Node) && v.Node.Name == "UID"
	}
	return v.Kind == KindStruct && (v.Assigned("Name") != nil || v.Node != nil) && p.Identifies(v.Field("Name"))
}

// NamesPeer reports whether a name is another object's: it comes out of a list, or the primary refers to it.
//
//	for _, other := range list.Items {
//		r.Get(ctx, client.ObjectKey{Name: other.Name}, w)
func (t *Table) NamesPeer(name *Value) bool {
	for range 4 { // a re-fetch in a loop is named by itself
		if name == nil || name.Kind != KindSymbol {
			break
		}
		if n := name.Node; n.Root.Listed || n.Under(t.somePeer) || t.Primary.Owns(n) && n != t.Primary.Name {
			return true
		}
		name = name.Node.Root.Key
	}
	return false
}

// Part returns a part of a version of the primary's status.
func (t *Table) Part(status *Value, part *Node) *Value {
	var buf [8]*Node
	for _, step := range part.Steps(t.Primary.Status, buf[:0]) {
		status = t.step(status, step)
	}
	return status
}

// SameAt reports whether two versions of the primary's status certainly have the same value at a part.
func (t *Table) SameAt(a, b *Value, part *Node) bool {
	if !part.IsCondition() {
		return t.Same(t.Part(a, part), t.Part(b, part))
	}
	x, y := t.AsList(t.Part(a, part.Parent)), t.AsList(t.Part(b, part.Parent))
	return !x.Open && !y.Open && x.Base == y.Base && SameCondition(x.Get(part.ConditionType()), y.Get(part.ConditionType()))
}

// PartAt returns the part of the primary that an address holds a copy of, if that is the whole object,
// its status or something in its status. Otherwise it returns nil.
func (m *Memory) PartAt(addr *Node) *Node {
	p := &m.Primary
	if p.Shape == nil {
		return nil
	}
	var buf [8]*Node
	path := addr.Steps(addr.Root, buf[:0])
	v := m.Content(addr.Root)
	for i := 0; ; i++ {
		// A variable that holds one field's value is no copy of the status.
		base := v.Base()
		if base == p.Object || base == p.Status && (i < len(path) || v.Kind == KindStruct) || p.Owns(base) && base.InStatus && i == 0 && addr.Root.Lasting {
			for _, step := range path[i:] {
				base = base.child(step.Name, step.Field)
			}
			if base == p.Object || base.InStatus {
				return base
			}
			return nil
		}
		if i == len(path) || v.Kind != KindStruct {
			return nil
		}
		v = m.step(v, path[i])
	}
}

// PartBehind is PartAt for what a value points to.
func (m *Memory) PartBehind(v *Value) *Node {
	switch addr := v.Target(); {
	case v.Kind == KindPointer:
		return m.PartAt(addr)
	case addr != nil && m.Content(addr).Base() == m.Primary.Object:
		return m.Primary.Object // it was fetched into what a constructor returned
	}
	return nil
}

// Reaches reports whether a value leads to a pointer through which the primary's observedGeneration or
// conditions can be changed, or to a closure that holds one.
func (m *Memory) Reaches(v *Value) bool {
	m.visit++
	return m.reaches(v, 0)
}

// maxPointers bounds the search in a struct that points into itself.
const maxPointers = 8

func (m *Memory) reaches(v *Value, pointers int) bool {
	switch n, p := v.Node, &m.Primary; v.Kind {
	case KindPointer:
		if part := m.PartAt(n); part != nil {
			return p.Tracks(part)
		}
		target := m.Load(n)
		switch {
		case target.Base() == p.Status && p.Status != nil:
			return true
		case n.Parent == nil && n.visit == m.visit, n.Parent != nil && pointers > maxPointers:
			return false
		}
		n.visit = m.visit
		return m.reaches(target, pointers+1)
	case KindSymbol:
		if n.target != nil && n.target.visit != m.visit {
			n.target.visit = m.visit
			i, ok := m.findCell(n.target)
			return ok && (m.heap[i].value.Base() == p.Object || m.reaches(m.heap[i].value, pointers))
		}
	case KindStruct:
		// Below a pointer, a field that holds the primary by value is a way to it too.
		return slices.ContainsFunc(v.Fields, func(f Field) bool { return pointers > 0 && f.Value.Base() == p.Object || m.reaches(f.Value, pointers) })
	case KindSlice, KindTuple, KindClosure, KindBound, KindHandle:
		return !v.IsHandle(MergeFrom, Encoded, EncodedStatus, Fields, Diff) && slices.ContainsFunc(v.Items, func(item *Value) bool { return m.reaches(item, pointers) })
	}
	return false
}

// ReadyFieldState returns what a value says in the boolean or phase that stands in for a ready condition.
func (m *Memory) ReadyFieldState(v *Value) trace.ReadyState {
	if v.Is(m.Primary.ReadyField) {
		for _, f := range m.about(v.Node) {
			if f.kind == equals && !slices.ContainsFunc(f.value.Constants(), (*Value).MeansReady) || f.kind == differs && f.value.MeansReady() {
				return trace.ReadyNotTrue
			}
		}
		return trace.ReadyInherited
	}
	switch constants := m.Resolve(v).Constants(); {
	case constants != nil && !slices.ContainsFunc(constants, (*Value).MeansReady):
		return trace.ReadyLowered
	case len(constants) == 1:
		return trace.ReadyRaised
	}
	return trace.ReadyComputed
}

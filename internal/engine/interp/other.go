package interp

import (
	"slices"

	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
	"github.com/reconcilelint/reconcilelint/internal/engine/model"
	"github.com/reconcilelint/reconcilelint/internal/engine/sym"
	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
)

// KindOf returns the type of the object that a node is a part of, or "". That of an element of a slice only
// shows when one of its fields is selected.
func KindOf(n *sym.Node) ir.TypeName {
	for n.Root.Type == "" && n.Parent != nil {
		if n.Parent == n.Root && n.Field != nil && !n.IsOpaque() {
			return n.Field.Owner
		}
		n = n.Parent
	}
	return n.Root.Type
}

// NoteInspection records a comparison, if it asks which spec the status of another object describes.
func (s *State) NoteInspection(test *sym.Value) {
	for test.Kind == sym.KindNot {
		test = test.Items[0]
	}
	if test.Kind != sym.KindTest {
		return
	}
	for i, v := range test.Items {
		if v.Kind == sym.KindSymbol && !s.Primary.Owns(v.Node) && !test.Literal && s.inspects(v.Node, test.Items[1-i]) {
			s.Record(*test.At, trace.Inspect{Kind: KindOf(v.Node), Object: v.Node.Path.Root})
		}
		for _, o := range v.Provenance {
			// child.Generation-child.Status.ObservedGeneration > 0
			if o.Kind == trace.FromOtherStatus && o.Path.Name == "ObservedGeneration" && !o.Indirect && !v.IsConstant() && !v.Is(s.Node(o.Path)) {
				s.Record(*test.At, trace.Inspect{Kind: KindOf(s.Node(o.Path)), Object: o.Path.Root})
			}
		}
	}
}

// inspects reports whether comparing a field of another object with a value can tell its versions apart.
// The generations of two objects have nothing to do with each other:
//
//	child.Status.ObservedGeneration >= child.Generation // can
//	child.Status.Version == w.Spec.Version              // can
//	child.Status.ObservedGeneration >= w.Generation     // cannot
func (s *State) inspects(field *sym.Node, with *sym.Value) bool {
	isGeneration := func(n *sym.Node) bool { return n.Name == "ObservedGeneration" || n.Name == "Generation" }
	other := with.Node
	switch {
	case field.Name == "ResourceVersion":
		return true
	case !isGeneration(field):
		// A workload's revisions are as old as its counts.
		return field.InStatus && (with.Kind != sym.KindSymbol || other.Root != field.Root || !other.InStatus) && model.NamesSpec(field.Name)
	case with.Kind != sym.KindSymbol || !isGeneration(other):
		return true
	case s.Primary.Owns(other):
		return other != s.Primary.Generation && other != s.Primary.Observed
	}
	mine, theirs := KindOf(field), KindOf(other)
	return mine == theirs || mine == "" || theirs == ""
}

// Refusals returns what other objects' statuses said on the paths that were turned away from a site. A path that
// gets there may have left no trace of the test that it passed, as the branch is closed or the flag untouched:
//
//	for _, child := range children {
//		if child.Status.ReadyReplicas == 0 { return }
//	}
//	if err := checkReady(child); err != nil { return }
//
// Those turned away from where a condition was declared, if that is known, or its status chosen, count too.
func (s *State) Refusals(at trace.Site, declared *trace.Site, status trace.Provenance) []trace.Provenance {
	all := refusals{table: s.Table}
	for d := range s.AllDecisions {
		if !d.Weak {
			all.add(d.Branch, 1-d.Edge)
		}
	}
	if all.before(at); declared != nil {
		all.before(*declared)
	}
	for _, o := range status.Only(trace.FromChoice) {
		all.add(o.At.Context.Blocks[o.At.Block].Branch, 1-int(o.Edge))
		all.before(o.At)
	}
	return all.why
}

type refusals struct {
	table *sym.Table
	edges []*trace.Edge
	why   []trace.Provenance
}

// before adds the edges from which a site is out of reach, although it is not from their branch.
func (r *refusals) before(at trace.Site) {
	for call := range at.Stack {
		ctx := call.Context
		for i := range call.Block {
			b := ctx.Blocks[i].Branch
			if b == nil {
				continue
			}
			if first, second := ctx.Flow.Reaches(b.Target(0), call.Block), ctx.Flow.Reaches(b.Target(1), call.Block); first != second {
				r.add(b, int(sym.Bit(first)))
			}
		}
	}
}

// add adds what an edge says. One that is taken for an error or a complaint that the code has made says what led to that:
//
//	if child.Status.ReadyReplicas == 0 {
//		return errors.New("not ready")
func (r *refusals) add(b *trace.Branch, edge int) {
	e := &b.Edges[edge]
	if e.Provenance.Kinds()&(trace.FromOtherStatus|trace.FromFailure|trace.FromChoice) == 0 || slices.Contains(r.edges, e) {
		return
	}
	r.edges = append(r.edges, e)
	if e.Provenance.Direct(trace.FromOtherStatus) != nil {
		r.why = append(r.why, trace.Without(e.Provenance, func(o *trace.Origin) bool { return o.Kind != trace.FromOtherStatus || o.Indirect }))
	}
	for _, o := range e.Provenance {
		if o.Kind == trace.FromChoice {
			r.add(o.At.Context.Blocks[o.At.Block].Branch, int(o.Edge))
		} else if o.Kind == trace.FromFailure && o.Step.Kind == trace.BuiltStep && !o.Indirect {
			for _, built := range r.table.BuiltUnder(o.Step.At) {
				r.into(built.At)
			}
		}
	}
}

// into adds the edges that lead straight to the block of a site.
func (r *refusals) into(at trace.Site) {
	ctx := at.Context
	for _, pred := range ctx.Func.Blocks[at.Block].Preds {
		if b := ctx.Blocks[pred].Branch; b != nil {
			r.add(b, int(sym.Bit(b.Target(1) == at.Block)))
		}
	}
}

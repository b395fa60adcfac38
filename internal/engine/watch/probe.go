package watch

import (
	"slices"
	"strings"

	"github.com/reconcilelint/reconcilelint/internal/engine/interp"
	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
	"github.com/reconcilelint/reconcilelint/internal/engine/model"
	"github.com/reconcilelint/reconcilelint/internal/engine/sym"
	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
)

// probing is what a pass is handling while a predicate is tried on an update.
const probing event = "probe"

const objectMeta = "ObjectMeta"

// metadataFields holds the field that each change of the metadata is to.
var metadataFields = map[trace.Changes]string{
	trace.LabelChange: "Labels", trace.AnnotationChange: "Annotations", trace.FinalizerChange: "Finalizers", trace.OwnerChange: "OwnerReferences",
}

// A probeKey names a predicate that captures nothing, as tried on a kind.
type probeKey struct {
	fn   *ir.Func
	kind ir.TypeName
}

// probe finds out what a project's own predicate compares. It runs the function once for each change, on two
// objects that differ in nothing else, so helpers, type switches and early returns need no pattern of their own.
func (r *recorder) probe(f argument, kind ir.TypeName) trace.Filter {
	key := probeKey{f.value.Func, kind}
	if known, ok := r.probed[key]; ok && len(f.value.Items) == 0 {
		return known
	}
	var out trace.Filter
	for change := range trace.AllChanges.Each {
		var passes, drops bool
		stopped := interp.Within(func() {
			s := f.state.Fork()
			s.Pass.(*pass).handling = probing
			for _, s := range s.Callback(f.at, f.value, []*sym.Value{r.updateEvent(s, kind, change)}) {
				o := s.Decide(s.Result, f.at)
				passes, drops = passes || o[0].State != nil, drops || o[1].State != nil
			}
		})
		switch {
		case stopped != nil:
			return trace.Filter{}
		case passes && !drops:
			out.Passes |= change
		case drops && !passes:
			out.Drops |= change
		}
	}
	r.probed[key] = out
	return out
}

// updateEvent returns the event for one change to an object.
func (r *recorder) updateEvent(s *interp.State, kind ir.TypeName, change trace.Changes) *sym.Value {
	// Any generation will do but the first, which predicates take for a creation.
	const generation = 7
	typ, base := ir.Type{Name: kind, Pointer: kind != ""}, s.NewRoot()
	meta := s.With(base.Child(objectMeta).Symbol(), "DeletionTimestamp", sym.Zero)
	meta = s.With(s.With(meta, "Labels", newMap(s)), "Annotations", newMap(s))
	if meta = s.With(meta, "Generation", sym.Int(generation)); model.LacksGeneration(kind) && change != trace.GenerationChange {
		meta = s.With(meta, "Generation", sym.Zero)
	}
	before := s.With(base.Symbol(), objectMeta, s.With(meta, "ResourceVersion", sym.String("1")))
	after, meta := before, s.With(meta, "ResourceVersion", sym.String("2"))

	r.changed = nil
	edit := func(v *sym.Value, field string) *sym.Value {
		r.changed = append(r.changed, s.NewRoot())
		return s.With(v, field, r.changed[len(r.changed)-1].Symbol())
	}
	switch change {
	case trace.GenerationChange:
		after, meta = edit(after, "Spec"), s.With(meta, "Generation", sym.Int(generation+1))
	case trace.ContentChange:
		// Which field holds the content depends on the kind, so nothing is known of any but the metadata and the status.
		after = edit(edit(s.With(s.NewRoot().Symbol(), "Status", before.Status()), "Spec"), "Data")
	case trace.StatusChange:
		after = edit(after, "Status")
	default:
		meta = edit(meta, metadataFields[change])
	}
	object := func(v *sym.Value) *sym.Value {
		root := s.NewRoot()
		root.Type, root.Initial, root.Lasting = kind, v, true
		return root.Pointer().WithType(typ)
	}
	old, current := object(before), object(s.With(after, objectMeta, meta))
	// Up to v0.6 an event has the metadata apart.
	return s.With(s.With(s.With(s.With(sym.Zero, "ObjectOld", old), "ObjectNew", current), "MetaOld", old), "MetaNew", current)
}

// newMap returns a map of which nothing is known, but that a constant key finds the same each time.
func newMap(s *interp.State) *sym.Value {
	root := s.NewRoot()
	root.Table, root.Lasting, root.Initial = true, true, s.NewRoot().Symbol()
	return root.Pointer()
}

// differ reports whether exactly one of two values is, or holds, the part that the probed update has changed.
func (r *recorder) differ(x, y *sym.Value) bool {
	if slices.ContainsFunc(r.changed, x.Is) != slices.ContainsFunc(r.changed, y.Is) {
		return !x.IsZero() && !y.IsZero()
	}
	if x.Kind != sym.KindStruct || y.Kind != sym.KindStruct {
		return x.IsConstant() && y.IsConstant() && !x.SameConstant(y)
	}
	return slices.ContainsFunc(sym.FieldNames(x, y), func(name string) bool { return r.differ(x.Field(name), y.Field(name)) })
}

// DeepEqual implements [interp.Semantics].
func (r *recorder) DeepEqual(s *interp.State, x, y *sym.Value, at trace.Site) interp.Outcomes {
	if handling(s) == probing && r.differ(x, y) {
		return s.Certainly(false)
	}
	return r.Model.DeepEqual(s, x, y, at)
}

// callInProbe makes the calls by which predicates read and compare metadata, and that a reconciler's run has no
// use for. It reports false for any other.
func (r *recorder) callInProbe(c *interp.Call) ([]*interp.State, bool) {
	s, name := c.State, ir.TypeName(c.Callee.Name).Short()
	field, isGetter := strings.CutPrefix(name, "Get")
	switch {
	case !c.Callee.Harmless:
	case isGetter && c.Callee.Receiver && len(c.Args) == 1 && (field == "Labels" || field == "Annotations" || field == "OwnerReferences"):
		return s.Return(s.Metadata(c.Args[0], field, c.At)), true
	case name == "ContainsFinalizer" && len(c.Args) == 2 && c.Args[1].Kind == sym.KindString:
		return s.Return(s.Metadata(c.Args[0], "Finalizers", c.At).Field(c.Args[1].Text)), true
	case c.Model().Effect == ir.NoEffect && len(c.Args) == 2 && (name == "Equal" || name == "Equals"):
		// labels.Equals(a, b), or a.DeletionTimestamp.Equal(b.DeletionTimestamp)
		return s.Return(sym.NewHandle(sym.Equality, s.Deref(c.Args[0]), s.Deref(c.Args[1]))), true
	}
	return nil, false
}

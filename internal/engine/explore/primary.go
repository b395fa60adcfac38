package explore

import (
	"slices"
	"strings"

	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
	"github.com/reconcilelint/reconcilelint/internal/engine/model"
	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
)

// primary names the object being reconciled and its parts, as they were when the pass began.
// Everything but object is nil until its type is known.
type primary struct {
	object            *node
	request, receiver *node
	shape             *ir.Shape
	// subresource is set if its status is written apart from the rest.
	subresource bool

	status, conditions         *node
	name, generation, deletion *node
	observed                   *node // the generation field, if it has one
	topField                   *node // if the top is no condition
	topElement                 *node // if it is one
}

// adopt makes a type the primary's.
func (r *run) adopt(typ ir.TypeName, shape *ir.Shape) {
	if shape == nil {
		shape = &ir.Shape{Name: typ, Object: true}
	}
	r.shape, r.object.typ = shape, typ
	if r.guessTop {
		r.top = r.likelyTop()
	}
	r.status = r.child(r.object, "Status", statusField)
	meta := r.child(r.object, "ObjectMeta", nil)
	r.name, r.generation, r.deletion = r.child(meta, "Name", nil), r.child(meta, "Generation", nil), r.child(meta, "DeletionTimestamp", nil)
	r.conditions = r.descend(r.object, conditionsPath(shape))
	if path := r.generationPath; path != nil {
		r.observed = r.descend(r.object, path)
	} else if shape.Generation != nil {
		r.observed = r.descend(r.object, shape.Generation)
	}
	r.brief = r.large && r.top == "" && r.topPath == nil
	if r.top != "" {
		r.topElement = r.child(r.conditions, elementName(r.top), nil)
	}
	if r.topPath != nil {
		r.topField = r.descend(r.object, r.topPath)
	}
	r.subresource = strings.HasPrefix(string(typ), "k8s.io/api/") || shape.Status == ""
	for pkg := range r.program.Packages {
		_, listed := slices.BinarySearch(pkg.Subresources, typ)
		r.subresource = r.subresource || listed
	}
	r.subresource = r.subresource || r.knownSubresource
}

func conditionsPath(shape *ir.Shape) []string {
	if shape == nil || shape.Conditions == nil {
		return []string{"Status", "Conditions"}
	}
	return shape.Conditions
}

// fetchesPrimary reports whether a read of the given type and key is one of the primary. The first
// read by the request's own key decides what the primary is.
func (r *run) fetchesPrimary(s *state, typ ir.TypeName, key *value, at site) bool {
	if r.purpose != forReconciler || model.IsMetadataOnly(typ) || !r.identifies(s, key) && (!r.fixedKey || typ != r.objectType || at.repeats()) {
		return false
	}
	if r.shape == nil {
		if typ == "" {
			typ = r.objectType
		}
		if r.objectType != "" && typ != r.objectType {
			return false
		}
		r.adopt(typ, r.shapeOf(typ))
		r.fetchedAt = at
	}
	if typ != "" && typ != r.shape.Name {
		return false
	}
	if s.stored == nil {
		s.stored = symbol(r.object)
	}
	if typ == "" && r.objectType == "" || r.shapeOf(r.shape.Name) == nil {
		r.escape(s, at, "is unstructured, or of a type that is not known")
		r.budget = min(r.budget, smallBudget) // only signals and dereferences are left to find
	}
	return true
}

// identifies reports whether a value is the key or name of the object being reconciled.
func (r *run) identifies(s *state, v *value) bool {
	if v.clues.kinds()&cRequest != 0 {
		return true
	}
	switch v.kind {
	case kSymbol:
		if v.node.root == r.request {
			return v.node.name != "Namespace"
		}
		return v.node == r.name || v.node.root == r.object && v.node.name == "UID"
	case kStruct:
		if _, ok := v.find("Name"); ok || v.node != nil {
			return r.identifies(s, r.selectField(v, "Name", nil))
		}
	}
	return false
}

// nameIn returns the name in a key.
func (r *run) nameIn(s *state, key *value) *value { return r.selectField(r.deref(s, key), "Name", nil) }

func (r *run) typeOf(v *value) ir.TypeName {
	switch {
	case v.typ.Name != "":
		return v.typ.Name
	case v.kind == kPointer && v.node.parent == nil, v.kind == kSymbol && v.node.parent == nil:
		return v.node.typ
	}
	return ""
}

func (r *run) isPrimaryType(typ ir.TypeName) bool {
	return typ != "" && typ == r.shape.Name || typ.Short() == r.shape.Name.Short()+applyConfiguration
}

// isPrimary reports whether a value points to a copy of the primary, or to a new object or apply
// configuration of its type and name.
func (r *run) isPrimary(s *state, v *value) bool {
	addr := r.address(v)
	if addr == nil || r.shape == nil || s.stored == nil {
		return false
	}
	return r.load(s, addr).base() == r.object || r.isPrimaryType(r.typeOf(v)) && r.identifies(s, r.metaField(s, v, "Name", r.editing))
}

// silent reports whether nothing is claimed about the paths of a state.
func (s *state) silent() bool { return s.escaped || s.exemption() != trace.NotExempt }

func (s *state) exemption() trace.Exemption {
	if s.deleting == yes && s.exempt == trace.NotExempt {
		return trace.Deleting
	}
	return s.exempt
}

func (r *run) statusAt(s *state, object *node) *value {
	status := r.load(s, r.child(object, "Status", statusField))
	if status.kind == kPointer {
		return r.load(s, status.node)
	}
	return status
}

func (r *run) storedStatus(s *state) *value { return r.selectField(s.stored, "Status", statusField) }

// part returns a part of a status.
func (r *run) part(status *value, n *node) *value {
	var buf [8]*node
	return r.selectPath(status, n.pathFrom(r.status, buf[:0]))
}

const (
	raised    = trace.ReadyRaised
	lowered   = trace.ReadyLowered
	inherited = trace.ReadyInherited
)

// topState returns the state of the top in a status.
func (r *run) topState(s *state, status *value) trace.ReadyState {
	switch {
	case r.topField != nil:
		return r.fieldState(s, r.part(status, r.topField))
	case r.top == "":
		return trace.ReadyNone
	}
	l := r.asList(r.part(status, r.conditions))
	if l.blurred {
		return trace.ReadyUnknown
	}
	e := r.settle(s, l, r.top)
	// A library keeps the top of a set in step, so it is not True if a dependent is not.
	for name := range r.listed {
		if r.top == r.declaredTop && r.states(s, l, name)&ir.True == 0 && entryState(e) != lowered {
			return trace.ReadyNotTrue
		}
	}
	if e.set&ir.True != 0 && r.stillInherited(s, l, e.inputs) {
		return inherited
	}
	return entryState(e)
}

func entryState(e entry) trace.ReadyState {
	switch {
	case e.set == 0 && e.old&ir.True != 0:
		return inherited
	case e.set == 0:
		return trace.ReadyNotTrue
	case e.set|e.old == ir.True:
		return raised
	case (e.set|e.old)&ir.True == 0:
		return lowered
	}
	return trace.ReadyComputed
}

// stillInherited reports whether one of the inputs is left from an earlier pass, although this
// reconciler sets it on other paths.
func (r *run) stillInherited(s *state, l *list, inputs []string) bool {
	if l.base == nil || len(inputs) == 0 || s.blended {
		return false
	}
	for name, w := range r.conditionWrites {
		if name != r.top && w.states&ir.True != 0 && (slices.Contains(inputs, name) || slices.Contains(inputs, anyType)) {
			if e := r.settle(s, l, name); e.old&ir.True != 0 && e.set&^ir.Unknown == 0 {
				return true
			}
		}
	}
	return false
}

// fieldState is topState for a boolean or a phase.
func (r *run) fieldState(s *state, v *value) trace.ReadyState {
	if v.is(r.topField) {
		for _, f := range s.about(r.topField) {
			if f.kind == fEquals && !slices.ContainsFunc(f.v.constants(), meansReady) || f.kind == fDiffers && meansReady(f.v) {
				return trace.ReadyNotTrue
			}
		}
		return inherited
	}
	constants := s.resolve(v).constants()
	switch {
	case constants == nil:
		return trace.ReadyComputed
	case !slices.ContainsFunc(constants, meansReady):
		return lowered
	case len(constants) == 1:
		return raised
	}
	return trace.ReadyComputed
}

func meansReady(v *value) bool { return v.kind == kTrue || strings.EqualFold(v.text, "ready") }

// generationState returns the state of the generation field in a status.
func (r *run) generationState(s *state, status *value) trace.Generation {
	if r.observed == nil {
		return trace.GenerationNone
	}
	v := r.deref(s, r.part(status, r.observed))
	switch {
	case s.sameGeneration == yes && (v.is(r.observed) || v.is(r.generation)):
		return trace.GenerationCurrent
	case v.is(r.observed), v.kind == kZero:
		return trace.GenerationOld
	case v.is(r.generation):
		return trace.GenerationSet
	}
	return trace.GenerationUnknown
}

// judged reports whether a part of the primary is, or holds, something that exits are judged by.
func (r *run) judged(part *node) bool {
	return part != nil && part.root == r.object &&
		(part == r.object || r.tracksBelow(part) || part.under(r.conditions) || part == r.observed || part == r.topField)
}

package explore

import (
	"slices"
	"strings"

	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
)

// A trust is a part of another object's status on whose ground a condition was made True.
type trust struct {
	part *node
	// input is the other's condition, if the part is its list of them.
	input, condition string
	read, raise      site
	// states are those that the input was in on any such path.
	states ir.States
	// write is where a path had changed the other's spec before.
	write site
}

// A childWrite is a write that may have changed the spec of another object.
type childWrite struct {
	object *node
	at     site
}

// noteChildCheck notes a comparison of another object's generation field, or of a condition's.
func (r *run) noteChildCheck(operands ...*value) {
	for _, v := range operands {
		if v.kind == kSymbol && v.node.root != r.object && (v.node.name == "ObservedGeneration" || v.node.name == "Generation") {
			r.checkedChildren[v.node.root.typ] = true
		}
	}
}

// noteChildTrust notes that a condition may be made True, given what its status was computed from.
func (r *run) noteChildTrust(s *state, condition string, cs clues) {
	if r.purpose != forReconciler || s.silent() || !isConstantType(condition) || isAbnormal(condition) {
		return
	}
	grounds := s.grounds(cs, cOtherStatus)
	for _, c := range grounds {
		if c.node == nil || c.node.root.typ == "" || c.text == "" && !countsReady(c.node) {
			continue
		}
		states := grounds.statesOf(c)
		if c.text != "" && states&ir.True == 0 && states != ir.Absent {
			continue
		}
		i := slices.IndexFunc(r.trusts, func(t *trust) bool { return t.part == c.node && t.input == c.text && t.condition == condition })
		if i < 0 {
			i, r.trusts = len(r.trusts), append(r.trusts, &trust{part: c.node, input: c.text, condition: condition, read: c.at, raise: r.editing})
		}
		t := r.trusts[i]
		if t.states |= states; c.indirect {
			t.states = ir.AnyState
		}
		if j := slices.IndexFunc(s.written, func(w childWrite) bool {
			// In another turn of a loop the same variable holds another child.
			return (w.object == c.node.root || slices.Contains(c.node.root.either, w.object)) && !w.at.takesAnotherTurn(c.at)
		}); j >= 0 && !t.write.valid() && states != ir.Absent {
			t.write = s.written[j].at
		}
	}
}

// countsReady reports whether a field of a status counts what is ready, or says whether it is.
func countsReady(n *node) bool {
	name := strings.ToLower(n.name)
	return strings.Contains(name, "ready") || strings.Contains(name, "available")
}

func (r *run) listTrusts() []trace.Trust {
	var out []trace.Trust
	for _, t := range r.trusts {
		typ := t.part.root.typ
		if r.conditionWrites[t.condition] == nil || !r.writesStatus {
			continue
		}
		found := trace.Trust{
			Read: r.placeAbout(t.read, t.input), Child: typ.Short(), Part: partName(t.part),
			Condition: t.condition, Raise: r.placeAbout(t.raise, t.condition),
			NotFalse: t.states == ir.AnyState&^ir.False && slices.Contains(usualTops, t.input),
		}
		if t.input != "" {
			found.Part = "condition " + t.input
		}
		if shape := r.shapeOf(typ); shape != nil && shape.Generation != nil && !r.checkedChildren[typ] && !r.checkedChildren[""] {
			found.Write = r.place(t.write)
		}
		out = appendNew(out, found)
	}
	return out
}

// dependsOn reports whether the top, or one of its inputs, is made True from the status of a type.
func (r *run) dependsOn(typ ir.TypeName) bool {
	return typ != "" && slices.ContainsFunc(r.trusts, func(t *trust) bool {
		return t.part.root.typ == typ && (t.condition == r.top || r.topInputs[t.condition] || r.topInputs[anyType])
	})
}

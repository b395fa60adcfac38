package explore

import (
	"slices"
	"strings"

	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
)

// opaqueCall makes a call whose body is not run.
func (r *run) opaqueCall(c *invocation) []*state {
	if out, ok := r.accessor(c); ok {
		return out
	}
	if out, ok := r.lowersWhichever(c); ok {
		return out
	}
	r.loseBuilders(c.args)
	s := c.s
	var traits ir.Traits
	switch {
	case c.fn != nil:
		traits = c.fn.Traits
	case c.call.Remote || !c.call.Harmless && slices.Contains(c.call.Results, ir.SortError) && (c.call.Method != "" || c.call.Name == ""):
		traits = ir.Remote
	}
	unseen := c.fn == nil && !c.call.Harmless
	if (unseen || traits&touchesStatus != 0) && r.holdsPrimary(c) && (!unseen || !r.seenHarmless(c)) {
		r.escape(s, c.at, "is passed to "+c.name()+", "+whyUnseen(c))
		r.editUnseen(c)
	} else if traits&ir.WritesStatus != 0 && r.purpose == forReconciler && r.shape != nil && !r.concernsOther(c) {
		r.escape(s, c.at, "may be written by "+c.name()+", "+whyUnseen(c))
	}
	if len(s.edits) > 0 && c.fn == nil && c.call.Harmless && c.call.Remote && r.holdsPrimary(c) {
		r.excuseEdits(s) // a subresource of its own, such as a certificate's approval
	}
	cs := flowingClues(c.args...)
	for i, arg := range slices.Concat(c.args, c.captured) {
		if arg.kind == kClosure && arg.fn != nil && arg.fn.Traits&touchesStatus != 0 && r.reaches(s, arg) {
			r.escape(s, c.at, "is used by a callback that is passed to "+c.name())
		}
		cs = cs.union(r.argumentClues(c, arg, unseen || traits&ir.ReadsStatus != 0))
		r.scramble(s, arg, c.at, i)
	}
	if ir.MeansPause(c.name()) {
		cs = cs.union(clues{{kind: cPaused, at: c.at}})
	}
	r.markTraits(c.at, traits)
	if v, ok := r.setting(c); ok {
		return returning(s, v.withClues(cs))
	}
	if c.fn != nil && stepOf(traits).kind == localStep && r.readsOnlyFixed(c) {
		return r.results(c, housekeepingClass, cs)
	}
	return r.results(c, stepOf(traits), cs)
}

// setting gives a test of a constant, such as a feature gate, the same answer throughout a pass.
func (r *run) setting(c *invocation) (*value, bool) {
	if !slices.Equal(c.call.Results, []ir.Sort{ir.SortBool}) || len(c.args) == 0 || c.call.Name == "" {
		return nil, false
	}
	key := c.args[len(c.args)-1]
	global := len(c.args) == 1 || len(c.args) == 2 && c.args[0].node != nil && c.args[0].node.root.global != ""
	if key.kind != kString || !global {
		return nil, false
	}
	return symbol(r.child(r.settingsRoot, string(c.call.Name)+" "+key.text, nil)), true
}

func whyUnseen(c *invocation) string {
	switch {
	case c.fn != nil:
		return "which is recursive, or too large or too deep to follow"
	case c.call.Method != "":
		return "a method of an interface whose value is not known"
	case c.call.Name == "":
		return "which is not known"
	}
	return "whose source is not analyzed"
}

// argumentClues says what a result may mean, given an argument.
func (r *run) argumentClues(c *invocation, arg *value, readsStatus bool) clues {
	if c.call.Harmless && arg.kind == kSymbol && r.identifies(c.s, arg) && strings.HasPrefix(string(c.call.Name), "strings.Split") {
		return clues{{kind: cRequest}}
	}
	v := r.deref(c.s, arg)
	base := v.base()
	if v.kind == kList {
		base = v.list.base
	}
	if base != nil && readsStatus {
		r.tested[anyType] = appendNew(r.tested[anyType], base.root)
	}
	switch {
	case base == nil:
	case base.root == r.object:
		if base.inStatus && (v.kind == kStruct || v.kind == kList || base == r.status) || v.kind == kList && v.list.own {
			return clues{{kind: cCompared, at: c.at}}
		}
	case readsStatus && (base.inStatus || base.parent == nil && r.shapeOf(base.typ) != nil):
		c.s.learn(fact{node: base.root, kind: fOpaque})
		r.checkedChildren[base.root.typ] = true
		if c.fn != nil {
			return clues{{kind: cOtherStatus, node: base, at: c.at}}
		}
	case readsStatus && base.root != r.opaque && c.fn == nil && c.call.Method != "" && arg == c.args[0]:
		c.s.learn(fact{node: base.root, kind: fOpaque})
	}
	return nil
}

func (r *run) markTraits(at site, traits ir.Traits) {
	switch {
	case traits&(ir.WritesAPI|ir.Remote|ir.Enqueues) != 0:
		r.mark(at, mWork)
	case traits&ir.ReadsAPI != 0:
		r.mark(at, mLookup)
	case traits&ir.Cosmetic != 0:
		r.mark(at, mCosmetic)
	}
}

// results returns from a call with unknown results. If one is an error, the call may have failed.
func (r *run) results(c *invocation, failing stepClass, cs clues) []*state {
	values := make([]*value, len(c.call.Results))
	for i, sort := range c.call.Results {
		if sort != ir.SortError {
			values[i] = r.fresh(c.s, c.at, i).withClues(cs)
		}
	}
	if len(values) > 0 && values[0] != nil {
		typ := c.call.Result
		if c.fn != nil && len(c.fn.Yields) == 1 && typ.Name == "" {
			typ = c.fn.Yields[0].Type
		}
		values[0].node.typ = typ.Name
		values[0] = values[0].withType(typ)
	}
	// A function that is given an error and returns one passes it on, as far as can be told.
	if i := slices.IndexFunc(c.args, func(v *value) bool { return v.kind == kError }); i >= 0 && len(values) > 0 && values[len(values)-1] == nil {
		return returning(c.s, r.packResults(c, values, c.args[i]))
	}
	return r.fallible(c, failing, values...)
}

// packResults fills the gaps in a list of results with an error, or with nil.
func (r *run) packResults(c *invocation, values []*value, err *value) *value {
	out := make([]*value, len(c.call.Results))
	for i, sort := range c.call.Results {
		switch {
		case sort == ir.SortError:
			out[i] = err
		case i < len(values) && values[i] != nil:
			out[i] = values[i]
		default:
			out[i] = unknown
		}
	}
	return pack(out)
}

func pack(values []*value) *value {
	switch len(values) {
	case 0:
		return nil
	case 1:
		return values[0]
	}
	return tuple(values...)
}

// fallible returns the state in which a call succeeded with the given results, then, if it can
// fail, the one in which it did.
func (r *run) fallible(c *invocation, failing stepClass, values ...*value) []*state {
	failed := r.failed(c, failing)
	return append(returning(c.s, r.packResults(c, values, zero)), failed...)
}

// failed returns a copy of the state in which the call has failed, if it can.
func (r *run) failed(c *invocation, failing stepClass) []*state {
	if !slices.Contains(c.call.Results, ir.SortError) || r.cannotFail(c) {
		return nil
	}
	if failing.kind != localStep && failing.kind != housekeepingStep {
		c.s.goOn(c.at)
	}
	r.writesOthers = r.writesOthers || failing.kind == writeStep && !c.s.silent()
	s := c.s.fork()
	s.singled = s.singled && c.at.ctx.deferred
	return returning(s, r.packResults(c, nil, r.fail(s, c.at, c.name(), failing)))
}

// accessor gives their usual meaning to the condition accessors of an object whose type is not
// known, as in a helper that is analyzed by itself.
func (r *run) accessor(c *invocation) ([]*state, bool) {
	if c.fn != nil || c.call.Method != "GetConditions" || len(c.args) != 1 || len(c.call.Results) != 1 || c.call.Results[0] != ir.SortConditions {
		return nil, false
	}
	addr := r.conditionsOf(c.s, c.args[0])
	if addr == nil {
		return nil, false
	}
	return returning(c.s, r.viewAt(c.s, r.load(c.s, addr), addr)), true
}

// spawn starts a goroutine. What that does to the primary cannot be ordered with the rest.
func (r *run) spawn(s *state, at site, in *ir.Instr) {
	c := &invocation{s: s, at: at, call: in.Call, args: r.operands(s, at.ctx, in.Args)}
	if c.call.Name == "" {
		r.resolveValue(c)
	}
	if c.fn == nil && c.call.Method == "" {
		c.fn = r.function(c.call.Name)
	}
	if (c.fn == nil && !c.call.Harmless || c.fn != nil && c.fn.Traits&touchesStatus != 0) && r.holdsPrimary(c) && (c.fn != nil || !r.seenHarmless(c)) {
		r.escape(s, at, "is used by a goroutine, or by a call deferred in a range-over-func loop")
	}
	for i, v := range slices.Concat(c.args, c.captured) {
		r.scramble(s, v, at, i)
	}
	if c.fn != nil {
		r.markTraits(at, c.fn.Traits)
	}
}

// escape notes that the primary's status may from now on be changed or written unseen.
func (r *run) escape(s *state, at site, how string) {
	if !s.silent() {
		r.addGap(trace.GapEscape, at, "the object "+how)
	}
	r.excuseEdits(s)
	s.escaped = true
	r.escaped = true
}

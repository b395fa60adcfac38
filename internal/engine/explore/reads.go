package explore

import (
	"maps"
	"slices"

	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
)

// describeConditions says what the run did with the primary's conditions.
func (r *run) describeConditions() trace.Conditions {
	out := trace.Conditions{
		Owned:   r.conditionWrites[r.top] != nil || len(r.initial) > 0,
		Open:    r.unknownWrite || r.escaped,
		Initial: slices.Sorted(maps.Keys(r.initial)),
	}
	for _, name := range slices.Sorted(maps.Keys(r.conditionWrites)) {
		if r.conditionWrites[name].states&ir.Present != 0 {
			out.Written = append(out.Written, name)
		}
	}
	external := r.settings.For(string(r.shape.Name)).ExternalConditions
	for _, name := range slices.Sorted(maps.Keys(r.reads)) {
		provided := slices.Contains(out.Written, name) || r.listed[name] || r.initial[name] ||
			slices.Contains(external, name) || r.mentioned(name, r.shape, true)
		for _, at := range r.places(r.reads[name], name) {
			out.Reads = append(out.Reads, trace.Read{At: at, Condition: name, Provided: provided})
		}
	}
	for _, literal := range r.literals {
		at := r.placeAbout(literal.at, literal.text)
		switch stamp := r.stamps[literal.at]; {
		case !r.shape.ConditionGeneration || r.stampsAll || !r.writesStatus || !at.IsValid():
		case stamp == no:
			out.Unstamped = appendNew(out.Unstamped, trace.Literal{At: at, Condition: literal.text})
		case stamp == yes && !out.Stamped.IsValid():
			out.Stamped = at
		}
	}
	out.Splits, out.Summaries = r.listSplits(), r.listSummaries()
	return out
}

// listSplits returns the branches that tell an absent condition from an Unknown one.
func (r *run) listSplits() []trace.Split {
	var out []trace.Split
	for _, b := range r.branches {
		if b.at.ctx.fn.Predicate && b.at.ctx.all == 0 {
			continue // the caller's branch is the one that counts
		}
		for edge, record := range b.edges {
			for _, name := range slices.Sorted(maps.Keys(record.conditions)) {
				w, deciding := r.conditionWrites[name], b.splitting(edge, name)
				if deciding == nil || w == nil {
					continue
				}
				i := slices.IndexFunc(record.clues, func(c *clue) bool { return c.kind == cCondition && c.text == name })
				if i < 0 {
					continue
				}
				marks, edits := deciding.marksOn(0)|deciding.marksOn(1), b.at.ctx.edited[r.child(r.conditions, elementName(name), nil)]
				out = appendNew(out, trace.Split{
					Read: r.placeAbout(record.clues[i].at, name), Branch: r.place(b.at), Condition: name,
					Unknown:     r.placeAbout(w.unknown, name),
					Initializes: deciding.bodyHas(0, edits) || deciding.bodyHas(1, edits),
					Cosmetic:    marks == mCosmetic,
				})
			}
		}
	}
	return out
}

// bodyHas reports whether an edge leads into a body, as opposed to the rest of the function, that holds
// one of the given blocks.
func (b *branch) bodyHas(edge int, blocks ir.Bits) bool {
	return b.at.ctx.fn.Blocks[b.target(edge)].Body && slices.ContainsFunc(b.exclusive(edge), blocks.Has)
}

// splitting returns the branch that sends an Unknown condition another way than an absent one, which
// takes the given edge of this branch. It returns nil if they go the same way, or only presence is tested.
func (b *branch) splitting(edge int, name string) *branch {
	mine, other := b.edges[edge].conditions[name], b.edges[1-edge].conditions[name]
	switch {
	case mine&(ir.Absent|ir.Unknown) != ir.Absent || other&(ir.Absent|ir.Unknown) != ir.Unknown:
		return nil
	case mine != ir.Absent:
		return b
	}
	// A test for nil, and then one of the status in the same condition.
	next := b.at.ctx.branches[b.target(1-edge)]
	for i := 0; next != nil && i < 2; i++ {
		if states := next.edges[1-i].conditions[name]; next.target(i) == b.target(edge) && states&ir.Unknown != 0 && states != ir.Present {
			return next
		}
	}
	return nil
}

// listSummaries returns the raises of the top that missing conditions make too easy.
func (r *run) listSummaries() []trace.Summary {
	if len(r.initial) == 0 || len(r.initial) == 1 && r.initial[r.top] {
		return nil
	}
	var out []trace.Summary
	for _, at := range r.places(r.emptySummaries, r.top) {
		out = append(out, trace.Summary{At: at})
	}
	for _, end := range r.ends {
		s := end.s
		if s.summaryAt == nil || s.silent() || s.blended || s.cause == nil || s.cause.exempt != trace.NotExempt || s.cause.class != trace.Failure && s.cause.class != trace.Waiting {
			continue
		}
		l := r.storedConditions(s)
		for _, name := range slices.Sorted(maps.Keys(r.conditionWrites)) {
			if r.initial[name] || !r.canRaise(name) || isAbnormal(name) || r.states(s, l, name)&ir.Absent == 0 || l.entry(name).set&ir.Present != 0 || !r.skipped(s.cause, name) {
				continue
			}
			exit := r.exitOf(end, nil)
			out = append(out, trace.Summary{At: r.placeAbout(*s.summaryAt, r.top), Missing: name, Path: []trace.Note{
				exit.Cause, {At: r.placeAbout(r.conditionWrites[name].raise, name), Text: name + " is first set here"},
			}})
			break
		}
	}
	return out
}

// skipped reports whether a path would have gone on to set a condition, but for its cause.
func (r *run) skipped(c *cause, name string) bool {
	part := r.child(r.conditions, elementName(name), nil)
	for at := c.at; at.valid(); at = at.ctx.call {
		for block := range int32(len(at.ctx.marks)) {
			if at.ctx.edited[part].Has(block) && block != at.block && at.ctx.flow.Reaches(at.block, block) {
				return true
			}
		}
	}
	return false
}

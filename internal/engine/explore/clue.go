package explore

import (
	"slices"

	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
)

// A clueKind is something that a value, or taking one edge of a branch on it, says about the pass.
// Kinds are bits, so that they can be tested together.
type clueKind uint32

const (
	cFailed          clueKind = 1 << iota // step failed
	cOtherStatus                          // depends on the status of another object, at node
	cPaused                               // depends on a pause or suspension
	cFinalizer                            // depends on the finalizers
	cRequest                              // is, or is part of, the key being reconciled
	cCondition                            // the primary's condition text is in states
	cAbsent                               // a lookup of condition text found nothing
	cNoConditions                         // the primary has no conditions
	cAllPresent                           // every condition that the primary has is True
	cUnchanged                            // the primary's status already is what it would become
	cCompared                             // comes from the primary's status through code that is not followed
	cNewGeneration                        // the generation field differs from the generation
	cFirstGeneration                      // the generation is 1
	cNeverObserved                        // the generation field is 0
	cWrote                                // step, a write, was made in this pass
	cWriteResult                          // is the OperationResult of step
	cEventKind                            // depends on field text, which event handlers may set
	cSeen                                 // depends on an in-memory set

	// signals are the kinds for which it matters whether a branch is taken on them alone.
	signals = cNewGeneration | cFirstGeneration | cNeverObserved | cWrote | cEventKind | cSeen
	// flowing are the kinds that pass from a value to whatever is computed from it.
	flowing = cOtherStatus | cPaused | cFinalizer | cCompared | cEventKind | cSeen
)

type clue struct {
	kind   clueKind
	states ir.States
	// indirect is set if the value was only made somewhere below a branch with this clue.
	indirect bool
	text     string
	node     *node
	step     *step
	at       site
}

// clues is a small immutable set.
type clues []*clue

// maxClues bounds the clues on one value. The earliest are kept.
const maxClues = 10

func (c *clue) matches(d *clue) bool {
	return c == d || c.kind == d.kind && c.text == d.text && c.node == d.node && c.step == d.step &&
		c.states == d.states && c.indirect == d.indirect
}

func (cs clues) kinds() clueKind {
	var k clueKind
	for _, c := range cs {
		k |= c.kind
	}
	return k
}

func (cs clues) first(k clueKind) *clue {
	for _, c := range cs {
		if c.kind&k != 0 {
			return c
		}
	}
	return nil
}

func (cs clues) direct(k clueKind) *clue {
	for _, c := range cs {
		if c.kind&k != 0 && !c.indirect {
			return c
		}
	}
	return nil
}

func (cs clues) only(k clueKind) clues {
	if cs.kinds()&^k == 0 {
		return cs
	}
	return slices.DeleteFunc(slices.Clone(cs), func(c *clue) bool { return c.kind&k == 0 })
}

// union returns cs itself if others adds nothing.
func (cs clues) union(others clues) clues {
	if len(cs) == 0 {
		return others
	}
	for _, c := range others {
		if len(cs) < maxClues && !slices.ContainsFunc(cs, c.matches) {
			cs = append(slices.Clip(cs), c)
		}
	}
	return cs
}

// join keeps a signal, or a failed lookup, only if both sides have it.
func (cs clues) join(others clues) clues {
	const must = signals | cAbsent | cFailed | cRequest
	keep := ^must | cs.kinds()&others.kinds()
	return cs.only(keep).union(others.only(keep &^ must))
}

func (v *value) withClues(cs clues) *value {
	all := v.clues.union(cs)
	if len(all) == len(v.clues) {
		return v
	}
	c := v.clone()
	c.clues = all
	return c
}

func (v *value) withClue(c clue) *value { return v.withClues(clues{&c}) }

// flowingClues returns what passes from the values to a result computed from them.
func flowingClues(values ...*value) clues {
	var cs clues
	for _, v := range values {
		cs = cs.union(v.clues.only(flowing))
		if v.kind == kTest || v.kind == kNot || v.kind == kLength || v.kind == kSlice {
			cs = cs.union(flowingClues(v.items...))
		}
	}
	return cs
}

// labelled gives a constant the reasons for which control reached it, so that a branch on a flag
// or a helper's result means what the branches that chose it meant. Decisions from innermost up
// to, but not including, outer count.
func labelled(v *value, innermost, outer *decision, wrote *step) *value {
	switch v.kind {
	case kZero, kTrue, kInt, kString, kStruct, kPointer, kTest, kNot:
	case kError:
		if !v.err.signal {
			return v
		}
	default:
		return v
	}
	var cs clues
	direct := true
	for d := innermost; d != outer && d != nil; d = d.prev {
		for _, c := range d.clues {
			switch {
			case c.kind == cFailed && c.step.kind <= builtStep && d.complaint == nil:
				// What cannot be parsed is false, or has a default. That is an answer, and no failure.
			case direct:
				cs = cs.union(clues{c})
			case c.kind&(cOtherStatus|cCondition|cFailed|signals) != 0:
				weaker := *c
				weaker.indirect = true
				cs = cs.union(clues{&weaker})
			}
		}
		// The operands of && and || are one condition.
		direct = direct && d.prev != nil && d.prev.leadsOnlyTo(d)
	}
	if wrote != nil && v.kind == kTrue {
		cs = cs.union(clues{{kind: cWrote, step: wrote, at: wrote.at}})
	}
	return v.withClues(cs)
}

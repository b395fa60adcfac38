package trace

import (
	"slices"

	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
)

// An OriginKind is something that a value, or taking one edge of a branch on it, says about the pass.
// Kinds are bits, so that they can be tested together.
type OriginKind uint32

// The kinds of origin. Each comment names the fields of [Origin] that it uses.
const (
	FromFailure         OriginKind = 1 << iota // Step failed
	FromOtherStatus                            // depends on Path in another object's status, or on its condition Text in States
	FromPause                                  // depends on a pause or suspension
	FromFinalizers                             // depends on the finalizers
	FromRequest                                // is, or is part of, the key being reconciled
	FromCondition                              // the primary's condition Text is in States
	FromAbsent                                 // a lookup of condition Text found nothing
	FromNoConditions                           // the primary has no conditions
	FromAllTrue                                // every condition that the primary has is True
	FromUnchanged                              // Path in the primary's status, or its condition Text, already is what it would become
	FromComparison                             // comes from the primary's status through code that is not followed
	FromNewGeneration                          // observedGeneration differs from the generation
	FromFirstGeneration                        // the generation is 1
	FromNeverObserved                          // observedGeneration is 0
	FromWrite                                  // Step, a write, was made in this pass
	FromWriteResult                            // is the OperationResult of Step
	FromEventKind                              // depends on field Text, which create and update handlers set differently
	FromSeen                                   // depends on the in-memory set Text
	FromLost                                   // was computed by the pass in a way that is not followed, so a branch on it may have only one arm
	FromChoice                                 // is a "True", a "Ready" or a complaint about another object that Edge of the branch At chose
	FromPattern                                // is a string that was put together as the pattern Text says
	FromRefetch                                // is the generation of a copy of the primary that was fetched again, At
	FromOldVersion                             // is a resourceVersion that the write At has outdated; a fetch, a reply or an assignment ends that

	// OneOff are the kinds that hold in one pass only, or only until a restart.
	OneOff = FromNewGeneration | FromFirstGeneration | FromNeverObserved | FromWrite | FromEventKind | FromSeen
	// Flowing are the kinds that pass from a value to whatever is computed from it.
	Flowing = FromOtherStatus | FromPause | FromFinalizers | FromComparison | FromEventKind | FromSeen | FromLost
)

// An Origin is one thing that a value depends on.
type Origin struct {
	Kind   OriginKind
	States ir.States
	// Indirect is set if the value was only made somewhere below a branch with this origin.
	Indirect bool
	Edge     int8
	Text     string
	Path     *Path
	Step     *Step
	At       Site
}

func (o *Origin) matches(p *Origin) bool {
	return o == p || o.Kind == p.Kind && o.Text == p.Text && o.Path == p.Path && o.Step == p.Step && o.States == p.States && o.Indirect == p.Indirect &&
		(o.Kind != FromChoice || o.At == p.At && o.Edge == p.Edge)
}

// Provenance is a small immutable set of origins.
type Provenance []*Origin

// Lost is the provenance of a value of which only [FromLost] is known.
var Lost = Provenance{{Kind: FromLost}}

// maxOrigins bounds the provenance of one value. The earliest are kept.
const maxOrigins = 10

// Kinds returns the kinds of all the origins.
func (p Provenance) Kinds() OriginKind {
	var kinds OriginKind
	for _, o := range p {
		kinds |= o.Kind
	}
	return kinds
}

// First returns the first origin of one of the given kinds, or nil.
func (p Provenance) First(kinds OriginKind) *Origin {
	for _, o := range p {
		if o.Kind&kinds != 0 {
			return o
		}
	}
	return nil
}

// Direct is like First, among the origins that are not indirect.
func (p Provenance) Direct(kinds OriginKind) *Origin {
	for _, o := range p {
		if o.Kind&kinds != 0 && !o.Indirect {
			return o
		}
	}
	return nil
}

// Only returns the origins of the given kinds.
func (p Provenance) Only(kinds OriginKind) Provenance {
	if p.Kinds()&^kinds == 0 {
		return p
	}
	return Without(p, func(o *Origin) bool { return o.Kind&kinds == 0 })
}

// Union returns p itself if others adds nothing.
func (p Provenance) Union(others Provenance) Provenance {
	if len(p) == 0 {
		return others
	}
	for _, o := range others {
		if (len(p) < maxOrigins || o.Kind == FromLost) && !slices.ContainsFunc(p, o.matches) {
			p = append(slices.Clip(p), o)
		}
	}
	return p
}

// Join is Union, except that the kinds from which something is concluded need to be on both sides.
func (p Provenance) Join(others Provenance) Provenance {
	const must = OneOff | FromAbsent | FromFailure | FromRequest
	keep := ^must | p.Kinds()&others.Kinds()
	return p.Only(keep).Union(others.Only(keep &^ must))
}

// StatesOf returns the states that all the origins leave for the condition that one of them is about.
func (p Provenance) StatesOf(o *Origin) ir.States {
	states := o.States
	for _, other := range p {
		if other.Kind == o.Kind && other.Text == o.Text && other.Path == o.Path && !other.Indirect && other.States&states != 0 {
			states &= other.States
		}
	}
	return states
}

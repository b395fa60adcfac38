package trace

import (
	"maps"
	"slices"
	"strings"

	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
)

// A Truth is a boolean that may be unknown.
type Truth uint8

// The truths.
const (
	Maybe Truth = iota
	Yes
	No
)

// A Condition is one element of a list of conditions, on a group of paths.
type Condition struct {
	Type string
	// Set is the states that the pass may have given it, and Old those that it may have kept.
	Set, Old ir.States
	// Stamped says whether its own ObservedGeneration is the object's generation.
	Stamped Truth
	// Stamp is set if that has a value from elsewhere than the generation that the pass began with.
	Stamp *StampAt
	// Touched is set if only its reason, message or the like was assigned.
	Touched bool
	// Since is set if it was written after any condition of unknown type was, which therefore does not count.
	Since bool
	// Flipped is set once the pass has given it two statuses, which moves its transition time.
	Flipped bool
	// Literal is where it was declared. Edited is where it was written, and names that edit by its address.
	Literal, Edited *Site
	// Inputs are the inherited conditions that it was computed from; [AnyType] stands for all.
	Inputs []string
	// Reason is set if that is a constant, and Words if the message is too: it holds both.
	Reason, Words string
}

// States returns the states that the condition may be in.
func (c Condition) States() ir.States { return c.Set | c.Old }

// AsReady returns what the condition says, if it is the ready condition.
func (c Condition) AsReady() ReadyState {
	switch {
	case c.Set == 0 && c.Old&ir.True != 0:
		return ReadyInherited
	case c.Set == 0:
		return ReadyNotTrue
	case c.States() == ir.True:
		return ReadyRaised
	case c.States()&ir.True == 0:
		return ReadyLowered
	}
	return ReadyComputed
}

// Condition types that are not constants.
const (
	AnyType  = "*" // followed by a number: the element that stands for all others in one loop
	SomeType = "?" // followed by a number: the value of that symbol; alone: any one element
	// OtherType is followed by a number too. It is for a type that is known not to be the ready condition.
	OtherType = SomeType + "+"
)

// IsConstantType reports whether a condition type is known.
func IsConstantType(name string) bool {
	return name != "" && !strings.HasPrefix(name, AnyType) && !strings.HasPrefix(name, SomeType)
}

// Conditions sums up what a reconciler does with the conditions of its primary, on all paths.
type Conditions struct {
	// Writes has an entry for each type that it writes or removes.
	Writes map[string]*ConditionWrites
	// Initial holds the types that it initializes, Declared those that a condition set lists, and
	// ReadyInputs those that the ready condition is computed from.
	Initial, Declared, ReadyInputs map[string]bool
	// Delegated holds the types that a library's helper sets and stores for it.
	Delegated []string
	// Open is set if it may write conditions whose types are not known.
	Open bool
}

// ConditionWrites sums up the writes of one condition.
type ConditionWrites struct {
	Part   *Path
	States ir.States
	// Raise is the first site that may make it True, if there is one.
	Raise Site
	// Again is set if it may be made True when it is True already.
	Again bool
}

// CanRaise reports whether some path makes a condition True.
func (c *Conditions) CanRaise(conditionType string) bool {
	w := c.Writes[conditionType]
	return w != nil && w.Raise.IsValid()
}

// FeedsReady reports whether the ready condition is computed from another.
func (c *Conditions) FeedsReady(conditionType string) bool {
	return c.ReadyInputs[conditionType] || c.ReadyInputs[AnyType]
}

// Written returns the types that some path gives a status, sorted.
func (c *Conditions) Written() []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(c.Writes)), func(name string) bool { return c.Writes[name].States&ir.Present == 0 })
}

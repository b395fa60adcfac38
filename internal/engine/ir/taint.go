package ir

import (
	"slices"
	"strings"
)

// A TaintKind is something that a value may have been made from. Kinds are bits, so that they can be tested together.
type TaintKind uint8

// The kinds of taint.
const (
	Clock     TaintKind = 1 << iota // the current time, to the second or finer
	MapOrder                        // a slice or a string follows the order of a map
	ListOrder                       // or that in which a cache has listed objects
	ErrorText                       // what an error says
	// OtherTime is for a part that may hold another time, or none, in place of a Clock.
	OtherTime

	// Order is the kinds that a sort takes away.
	Order = MapOrder | ListOrder
	// AnyTaint is all the kinds.
	AnyTaint = Clock | Order | ErrorText | OtherTime
)

// A Part is a chain of Go fields below a value, each followed by a dot. [Elements] stands for those of a slice,
// and pointers do not show. The empty Part is the value itself.
type Part string

// Elements is any element of a slice or an array.
const Elements Part = "*."

// FieldPart returns the part that is one field.
func FieldPart(name string) Part { return Part(name + ".") }

// Fields returns the names of the fields on the way to the part.
func (p Part) Fields() []string {
	return strings.FieldsFunc(string(p), func(r rune) bool { return r == '.' || r == '*' })
}

// Last returns the last of those, or "".
func (p Part) Last() string {
	fields := strings.TrimRight(string(p), "*.")
	return fields[strings.LastIndexByte(fields, '.')+1:]
}

// Below returns the rest of the way from another part, and whether p is that or lies below it.
func (p Part) Below(other Part) (Part, bool) {
	rest, ok := strings.CutPrefix(string(p), string(other))
	return Part(rest), ok
}

// A Taint says that a part of a value may have been made from something, on some path. Graphs leave out how
// messages and lists are computed, so this is worked out beforehand, for all paths at once.
type Taint struct {
	// Kind is one kind. For a parameter it is all those that pass from the argument.
	Kind TaintKind
	In   Part
	// Func is where the taint arises, and Pos the call or the loop. For a parameter it is the function that has that.
	Func FuncName
	Pos  Pos
	// Looped is set once Pos is that of a loop.
	Looped bool
	// Param is 1 more than the position of a parameter, if the taints are those of the part From of its argument.
	// With Flat, those of what lies below that part do not count.
	Param int32
	From  Part
	Flat  bool
}

// maxPartDepth bounds a [Part], which a type that holds itself would let grow for ever.
const maxPartDepth = 6

// Taints is a small set. Its methods change neither it nor their arguments.
type Taints []Taint

// maxParamTaints bounds the taints of a value that only stand for those of an argument.
const maxParamTaints = 24

// Union returns the taints of both sets.
func (ts Taints) Union(more Taints) Taints {
	if len(ts) == 0 {
		return more
	}
	ts = slices.Clip(ts)
	for _, t := range more {
		if (t.Param == 0 || len(ts) < maxParamTaints) && !slices.Contains(ts, t) {
			ts = append(ts, t)
		}
	}
	return ts
}

// Map returns the taints as a function changes them. It drops those that are left with no kind.
func (ts Taints) Map(change func(Taint) Taint) Taints {
	var out Taints
	for _, t := range ts {
		t = change(t)
		if t.Kind != 0 && strings.Count(string(t.In), ".") <= maxPartDepth && strings.Count(string(t.From), ".") <= maxPartDepth && !slices.Contains(out, t) {
			out = append(out, t)
		}
	}
	return out
}

// Only returns the taints of some kinds.
func (ts Taints) Only(kinds TaintKind) Taints {
	return ts.Map(func(t Taint) Taint { t.Kind &= kinds; return t })
}

// At returns the taints of a part of the value.
func (ts Taints) At(part Part) Taints {
	if part == "" {
		return ts
	}
	return ts.Map(func(t Taint) Taint {
		if rest, ok := t.In.Below(part); ok {
			t.In = rest
		} else if rest, ok := part.Below(t.In); ok && t.Param != 0 && !t.Flat {
			t.In, t.From = "", t.From+rest
		} else {
			t.Kind = 0
		}
		return t
	})
}

// Under returns the taints of something that holds the value in a part.
func (ts Taints) Under(part Part) Taints {
	if part == "" {
		return ts
	}
	return ts.Map(func(t Taint) Taint { t.In = part + t.In; return t })
}

// Own returns the taints of the value itself, as opposed to those of its parts.
func (ts Taints) Own() Taints {
	return ts.Map(func(t Taint) Taint {
		if t.Flat = t.Param != 0; t.In != "" {
			t.Kind = 0
		}
		return t
	})
}

// Given returns what the taint of a parameter stands for, given the taints of the argument.
func (t Taint) Given(argument Taints) Taints {
	if argument = argument.At(t.From).Only(t.Kind); t.Flat {
		argument = argument.Own()
	}
	return argument.Under(t.In)
}

// FuncTaints says what a function does with tainted values.
type FuncTaints struct {
	// Results has the taints of each result.
	Results []Taints
	// Fills and Sorts say what it does to the memory behind its arguments.
	Fills []Fill
	Sorts []ParamPart
	// Uses are in the order of the code. Needs has a bit for each parameter whose taints one of them has.
	Uses  []Use
	Needs uint32
}

// A Fill is what a function puts behind the pointer or the slice that is one of its parameters.
type Fill struct {
	Param  int32
	Taints Taints
}

// A ParamPart is a part of a parameter, whose position counts from 0. With -1 it is a part of any other variable.
type ParamPart struct {
	Param int32
	Part  Part
}

// A Use is a tainted value that is assigned, or is an argument of a call.
type Use struct {
	Pos Pos
	// Arg is its position among the arguments of the instruction.
	Arg int32
	// Call is not set for an assignment. To is then the part of a variable that is assigned, and Status is
	// set if that lies in the status of some object.
	Call, Status bool
	To           Part
	Taints       Taints
}

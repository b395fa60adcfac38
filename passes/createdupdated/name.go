package createdupdated

import (
	"fmt"
	"regexp"
	"slices"

	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
)

// A name tells objects of one kind apart by the words that their names are made from. The primary's own name
// counts for nothing, so both of these are {"door"}:
//
//	g.Name + "-door"
//	fmt.Sprintf("%s-door", req.Name)
type name struct {
	words []string // sorted
	// vague is set if some part was not followed. The words are then hints, such as those of a builder's name.
	vague bool
}

func (n name) with(other name) name {
	return name{slices.Compact(slices.Sorted(slices.Values(slices.Concat(n.words, other.words)))), n.vague || other.vague}
}

// A likeness is how sure it is that two names are the same.
type likeness int

const (
	different likeness = iota
	undecided
	similar
	same
)

// like compares a name with that of a key.
func (n name) like(key name) likeness {
	switch {
	case slices.Equal(n.words, key.words) && (len(n.words) > 0 || !n.vague && !key.vague):
		return same
	case !n.vague && !key.vague:
		return different
	case len(key.words) > 0 && len(trace.Union(n.words, key.words)) == len(n.words):
		return similar
	}
	return undecided
}

// nameFor returns the name of the object that a call to the API server reads or writes.
func (c *code) nameFor(api *call) name {
	if api.element != nil {
		return c.nameOf(api.element.field(objectMeta, "Name"), maxParts)
	}

	return c.nameIn(frameOf(api.at.Context), api.at.Instruction(), maxParts)
}

// maxParts bounds the depth to which a name is taken apart.
const maxParts = 8

func (c *code) nameIn(f *frame, call *ir.Instr, depth int) name {
	switch model := call.Call.Model; model.Effect {
	case ir.Get:
		return c.nameOf(f.argument(call, model.Operand).field("Name"), depth)
	case ir.Fetch:
		return c.nameOf(f.argument(call, model.Operand), depth)
	case ir.Create, ir.Update, ir.UpdateCopy, ir.SubUpdate, ir.SubPatch, ir.UpdateStatus, ir.CreateOrUpdate, ir.CreateOrPatch:
		return c.nameOf(f.argument(call, model.Object).field(objectMeta, "Name"), depth)
	}
	return name{vague: true}
}

func (c *code) nameOf(v value, depth int) name {
	v, single := source(c.Program, v)
	if v.op == 0 || depth == 0 {
		return name{vague: true}
	}
	if text, ok := v.constant(); ok {
		return name{vague: text.Kind != ir.ConstString}.with(wordsOf(text.Text))
	}
	def, call := v.definition(), v.call()
	switch {
	case !single:
	case def != nil && def.Op == ir.OpAdd:
		return c.nameOf(v.frame.value(def.Args[0]), depth-1).with(c.nameOf(v.frame.value(def.Args[1]), depth-1))
	case slices.Contains(v.fields, spec), slices.Contains(v.fields, status):
		return fieldsOf(v.fields)
	case v.isGiven():
		return fieldsOf(v.fields)
	case call != nil && call.Call.Model.Effect == ir.Fetch:
		return c.nameIn(v.frame, call, depth-1)
	case call != nil && call.Call.Model.Effect == ir.Message:
		return c.hinted(c.nameWritten(c.callAt(c.Source.PlaceIn(v.frame.fn, call.Pos).Pos), depth), v.frame.inputs)
	case call != nil && call.Call.Name == keyToString:
		return c.nameOf(v.frame.value(call.Args[0]).field("Name"), depth-1)
	case call != nil:
		n := c.nameReturned(c.callAt(c.Source.PlaceIn(v.frame.fn, call.Pos).Pos), v.fields, depth)
		if n.vague {
			n = n.with(wordsOf(ir.TypeName(call.Call.Name).Short()))
		}
		return c.hinted(n, v.frame.values(call.Args))
	default:
		if get := c.filledBy(v); get != nil && !slices.Contains(v.fields, "Name") {
			return fieldsOf(v.fields)
		} else if get != nil {
			return c.nameIn(v.frame, get, depth-1)
		}
	}
	return name{[]string{fmt.Sprint(v.frame.fn.Name, v.op, v.fields)}, true} // it is only like itself
}

const keyToString = "k8s.io/apimachinery/pkg/types.NamespacedName.String"

// filledBy returns the first Get into a variable in its own function, or nil.
func (c *code) filledBy(v value) *ir.Instr {
	for in := range v.frame.fn.Instrs {
		if in.Op == ir.OpCall && in.Call.Model.Effect == ir.Get {
			if into, _ := source(c.Program, v.frame.argument(in, in.Call.Model.Object)); into.frame == v.frame && into.op == v.op {
				return in
			}
		}
	}
	return nil
}

// hinted adds to a vague name the constants among the arguments that it may be made from.
func (c *code) hinted(n name, arguments []value) name {
	if !n.vague {
		return n
	}
	for _, v := range arguments {
		v, _ = source(c.Program, v)
		if text, _ := v.constant(); text.Kind == ir.ConstString {
			n = n.with(wordsOf(text.Text))
		}
	}
	return n
}

func fieldsOf(fields []string) name {
	return name{}.with(name{words: trace.Without(fields, func(f string) bool { return f == objectMeta || f == "NamespacedName" || f == "Name" })})
}

var (
	formatVerb = regexp.MustCompile(`%[^a-zA-Z]*[a-zA-Z]`)
	digits     = regexp.MustCompile(`[0-9]+`)
)

func wordsOf(text string) name {
	text = formatVerb.ReplaceAllString(text, " ")
	return name{}.with(name{words: append(ir.Words(text), digits.FindAllString(text, -1)...)})
}

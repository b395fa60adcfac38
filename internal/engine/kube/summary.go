package kube

import (
	"slices"

	"github.com/reconcilelint/reconcilelint/internal/engine/interp"
	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
	"github.com/reconcilelint/reconcilelint/internal/engine/model"
	"github.com/reconcilelint/reconcilelint/internal/engine/sym"
	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
)

// Flux, Cluster API and lib-common compute one condition from others when asked to.

// summed returns the states of a summary that can be True, and can be otherwise.
func summed(canBeTrue, canBeLow bool) ir.States {
	return ir.True*ir.States(sym.Bit(canBeTrue)) | (ir.False|ir.Unknown)*ir.States(sym.Bit(canBeLow))
}

// sumPresent returns the states of a summary of all the conditions that are there, and what it says if True.
func sumPresent(c *interp.Call, l *sym.List) (ir.States, trace.Provenance) {
	o := c.State.Fork().AllPresent(l, ir.True, nil, c.At)
	if o[0].State == nil {
		o[0].Provenance = nil
	}
	return summed(o[0].State != nil, o[1].State != nil), o[0].Provenance
}

func summarize(k *Model, c *interp.Call) []*interp.State {
	if summary, ok := k.summary(c); ok {
		return k.set(c, summary)
	}
	return c.Succeed()
}

func newSummary(k *Model, c *interp.Call) []*interp.State {
	summary, _ := k.summary(c)
	return returnCondition(c, summary, nil)
}

// A tally is what the inputs of a summary may be, given their polarities.
type tally struct {
	// Each says that some input may be so.
	good, bad, unknown, absent bool
	// Each says that some input is so on every path.
	surelyGood, surelyBad, surelyPresent, surelyKnown bool
}

func (t *tally) add(have, good ir.States) {
	bad := (ir.True | ir.False) &^ good
	t.good, t.bad, t.unknown, t.absent = t.good || have&good != 0, t.bad || have&bad != 0, t.unknown || have&ir.Unknown != 0, t.absent || have&ir.Absent != 0
	t.surelyGood, t.surelyBad = t.surelyGood || have == good, t.surelyBad || have == bad
	t.surelyPresent, t.surelyKnown = t.surelyPresent || have&ir.Absent == 0, t.surelyKnown || have&(ir.Absent|ir.Unknown) == 0
}

// ranked returns the states of a summary that skips absent inputs, and in which a good input outranks an Unknown one.
func (t *tally) ranked() ir.States {
	return summed(!t.surelyBad && (t.good || !t.surelyPresent), t.bad || t.unknown && !t.surelyKnown)
}

// summary computes a Flux or Cluster API summary. It reports false if there is nothing to sum up.
func (k *Model) summary(c *interp.Call) (trace.Condition, bool) {
	s, l := c.State, c.State.View(listOf(c))
	out := trace.Condition{Type: typeOf(c), Set: ir.Present}
	inputs, negative, known := summaryInputs(c.Args[len(c.Args)-1])
	// Only in Cluster API's new summary, whose function has a result, must every input be good.
	strict, ofAll := len(c.Callee.Results) > 0, len(inputs) == 0
	if !known || slices.Contains(negative, out.Type) {
		return out, true
	}
	var t tally
	if ofAll {
		if inputs = sym.Types(l, l); s.MayHoldOthers(l) {
			t.add(ir.AnyState, ir.True)
		}
	}
	var inherited, unknown []string
	allMayBeGood := true
	for _, name := range inputs {
		if name == out.Type && !strict {
			continue
		}
		input, good := s.Condition(l, name), ir.True
		if slices.Contains(negative, name) {
			good = ir.False
		}
		t.add(input.States(), good)
		allMayBeGood = allMayBeGood && input.States()&(good|ir.Absent) != 0
		if input.Old&good&ir.True != 0 {
			inherited = append(inherited, name)
		} else if input.States() == ir.Unknown && good == ir.True {
			unknown = append(unknown, name)
		}
	}
	if out.Set = t.ranked(); strict {
		out.Set = summed(allMayBeGood, t.bad || t.unknown || t.absent)
	}
	if l.Own && out.Type == k.Primary.Ready {
		if out.Inputs = inherited; ofAll {
			inputs, out.Inputs = []string{trace.AnyType}, []string{trace.AnyType}
		}
		if t.surelyGood && !strict {
			out.Inputs = append(out.Inputs, unknown...) // they are outranked, so Ready stays as it was
		}
		for _, name := range inputs {
			k.Conditions.ReadyInputs[name] = true
		}
	}
	return out, t.good || t.bad || t.unknown || strict
}

func summaryOption(c *interp.Call) *sym.Value {
	return &sym.Value{Kind: sym.KindHandle, Handle: sym.SummaryInputs, Items: []*sym.Value{c.Operand()}, N: int64(c.Model().States)}
}

// summaryInputs reads the options of a summary, and reports whether it could read them all.
func summaryInputs(options *sym.Value) (inputs, negative []string, known bool) {
	if !options.IsZero() && (options.Kind != sym.KindSlice || options.Partial) {
		return nil, nil, false
	}
	for _, option := range options.Items {
		good, list := model.SummaryOption(option.Type.Name), option
		if option.IsHandle(sym.SummaryInputs) {
			good, list = ir.States(option.N), option.Items[0]
		}
		switch names, all := texts(list); {
		case option.Type.Name.Short() == "CustomMergeStrategy":
			return nil, nil, false // it may hold the polarities
		case option.Text == model.LatestGenerationOnly:
			return nil, nil, false
		case good != ir.True && good != ir.False || list.IsZero():
		case !all || list.Kind != sym.KindSlice:
			return nil, nil, false
		case good == ir.True:
			inputs = append(inputs, names...)
		default:
			negative = append(negative, names...)
		}
	}
	return inputs, negative, true
}

// texts returns the items of a value that are constant strings, and whether those are all that it has.
func texts(v *sym.Value) (names []string, all bool) {
	for _, item := range v.Items {
		if item.Kind == sym.KindString {
			names = append(names, item.Text)
		}
	}
	return names, len(names) == len(v.Items) && !v.Partial
}

func allPresentTrue(_ *Model, c *interp.Call) []*interp.State {
	return c.State.AllPresent(c.State.View(listOf(c)), ir.True, []string{c.Model().Text}, c.At).Booleans()
}

// mirrorWorst is lib-common's Mirror. It copies a Ready that is True whatever the others say, and is otherwise
// True only if all in the list are.
func mirrorWorst(_ *Model, c *interp.Call) []*interp.State {
	l, worst := listOf(c), trace.Condition{Type: c.State.ConditionType(c.Operand()), Set: ir.Present}
	if !c.State.View(l).Own {
		return returnCondition(c, worst, nil)
	}
	var out []*interp.State
	for edge, taken := range c.State.Split(l, "Ready", ir.True, c.At).Taken {
		s, call := taken.State, *c
		call.State = s
		switch {
		case edge == 1:
			var why trace.Provenance
			worst.Set, why = sumPresent(&call, s.View(l))
			out = append(out, returnCondition(&call, worst, why)...)
		case worst.Type == "Ready":
			out = append(out, call.Succeed(s.Allocate(c.At, 0, ir.Type{}, s.Element(s.View(l).ValueAt(l.Node), "Ready")))...)
		default:
			out = append(out, returnCondition(&call, trace.Condition{Type: worst.Type, Set: ir.True}, nil)...)
		}
	}
	return out
}

package statuslost

import (
	"slices"
	"strings"

	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
)

// skipsWrite reports whether a path that ends without the write which others make leaves something new unstored. It
// does not if a later step has failed, as the retry makes the edit again.
//
//	w.Status.Endpoint = endpoint
//	if meta.SetStatusCondition(&w.Status.Conditions, ready) {
//		return r.Status().Update(ctx, w)
func (j *jury) skipsWrite(exit *trace.Exit, e *edit) bool {
	// What follows from the spec was stored by the pass that recorded the generation.
	if e.passed || e.failed || e.guessed || exit.Last.Observed || j.isRead(e.part) {
		return false
	}
	if slices.ContainsFunc(j.writes, func(write trace.Site) bool { return e.at.LeadsTo(write) && j.tied(e.at, write) }) {
		return false
	}
	return e.beside == nil || !j.changesOnlyWith(e)
}

// isRead reports whether the pass looks at a part of the status anywhere. It may then know that the edit changes
// nothing, in ways that leave no record:
//
//	changed := !slices.Equal(w.Status.Zones, zones)
//	w.Status.Zones = zones
func (j *jury) isRead(part *trace.Path) bool {
	if part.IsCondition() {
		for _, read := range trace.All[trace.ReadCondition](&j.r.Trace) {
			if read.Type == part.ConditionType() {
				return true
			}
		}
		return false
	}
	if j.loaded == nil {
		j.loaded = loadedFields(j.r)
	}
	for ; part.Parent != nil && part.Parent.Parent != nil; part = part.Parent {
		if j.loaded[part.Name] {
			return true
		}
	}
	return false
}

// loadedFields returns the names of the fields that are read in the functions that a reconciler has entered.
func loadedFields(r *trace.Reconciler) map[string]bool {
	names, seen := map[string]bool{}, map[*ir.Func]bool{}
	for _, ctx := range r.Contexts {
		if seen[ctx.Func] {
			continue
		}
		seen[ctx.Func] = true
		addresses := map[ir.Operand]string{}
		for _, block := range ctx.Func.Blocks {
			for _, in := range block.Instrs {
				switch in.Op {
				case ir.OpFieldAddr:
					addresses[in.Dst] = in.Field.Name
				case ir.OpField:
					names[in.Field.Name] = true
				case ir.OpLoad:
					names[addresses[in.Args[0]]] = true
				}
			}
		}
	}
	return names
}

// changesOnlyWith reports whether an edit has nothing to say while the part beside it is unchanged. That holds of
// the time, and of a constant that is set whenever that part is: the pass that stored one stored both.
func (j *jury) changesOnlyWith(e *edit) bool {
	if in := e.at.Instruction(); !e.part.IsCondition() && in.Op == ir.OpStore && readsClock(spell(e.at.Context, in.Args[1], maxSpelled)) {
		return true
	}
	return j.isConstant(e) && (j.changes[e.beside] == nil || slices.ContainsFunc(j.changes[e.beside], func(at trace.Site) bool { return len(j.apart(e.at, at)) == 0 }))
}

func readsClock(value string) bool {
	return strings.Contains(value, "time.Now(") || strings.Contains(value, "k8s.io/apimachinery/pkg/apis/meta/v1.Now")
}

// isConstant reports whether an edit gives the same value on every path. Of a condition only the status counts.
func (j *jury) isConstant(e *edit) bool {
	if !e.part.IsCondition() {
		in := e.at.Instruction()
		return in.Op == ir.OpStore && spell(e.at.Context, in.Args[1], maxSpelled) == ""
	}
	var states ir.States
	for event, set := range trace.All[trace.SetCondition](&j.r.Trace) {
		if event.At == e.at && set.Part == e.part {
			states |= set.After.Set
		}
	}
	return states&(states-1) == 0
}

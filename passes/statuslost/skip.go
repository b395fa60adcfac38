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
func (j *jury) skipsWrite(e *edit) bool {
	if e.passed || e.failed || slices.ContainsFunc(j.writes, func(write trace.Site) bool { return e.at.LeadsTo(write) && j.tied(e.at, write) }) {
		return false
	}
	return e.beside == nil || !j.changesOnlyWith(e)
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

package exit

import (
	"slices"

	"github.com/reconcilelint/reconcilelint/internal/engine/interp"
	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
	"github.com/reconcilelint/reconcilelint/internal/engine/kube"
	"github.com/reconcilelint/reconcilelint/internal/engine/sym"
	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
)

// beganUnready reports whether some paths began with a status that no pass ends with while it is ready.
// A marker that is only ever stored beside Ready=False says so:
//
//	if w.Status.Operation == "moving" {
//		return r.followMove(ctx, w)
//
// That holds by induction over the passes, for a field that is this reconciler's. It is taken to be if the
// reconciler assigns it, so a second writer of the same field is not seen.
func (r *Run) beganUnready(s *interp.State) bool {
	t := &r.Machine.Trace
	if trace.Has[trace.Lend](t) || r.Primary.ReadyField == nil && kube.StoredConditions(s).Get(r.Primary.Ready).Set != 0 {
		return false
	}
	return slices.ContainsFunc(s.TestedInStatus(), func(field *sym.Node) bool {
		if field == r.Primary.ReadyField || !r.assigns(field) {
			return false
		}
		// A state machine has left its empty phase by the time that it is ready, whatever the joins have kept of that.
		words := ir.Words(field.Name)
		isNew := s.Resolve(field.Symbol()).IsZero() && (slices.Contains(words, "phase") || slices.Contains(words, "state"))
		return isNew || !slices.ContainsFunc(r.ends, func(end *interp.State) bool { return r.mayLeadTo(end, s, field) })
	})
}

func (r *Run) assigns(field *sym.Node) bool {
	for _, store := range trace.All[trace.Store](&r.Machine.Trace) {
		if store.Part == &field.Path {
			return true
		}
	}
	return false
}

// mayLeadTo reports whether a pass that ends in one state may leave the object ready, and with a field as
// another began with it, without having found it so.
func (r *Run) mayLeadTo(end, next *interp.State, field *sym.Node) bool {
	switch p := of(end); {
	case p.Stored == nil || p.Deleting == trace.Yes:
		return false
	case end.Escaped:
		return true
	}
	stored := kube.StoredStatus(end)
	v, ready := end.Part(stored, field), r.storedReady(end)
	if ready == trace.ReadyLowered || ready == trace.ReadyNotTrue {
		return false
	}
	kept := ready == trace.ReadyInherited && (r.Primary.ReadyField != nil || kube.StoredConditions(end).Get(r.Primary.Ready).Set&ir.True == 0)
	return (!kept || !v.Is(field)) && !next.Excludes(field, v, &end.Facts)
}

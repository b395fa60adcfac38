package exit

import (
	"slices"

	"github.com/reconcilelint/reconcilelint/internal/engine/interp"
	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
	"github.com/reconcilelint/reconcilelint/internal/engine/kube"
	"github.com/reconcilelint/reconcilelint/internal/engine/model"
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
		return isNew || !slices.ContainsFunc(r.handoversOf(field), func(h handover) bool { return h.mayLeadTo(s, field) })
	})
}

// leavesIdentifier reports whether some paths end with a field that names something, and that each has filled in or
// found so. What they computed is not known, but an identifier is not empty:
//
//	if w.Status.VolumeID == "" {
//		id, err := r.Depot.Create(ctx, w.Name)
//		...
//		w.Status.VolumeID = id
func leavesIdentifier(end *interp.State, field *sym.Node) bool {
	cleared := false
	return model.NamesIdentifier(field.Name) && end.Last.Behind(func(e *trace.Event) bool {
		switch what := e.What.(type) {
		case trace.Assign:
			cleared = cleared || what.Part == &field.Path && slices.ContainsFunc(what.Value.Constants(), isEmpty)
			return what.Part == &field.Path
		case trace.TestStatus:
			return what.Part == &field.Path && isEmpty(what.With) != what.Equal
		}
		return false
	}) && !cleared
}

func isEmpty(c ir.Const) bool { return c.Kind == ir.ConstZero }

func (r *Run) assigns(field *sym.Node) bool {
	for _, store := range trace.All[trace.Store](&r.Machine.Trace) {
		if store.Part == &field.Path {
			return true
		}
	}
	return false
}

// A handover is how a pass leaves a field for the next, on an object that may be ready.
type handover struct {
	end *interp.State
	// value is nil if it is not known.
	value *sym.Value
	// filled is set if that is taken not to be empty.
	filled bool
}

// mayLeadTo reports whether another pass may have begun with the field as this one left it.
func (h handover) mayLeadTo(next *interp.State, field *sym.Node) bool {
	if h.filled && next.Resolve(field.Symbol()).IsZero() {
		return false
	}
	return h.value == nil || !next.Excludes(field, h.value, &h.end.Facts)
}

// handoversOf leaves out the passes that found the object ready, and the field as they left it.
func (r *Run) handoversOf(field *sym.Node) []handover {
	found, known := r.handovers[field]
	if known {
		return found
	}
	for _, end := range r.ends {
		switch {
		case of(end).Stored == nil || of(end).Deleting == trace.Yes:
		case end.Escaped:
			found = append(found, handover{end: end})
		default:
			v, ready := end.Part(kube.StoredStatus(end), field), r.storedReady(end)
			kept := ready == trace.ReadyInherited && (r.Primary.ReadyField != nil || kube.StoredConditions(end).Get(r.Primary.Ready).Set&ir.True == 0)
			if ready != trace.ReadyLowered && ready != trace.ReadyNotTrue && (!kept || !v.Is(field)) {
				found = append(found, handover{end, v, leavesIdentifier(end, field)})
			}
		}
	}
	r.handovers[field] = found
	return found
}

package statuslost

import (
	"slices"

	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
)

// madeUpFor reports whether Crossplane's managed reconciler reverts an edit that another pass makes good. It
// writes the resource after Create and after a late initialization, and the next pass follows at once. So
// only a part that no path stores is missed:
//
//	func (e *external) Create(ctx context.Context, b *v1.Bucket) (managed.ExternalCreation, error) {
//		b.Status.AtProvider.ID = created.ID // which Observe never sets
func (j *jury) madeUpFor(e *edit) bool {
	if j.r.Framework != trace.Crossplane || !e.by.IsValid() || e.by.Context.Depth > 0 {
		return false
	}
	var writes []trace.Site // other than on deletion, which comes too late
	for event := range trace.All[trace.WriteStatus](&j.r.Trace) {
		if !event.Deleting {
			writes = trace.With(writes, event.At)
		}
	}
	for other := range j.interned {
		h := j.history[other.at]
		stored := h.needless || h.saved && (h.savedBy == nil || slices.ContainsFunc(h.savedBy, func(at trace.Site) bool { return slices.Contains(writes, at) }))
		if stored && (e.part.Under(other.part) || other.part.Under(e.part)) {
			return true
		}
	}
	return false
}

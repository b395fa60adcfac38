package sym

import (
	"cmp"

	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
)

// StampOf says where a value for an observed generation came from. It returns nil for the generation that the
// pass began with, and if there is no telling. A value that does not say where it was assigned gets the given site.
func (m *Memory) StampOf(v *Value, at *trace.Site) *trace.StampAt {
	var stamp trace.Stamp
	at = cmp.Or(v.At, at)
	switch p, refetch := &m.Primary, v.Provenance.First(trace.FromRefetch); {
	case p.Shape == nil || !at.IsValid():
		return nil
	case v.Is(p.Generation) && refetch != nil:
		stamp.Source, stamp.Fetch = trace.Refetched, refetch.At
	case v.At == nil: // it came with a whole struct
		return nil
	case v.Is(p.Observed):
		stamp.Source = trace.OldGeneration
	case v.Kind == KindInt && v.N > 0, v.Kind == KindSymbol && v.Node.Counted:
		stamp.Source = trace.Counted
	case v.Kind != KindSymbol || v.Node.Name != "Generation" && v.Node.Name != "ObservedGeneration":
		return nil
	case v.Node.Root.Key != nil && v.Node.Root.Type != "" && !p.IsType(v.Node.Root.Type):
		stamp.Source, stamp.Kind = trace.OtherGeneration, v.Node.Root.Type
	default:
		return nil
	}
	return &trace.StampAt{Stamp: stamp, At: *at}
}

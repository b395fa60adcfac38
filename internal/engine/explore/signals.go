package explore

import (
	"slices"

	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
)

var signalKinds = []struct {
	clue clueKind
	kind trace.SignalKind
}{
	{cWrote, trace.Wrote}, {cFirstGeneration, trace.FirstGeneration}, {cNeverObserved, trace.NeverObserved},
	{cEventKind, trace.EventKind}, {cSeen, trace.Seen},
}

// listSignals returns the branches that are taken on a signal alone.
func (r *run) listSignals() []trace.Signal {
	var out []trace.Signal
	for _, b := range r.branches {
		for edge, record := range b.edges {
			other := b.edges[1-edge]
			for _, k := range signalKinds {
				origin := record.clues.direct(k.clue)
				if record.always&k.clue == 0 || !other.taken || origin == nil || !b.alone(edge, k.clue) {
					continue
				}
				// If the other edge is only for failures and waits, the flag says "it went well".
				if k.clue == cWrote && (!other.plain || b.outcome) {
					continue
				}
				signal := trace.Signal{
					Kind: k.kind, At: r.place(b.at), Origin: trace.Note{At: r.place(origin.at), Text: origin.text},
					Work: r.workOn(b, edge), Otherwise: r.workOn(b, 1-edge), Cosmetic: b.marksOn(edge)&mCosmetic != 0,
				}
				if origin.step != nil {
					signal.Origin.Text = origin.step.name
					if !signal.Work.At.IsValid() {
						signal.Work = r.onlyWriteOn(b, edge)
					}
				}
				out = appendNew(out, signal)
			}
		}
	}
	return out
}

func (b *branch) marksOn(edge int) mark {
	var m mark
	for _, block := range b.exclusive(edge) {
		m |= b.at.ctx.marks[block]
	}
	return m
}

// workOn returns the first work that only one edge of a branch leads to.
func (r *run) workOn(b *branch, edge int) trace.Note {
	for _, block := range b.exclusive(edge) {
		if at, ok := b.at.ctx.work[block]; ok {
			call := mustWithin(at, b.at.ctx)
			return trace.Note{At: r.place(call), Text: calleeName(call)}
		}
	}
	return trace.Note{}
}

// onlyWriteOn returns a status field that is written on one edge of a branch and nowhere else.
func (r *run) onlyWriteOn(b *branch, edge int) trace.Note {
	blocks := b.exclusive(edge)
	var found trace.Note
	for part, w := range r.fieldWrites {
		elsewhere := slices.ContainsFunc(w.sites, func(at site) bool {
			within, ok := at.within(b.at.ctx)
			return !ok || !slices.Contains(blocks, within.block)
		})
		if name := "the only write of " + partName(part); !elsewhere && part != r.topField && (found.Text == "" || name < found.Text) {
			found = trace.Note{At: r.place(w.sites[0]), Text: name}
		}
	}
	return found
}

package explore

import (
	"slices"

	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
)

// describe fills in what a finished run found out about its reconciler.
func (r *run) describe(out *trace.Reconciler, top topChoice) {
	out.Primary, out.Kind = string(r.shape.Name), r.shape.Name.Short()
	out.PrimaryEvidence = trace.Note{At: out.At, Text: "given by the framework"}
	if r.fetchedAt.valid() {
		out.PrimaryEvidence = trace.Note{At: r.place(r.fetchedAt), Text: "fetched by the key that the reconciler is given"}
	}
	if r.observed != nil {
		out.GenerationField = r.observed.String()
	}
	out.Ready, out.ReadyEvidence = top.name(), trace.Note{At: top.at, Text: top.evidence}
	out.WritesStatus, out.ResetsReady = r.writesStatus, r.resetsOnNewGeneration
	out.SetsGeneration, out.Raises = r.places(r.bumps, ""), r.places(r.raises, r.top)
	out.DefersGeneration = slices.ContainsFunc(r.bumps, func(at site) bool { return at.ctx.deferred })
	out.NeverSetsGeneration = r.shape.Generation != nil && !r.shape.GenerationInherited && len(r.bumps) == 0 &&
		r.fieldWrites[r.observed] == nil && !r.escaped && !r.bumpedAnywhere(r.shape)
	for _, g := range r.gaps {
		if gap := (trace.Gap{Kind: g.kind, Note: r.note(g.remark)}); !slices.Contains(out.Gaps, gap) {
			out.Gaps = append(out.Gaps, gap)
		}
	}

	guards := r.guards()
	for _, g := range guards {
		out.Guards = append(out.Guards, g.Guard)
	}
	out.Policy, out.PolicyEvidence = r.policy(out.Guards)
	out.Exits = r.listExits(guards)
	out.Conditions = r.describeConditions()
	out.Signals = r.listSignals()
	out.Losses = r.listLosses()
	out.Trusts = r.listTrusts()
}

func (r *run) note(m remark) trace.Note { return trace.Note{At: r.place(m.at), Text: m.text} }

package explore

import (
	"slices"

	"github.com/reconcilelint/reconcilelint/internal/result"
)

// describe fills in what a finished run found out about its reconciler.
func (r *run) describe(out *result.Reconciler, top topChoice) {
	out.Primary, out.Kind = string(r.shape.Name), r.shape.Name.Short()
	out.PrimaryEvidence = result.Note{At: out.At, Text: "given by the framework"}
	if r.fetchedAt.valid() {
		out.PrimaryEvidence = result.Note{At: r.place(r.fetchedAt), Text: "fetched by the key that the reconciler is given"}
	}
	if r.observed != nil {
		out.GenerationField = r.observed.String()
	}
	out.Top, out.TopEvidence = top.name(), result.Note{At: top.at, Text: top.evidence}
	out.WritesStatus, out.ResetsTop = r.writesStatus, r.resetsOnNewGeneration
	out.Bumps, out.Raises = r.places(r.bumps, ""), r.places(r.raises, r.top)
	out.DefersBump = slices.ContainsFunc(r.bumps, func(at site) bool { return at.ctx.deferred })
	out.NeverBumped = r.shape.Generation != nil && !r.shape.GenerationInherited && len(r.bumps) == 0 &&
		r.fieldWrites[r.observed] == nil && !r.escaped && !r.bumpedAnywhere(r.shape)
	for _, g := range r.gaps {
		if gap := (result.Gap{Kind: g.kind, Note: r.note(g.remark)}); !slices.Contains(out.Gaps, gap) {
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

func (r *run) note(m remark) result.Note { return result.Note{At: r.place(m.at), Text: m.text} }

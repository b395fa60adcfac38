package outcome

import (
	"cmp"
	"slices"

	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
	"github.com/reconcilelint/reconcilelint/internal/settings"
)

// A Reconciler is the part of a [trace.Reconciler] that the command shows.
type Reconciler struct {
	Name      string
	At        trace.Place
	Framework trace.Framework

	Primary         string
	PrimaryEvidence trace.Note
	GenerationField string
	Ready           string
	ReadyEvidence   trace.Note
	Policy          settings.Policy
	PolicyEvidence  trace.Note

	WritesStatus, MayWriteStatus bool

	Exits      []Exit
	Gaps       []trace.Gap
	RuledOut   []trace.RuledOut
	Exceptions []Exception

	Controllers []Controller
	Finalizers  []trace.Finalizer
}

// An Exception is one that the engine made, with where.
type Exception struct {
	Name trace.Exception
	At   trace.Place
}

// An Exit is the part of a [trace.Exit] that the command shows.
type Exit struct {
	At, Return     trace.Place
	Class          trace.Class
	Exempt         trace.Exemption
	Retried        bool
	Cause          trace.Note
	Memory, Stored trace.Status
	Wrote, Unknown bool
	Wake           trace.Wake
}

// Describe copies what the command shows of a reconciler. Exits that differ only in other ways
// become one.
func Describe(pkg *trace.Package, r *trace.Reconciler) Reconciler {
	out := Reconciler{
		Name: r.Name, At: r.At, Framework: r.Framework,
		Primary: r.Primary, PrimaryEvidence: r.PrimaryEvidence,
		GenerationField: r.GenerationField,
		Ready:           r.Ready, ReadyEvidence: r.ReadyEvidence,
		Policy: r.Policy, PolicyEvidence: r.PolicyEvidence,
		WritesStatus: r.WritesStatus, MayWriteStatus: r.MayWriteStatus, Gaps: r.Gaps, RuledOut: r.RuledOut,
		Controllers: describeControllers(pkg, r), Finalizers: r.Finalizers,
	}
	for _, e := range r.Excepted {
		out.Exceptions = trace.With(out.Exceptions, Exception{e.Exception, e.At.Place()})
	}
	slices.SortStableFunc(out.Exceptions, func(a, b Exception) int { return cmp.Or(cmp.Compare(a.Name, b.Name), a.At.Compare(b.At)) })
	seen, wakes := map[Exit]bool{}, pkg.Wakes(r)
	for _, e := range r.Exits {
		exit := Exit{
			At: e.At, Return: e.Return, Class: e.Class, Exempt: e.Exempt, Retried: e.Retried, Cause: e.Cause,
			Memory: e.Memory, Stored: e.Stored, Wrote: e.Wrote, Unknown: e.Unknown, Wake: wakes[e],
		}
		if !seen[exit] {
			seen[exit] = true
			out.Exits = append(out.Exits, exit)
		}
	}
	return out
}

// Understood reports whether the engine saw everything that the reconciler does to its primary.
func (r Reconciler) Understood() bool { return len(r.Gaps) == 0 }

// LacksReady reports whether the reconciler writes a status in which nothing says "ready", which leaves
// earlyexit nothing to judge.
func (r Reconciler) LacksReady() bool { return r.WritesStatus && r.Ready == "" }

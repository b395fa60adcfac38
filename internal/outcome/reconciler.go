package outcome

import (
	"github.com/reconcilelint/reconcilelint/internal/result"
	"github.com/reconcilelint/reconcilelint/internal/settings"
)

// A Reconciler is the part of a [result.Reconciler] that the command shows.
type Reconciler struct {
	Name      string
	At        result.Place
	Framework result.Framework

	Primary         string
	PrimaryEvidence result.Note
	GenerationField string
	Top             string
	TopEvidence     result.Note
	Policy          settings.Policy
	PolicyEvidence  result.Note

	WritesStatus bool
	Exits        []Exit
	Gaps         []result.Gap
}

// An Exit is the part of a [result.Exit] that the command shows.
type Exit struct {
	At, Return     result.Place
	Class          result.Class
	Exempt         result.Exemption
	Retried        bool
	Cause          result.Note
	Memory, Stored result.Status
	Wrote, Unknown bool
}

// Describe copies what the command shows of a reconciler. Exits that differ only in other ways
// become one.
func Describe(r *result.Reconciler) Reconciler {
	out := Reconciler{
		Name: r.Name, At: r.At, Framework: r.Framework,
		Primary: r.Primary, PrimaryEvidence: r.PrimaryEvidence,
		GenerationField: r.GenerationField,
		Top:             r.Top, TopEvidence: r.TopEvidence,
		Policy: r.Policy, PolicyEvidence: r.PolicyEvidence,
		WritesStatus: r.WritesStatus, Gaps: r.Gaps,
	}
	seen := map[Exit]bool{}
	for _, e := range r.Exits {
		exit := Exit{
			At: e.At, Return: e.Return, Class: e.Class, Exempt: e.Exempt, Retried: e.Retried, Cause: e.Cause,
			Memory: e.Memory, Stored: e.Stored, Wrote: e.Wrote, Unknown: e.Unknown,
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

// LacksTop reports whether the reconciler writes a status in which nothing says "ready", which leaves
// earlyexit nothing to judge.
func (r Reconciler) LacksTop() bool { return r.WritesStatus && r.Top == "" }

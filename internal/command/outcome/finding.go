package outcome

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"go/token"
	"slices"

	"github.com/reconcilelint/reconcilelint/internal/report"
	"github.com/reconcilelint/reconcilelint/internal/report/catalog"
)

// A Finding is a reported finding, ready to print.
type Finding struct {
	report.Reported
	Package string
	// Fingerprint identifies the finding from one commit to the next.
	Fingerprint string
	// Fix is nil if no safe one is known.
	Fix *Fix
}

// Severity is the level as CI systems know it: a strict finding is a warning.
func (f Finding) Severity() catalog.Level {
	if f.Level == catalog.Error {
		return catalog.Error
	}
	return catalog.Warning
}

// A Fix is a set of edits that are made together or not at all.
type Fix struct {
	Message string
	Edits   []Edit
}

// An Edit replaces the bytes from Start up to End.
type Edit struct {
	File       File
	Start, End int
	NewText    string
}

// An Identity is what stays the same about a finding when lines shift, files are renamed and
// messages are reworded. Several findings may share one.
type Identity struct {
	Package  string
	Function string
	ID       catalog.ID
	Subject  string
}

// Identify returns the identity of one of the package's findings.
func (p *Package) Identify(f report.Reported) Identity {
	return Identity{Package: p.Path, Function: f.At.Func, ID: f.ID, Subject: f.Subject}
}

// Findings returns the findings of the run, grouped as the settings ask and sorted by place. Those
// for which accepted is true are left out; it is asked once for each exit, in order.
func (r *Run) Findings(accepted func(*Package, report.Reported) bool) []Finding {
	var all []Finding
	for _, p := range r.Packages {
		type site struct {
			id catalog.ID
			at token.Position
		}
		fingerprints := map[site]string{}
		occurrences := map[Identity]int{}
		var kept []report.Reported
		for _, f := range report.Ungroup(p.Findings) {
			id := p.Identify(f)
			sum := sha256.Sum256(fmt.Appendf(nil, "%q %q %q %q %d", id.Package, id.Function, id.ID, id.Subject, occurrences[id]))
			occurrences[id]++
			fingerprints[site{f.ID, f.At.Position}] = fmt.Sprintf("%x", sum[:16])
			if !accepted(p, f) {
				kept = append(kept, f)
			}
		}
		if !p.Settings.EachExit {
			kept = report.Group(kept)
		}
		for _, f := range kept {
			// A group has the fingerprint of its first exit, whichever it leads with.
			first := report.Ungroup([]report.Reported{f})[0]
			all = append(all, Finding{Reported: f, Package: p.Path, Fingerprint: fingerprints[site{f.ID, first.At.Position}], Fix: p.resolveFix(f)})
		}
	}
	slices.SortStableFunc(all, func(a, b Finding) int {
		return cmp.Or(ComparePositions(a.At.Position, b.At.Position), cmp.Compare(a.ID.Rank(), b.ID.Rank()))
	})
	return all
}

// resolveFix turns the first fix of a finding into byte offsets. It returns nil for one that reaches
// outside the package's own files.
func (p *Package) resolveFix(f report.Reported) *Fix {
	fixes := f.GroupFixes()
	if len(fixes) == 0 || len(fixes[0].TextEdits) == 0 {
		return nil
	}
	fix := &Fix{Message: fixes[0].Message}
	for _, e := range fixes[0].TextEdits {
		start, end := int(e.Pos), int(cmp.Or(e.End, e.Pos))
		i := slices.IndexFunc(p.Files, func(f File) bool { return f.Base <= start && start <= end && end <= f.Base+f.Size })
		if i < 0 {
			return nil
		}
		file := p.Files[i]
		fix.Edits = append(fix.Edits, Edit{File: file, Start: start - file.Base, End: end - file.Base, NewText: string(e.NewText)})
	}
	return fix
}

package report

import (
	"fmt"
	"slices"

	"github.com/reconcilelint/reconcilelint/internal/report/catalog"
)

// unignored deduplicates a check's findings and drops those in silent files or under an ignore comment.
// It adds one for each of the rule's ignore comments that matched nothing.
//
// It runs before the settings drop anything, so that a comment for a strict finding counts as used
// in a run that is not strict.
func (d *door) unignored(findings []Finding) []Finding {
	placed := make([]Finding, len(findings))
	for i, f := range findings {
		placed[i] = d.place(f)
	}

	used := make(map[*target]bool)
	kept := slices.DeleteFunc(deduplicate(placed), func(f Finding) bool {
		ignored := d.at(f.At.Pos).silent
		for _, name := range f.Names() {
			file := d.at(name.At.Pos)
			if file == nil {
				continue
			}
			for t, scope := range file.targets(d.rule) {
				if t.selector.Matches(name.ID) && scope.contains(name.At.Pos) {
					used[t], ignored = true, true
				}
			}
		}
		return ignored
	})
	if len(d.engine.Crashes) > 0 {
		return kept // a comment may be for a finding that the crash cost
	}
	for _, file := range d.files {
		for t := range file.targets(d.rule) {
			if !used[t] && d.couldMatch(t) {
				kept = append(kept, t.unused("remove it, or move it to the line above the finding"))
			}
		}
	}
	return kept
}

// place completes the places of a finding. It panics on one that breaks the contract of a [Check].
func (d *door) place(f Finding) Finding {
	if f.ID.Rank() < 0 || f.ID.Rule() != d.rule {
		panic(fmt.Sprintf("%q is no case of the rule", f.ID))
	}
	if f.At = d.complete(f.At); !f.At.Pos.IsValid() {
		panic(fmt.Sprintf("a finding of %s lies outside the package, at %s", f.ID, f.At.Position))
	}
	f.within, f.edited = enclosingFunc(d.at(f.At.Pos).syntax, f.At.Pos), d.functionsEdited(f)
	f.Path = slices.Clone(f.Path) // it may be the engine's, which other rules are reading
	for i := range f.Path {
		f.Path[i].At = d.complete(f.Path[i].At)
	}
	return f
}

// couldMatch reports whether any case that the target names is switched on.
func (d *door) couldMatch(t *target) bool {
	return slices.ContainsFunc(d.rule.Cases(), func(id catalog.ID) bool {
		return t.selector.Matches(id) && d.settings.Reports(id, id.Level())
	})
}

func (d *door) directiveMistakes() []Finding {
	var findings []Finding
	for _, file := range d.files {
		for _, directive := range file.directives {
			findings = append(findings, directive.mistakes()...)
		}
	}
	return findings
}

// wanted gives findings their levels, keeps those that the settings ask for, and groups them.
func (d *door) wanted(findings []Finding) []Reported {
	var kept []Reported
	for _, f := range findings {
		level := f.ID.Level()
		if f.Strict {
			level = catalog.Strict
		}
		if d.settings.Reports(f.ID, level) {
			f.At = d.complete(f.At)
			kept = append(kept, Reported{Finding: f, Level: level})
		}
	}
	if d.settings.EachExit {
		return Ungroup(kept)
	}
	return Group(kept)
}

package report

import (
	"maps"
	"os"
	"slices"

	"golang.org/x/tools/go/analysis"

	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
	"github.com/reconcilelint/reconcilelint/internal/report/accept"
	"github.com/reconcilelint/reconcilelint/internal/settings"
	"github.com/reconcilelint/reconcilelint/internal/smallfile"
)

// Sites describes a finding of a package as baselines know it: by its own name first, and then by its former ones.
func (f Finding) Sites(pkg string, sources *accept.Sources) accept.Finding {
	var sites accept.Finding
	for _, name := range f.Names() {
		sites = append(sites, sources.Site(pkg, name.At.Func, name.ID, name.Subject, name.At.Position))
	}
	return sites
}

// readBaseline returns the entries for a package in the baseline that its settings name. The rules share one reading.
func (s *shared) readBaseline(pass *analysis.Pass, chosen *settings.Settings) (accept.List, error) {
	s.baseline.Do(func() {
		if path := chosen.BaselineFile(); path != "" && !s.KeepAccepted {
			s.baseline.list, s.baseline.err = accept.Load(path, path, smallfile.ReadRegular)
			maps.DeleteFunc(s.baseline.list, func(key accept.Key, _ int) bool { return key.Package != pass.Pkg.Path() })
		}
	})
	return s.baseline.list, s.baseline.err
}

// unaccepted drops the findings that are excluded or in the baseline. Each exit of a group is judged on its own.
func (d *door) unaccepted(pass *analysis.Pass, reported []Reported) []Reported {
	if len(reported) == 0 || len(d.accepted) == 0 && len(d.settings.Exclude) == 0 {
		return reported
	}
	kept := slices.DeleteFunc(Ungroup(reported), func(f Reported) bool { return d.settings.Excludes(f.At.Position.Filename) })
	if len(d.accepted) > 0 {
		sources := accept.NewSources(func(name string) ([]byte, error) { return readSource(pass, name) })
		findings := make([]accept.Finding, len(kept))
		for i, f := range kept {
			findings[i] = f.Sites(pass.Pkg.Path(), sources)
		}
		accepted, _ := accept.NewMatcher(d.accepted).Match(findings)
		all := kept
		kept = nil
		for i, f := range all {
			if !accepted[i] {
				kept = append(kept, f)
			}
		}
	}
	if d.settings.EachExit {
		return kept
	}
	return Group(kept)
}

// readSource asks the driver, which has an editor's unsaved text. It does not give out the files that cgo rewrote.
func readSource(pass *analysis.Pass, name string) ([]byte, error) {
	if pass.ReadFile != nil {
		if text, err := pass.ReadFile(name); err == nil {
			return text, nil
		}
	}
	return os.ReadFile(name)
}

// withFormerSteps lets a baseline know a finding on a return by any step whose failure leaves there. Which of them
// is its subject depends on the excuses of its rule, and those differ from one release to the next.
func (d *door) withFormerSteps(findings []Finding) []Finding {
	for i, f := range findings {
		for _, r := range d.engine.Reconcilers {
			for _, e := range r.Exits {
				if f.Exit && e.Step != "" && e.Step != f.Subject && (e.ReadyReturn == f.At || e.GenerationReturn == f.At) {
					findings[i].Formerly = trace.With(findings[i].Formerly, Former{f.ID, f.At, e.Step})
				}
			}
		}
	}
	return findings
}

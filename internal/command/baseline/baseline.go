// Package baseline holds a whole run against the baseline files of a project, and makes such a file of a run.
// Which finding an entry accepts is for package accept to say.
package baseline

import (
	"os"
	"slices"

	"github.com/reconcilelint/reconcilelint/internal/command/outcome"
	"github.com/reconcilelint/reconcilelint/internal/report"
	"github.com/reconcilelint/reconcilelint/internal/report/accept"
	"github.com/reconcilelint/reconcilelint/internal/settings"
)

// A File is a baseline that has been read.
type File struct {
	Name string // for messages
	List accept.List
}

// An Entry is one of a [File].
type Entry = accept.Entry

// A Baseline gives the file for the packages that have some settings, or nil. The same file is the same pointer.
type Baseline func(*settings.Settings) (*File, error)

// Update returns the entries that accept every finding of the run, each exit on its own, and those of an older list
// that are for packages which the run left out.
func Update(old accept.List, run *outcome.Run) (found, kept accept.List) {
	found, kept = accept.List{}, accept.List{}
	sources, covered := accept.NewSources(os.ReadFile), coverageOf(run)
	for _, p := range run.Packages {
		for _, f := range p.Findings {
			found[f.Sites(p.Path, sources)[0].Key]++
		}
	}
	for key, count := range old {
		if covered.analyzed[key.Package] == nil && !covered.isGone(key.Package) {
			kept[key] = count
		}
	}
	return found, kept
}

// A Match is the baselines held against a run.
type Match struct {
	Accepted int
	// Mended are the entries that are no longer reported, each with how many of its findings went.
	Mended []Entry
	// Outdated names the files that have them.
	Outdated []string

	accepted outcome.Selection
}

// Match compares a run with its baselines. It returns nil if there is none.
func (b Baseline) Match(run *outcome.Run) (*Match, error) {
	var files []*File
	users := map[*File][]*outcome.Package{}
	// One that the command line names is there even if no package could be analyzed.
	for _, p := range append([]*outcome.Package{{Settings: &settings.Settings{}}}, run.Packages...) {
		file, err := b(p.Settings)
		if err != nil {
			return nil, err
		} else if file == nil {
			continue
		}
		if users[file] == nil {
			files = append(files, file)
		}
		users[file] = append(users[file], p)
	}
	if len(files) == 0 {
		return nil, nil
	}

	m := &Match{accepted: outcome.Selection{}}
	sources, covered := accept.NewSources(os.ReadFile), coverageOf(run)
	for _, file := range files {
		var refs []outcome.Ref
		var findings []accept.Finding
		for _, p := range users[file] {
			for _, f := range p.Findings {
				refs, findings = append(refs, p.Ref(f)), append(findings, f.Sites(p.Path, sources))
			}
		}
		accepted, unused := accept.NewMatcher(file.List).Match(findings)
		for i, ref := range refs {
			if m.accepted[ref] = accepted[i]; accepted[i] {
				m.Accepted++
			}
		}
		// An entry says nothing in a run that could not have reported it.
		mended := slices.DeleteFunc(unused.Entries(), func(e Entry) bool {
			if p := covered.analyzed[e.Package]; p != nil {
				return len(run.Crashes) > 0 || !slices.Contains(users[file], p) || !couldReport(p, e.Key, sources)
			}
			return !covered.isGone(e.Package)
		})
		if len(mended) > 0 {
			m.Mended, m.Outdated = append(m.Mended, mended...), append(m.Outdated, file.Name)
		}
	}
	return m, nil
}

// Accepts reports whether a baseline covers a finding. A nil match covers none.
func (m *Match) Accepts(p *outcome.Package, f report.Reported) bool {
	return m != nil && m.accepted[p.Ref(f)]
}

// Package baseline records the findings that a project has accepted for now, so that only new ones
// fail its builds.
package baseline

import (
	"cmp"
	"go/scanner"
	"go/token"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/reconcilelint/reconcilelint/internal/command/outcome"
	"github.com/reconcilelint/reconcilelint/internal/report"
	"github.com/reconcilelint/reconcilelint/internal/report/catalog"
)

// A Key describes a finding without a line number, a file name or a message, all of which change
// while the finding stays.
type Key struct {
	Package  string     `json:"package"`
	Function string     `json:"function"`
	ID       catalog.ID `json:"id"`
	Subject  string     `json:"subject"`
	// Code is the finding's line without comments and with single spaces.
	Code string `json:"code"`
}

// An Entry accepts Count findings with one key.
type Entry struct {
	Key
	Count int `json:"count"`
}

// A Baseline counts the accepted findings by key.
type Baseline map[Key]int

// Of returns the baseline that accepts every finding of the run. Each exit counts on its own.
func Of(run *outcome.Run) Baseline { return count(run, sources{}.key) }

func count(run *outcome.Run, key func(*outcome.Package, report.Reported) Key) Baseline {
	b := Baseline{}
	for _, p := range run.Packages {
		for _, f := range p.Findings {
			b[key(p, f)]++
		}
	}
	return b
}

// Entries returns the entries in order.
func (b Baseline) Entries() []Entry {
	entries := []Entry{}
	for _, key := range slices.SortedFunc(maps.Keys(b), compareKeys) {
		entries = append(entries, Entry{key, b[key]})
	}
	return entries
}

func compareKeys(a, b Key) int {
	return cmp.Or(cmp.Compare(a.Package, b.Package), cmp.Compare(a.Function, b.Function),
		cmp.Compare(a.ID, b.ID), cmp.Compare(a.Subject, b.Subject), cmp.Compare(a.Code, b.Code))
}

// A Match is a baseline held against a run.
type Match struct {
	Accepted int
	// Mended are the entries that are no longer reported, each with how many of its findings went.
	Mended []Entry

	baseline, found Baseline
	sources         sources
}

// Match compares the baseline with a run.
func (b Baseline) Match(run *outcome.Run) *Match {
	m := &Match{baseline: b, sources: sources{}}
	m.found = count(run, m.key)
	analyzed := map[string]*outcome.Package{}
	for _, p := range run.Packages {
		analyzed[p.Path] = p
	}
	for _, e := range b.Entries() {
		found := m.found[e.Key]
		if found <= e.Count {
			m.Accepted += found
		}
		// An entry says nothing in a run that could not have reported it.
		looked := run.WholeModule && !run.Failed() && !strings.HasSuffix(e.Package, "_test")
		if p := analyzed[e.Package]; p != nil {
			looked = len(run.Crashes) == 0 && (e.ID.Level() == "" || p.Settings.Reports(e.ID, e.ID.Level()))
		}
		if looked && found < e.Count {
			m.Mended = append(m.Mended, Entry{e.Key, e.Count - found})
		}
	}
	return m
}

// Accepts reports whether the baseline covers a finding. If a key has more findings than were
// accepted, nothing tells which is the new one, so none of them is covered.
func (m *Match) Accepts(p *outcome.Package, f report.Reported) bool {
	key := m.key(p, f)
	return m.found[key] <= m.baseline[key]
}

// key returns the key that the baseline knows a finding by, which may be one that an earlier release gave it.
func (m *Match) key(p *outcome.Package, f report.Reported) Key {
	for _, name := range f.Names() {
		then := report.Reported{Finding: report.Finding{ID: name.ID, At: name.At, Subject: name.Subject}}
		if key := m.sources.key(p, then); m.baseline[key] > 0 {
			return key
		}
	}
	return m.sources.key(p, f)
}

// sources holds the lines of each file that was asked for.
type sources map[string][]string

func (s sources) key(p *outcome.Package, f report.Reported) Key {
	at, id := f.At.Position, p.Identify(f)
	lines, ok := s[at.Filename]
	if !ok {
		text, _ := os.ReadFile(at.Filename) // a //line directive may name no file; the rest of the key must do then
		lines = strings.Split(string(text), "\n")
		s[at.Filename] = lines
	}
	key := Key{Package: id.Package, Function: id.Function, ID: id.ID, Subject: strings.ToValidUTF8(id.Subject, "?")}
	if at.Line >= 1 && at.Line <= len(lines) {
		key.Code = code(lines[at.Line-1])
	}
	return key
}

// code normalizes a line of Go, so that indenting it or commenting on it changes nothing.
func code(line string) string {
	file := token.NewFileSet().AddFile("", -1, len(line))
	var s scanner.Scanner
	s.Init(file, []byte(line), nil, scanner.ScanComments)
	var kept strings.Builder
	from, inComment := 0, false
	for tok := token.ILLEGAL; tok != token.EOF; {
		var pos token.Pos
		pos, tok, _ = s.Scan()
		offset := max(file.Offset(pos), from)
		if !inComment {
			kept.WriteString(line[from:offset])
		}
		from, inComment = offset, tok == token.COMMENT
	}
	return strings.ToValidUTF8(strings.Join(strings.Fields(kept.String()), " "), "?")
}

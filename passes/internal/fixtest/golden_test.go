package fixtest_test

import (
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/aymanbagabas/go-udiff"

	"github.com/reconcilelint/reconcilelint/internal/report/catalog"
)

// fixAll runs -fix on every fixture, checks all that a fix promises, and returns the result.
func fixAll(t *testing.T, m module, flags ...string) (sources, []finding) {
	lint := append(slices.Clip(flags), "-each-exit", "./...")
	fix := append([]string{"-fix"}, lint...)
	original, before := m.sources(t), m.lint(t, lint...)
	if len(withFix(before)) == 0 {
		t.Fatal("no finding has a fix")
	}
	m.lint(t, fix...)
	fixed, after := m.sources(t), m.lint(t, lint...)
	was := byDir(before)
	for dir, left := range byDir(after) {
		checkLeft(t, was[dir], withFix(was[dir]), left)
	}
	for name, text := range fixed {
		if text != original[name] {
			checkText(t, name, original[name], text)
		}
	}

	m.lint(t, fix...)
	for name, text := range m.sources(t) {
		checkSame(t, name+" after a second run", fixed[name], text)
	}
	t.Logf("%d of %d findings have a fix, and %d are left", len(withFix(before)), len(before), len(after))
	return fixed, after
}

func TestFixAll(t *testing.T) {
	m := newModule(t)
	original := m.sources(t)
	fixed, left := fixAll(t, m)

	// Each golden file has the edits to its package, and then the findings that have no fix.
	t.Run("golden", func(t *testing.T) {
		golden := map[string]string{}
		for _, name := range slices.Sorted(maps.Keys(original)) {
			if base := path.Base(name); strings.HasPrefix(name, "fixes/") {
				golden[path.Dir(name)] += udiff.Unified("a/"+base, "b/"+base, original[name], fixed[name])
			}
		}
		for dir, got := range golden {
			for _, f := range byDir(left)[dir] {
				got += "left: " + f.key() + "\n"
			}
			file := filepath.Join(fixturesDir, dir, "fix.golden")
			if *update {
				must(t, os.WriteFile(file, []byte(got), 0o644))
			}
			want, err := os.ReadFile(file)
			must(t, err)
			checkSame(t, file+" (go test -update rewrites it)", string(want), got)
		}
	})

	// The other drivers apply the edits once, to findings whose exits are grouped, and an editor does
	// not tidy up after them.
	for name, eol := range map[string]string{"LF": "\n", "CRLF": "\r\n"} {
		t.Run("one round of raw edits, "+name, func(t *testing.T) {
			m := newModule(t)
			files := withEndings(original, eol)
			m.write(t, files)
			m.write(t, sources{".reconcilelint.yml": "eachExit: false\n"})
			var edits []edit
			for _, f := range withFix(m.lint(t, "./...")) {
				edits = append(edits, f.Fix.Edits...)
			}
			maps.Copy(files, apply(t, files, edits))
			for name, want := range withEndings(fixed, eol) {
				checkSame(t, name, want, files[name])
			}
		})
	}

	t.Run("CRLF", func(t *testing.T) {
		m := newModule(t)
		m.write(t, withEndings(original, "\r\n"))
		got, _ := fixAll(t, m)
		for name, want := range withEndings(fixed, "\r\n") {
			checkSame(t, name, want, got[name])
		}
	})
}

func withEndings(files sources, eol string) sources {
	converted := sources{}
	for name, text := range files {
		converted[name] = strings.ReplaceAll(text, "\n", eol)
	}
	return converted
}

func TestFixAllStrict(t *testing.T) { fixAll(t, newModule(t), "-strict") }

func TestFixAllUnderOtherPolicies(t *testing.T) {
	for _, policy := range []string{"on-write", "success"} {
		t.Run(policy, func(t *testing.T) {
			m := newModule(t)
			m.write(t, sources{".reconcilelint.yml": "policy: " + policy + "\n"})
			fixAll(t, m)
		})
	}
}

func TestDisabledRuleKeepsTheReadyCondition(t *testing.T) {
	const dir, lowers = "./fixes/sibling", catalog.ObservedGenUnrecorded
	count := func(flags ...string) (reported, fixable int) {
		findings := slices.DeleteFunc(module(fixturesDir).lint(t, append(flags, dir)...), func(f finding) bool { return f.ID != lowers })
		return len(findings), len(withFix(findings))
	}
	if reported, fixable := count(); reported == 0 || fixable != reported {
		t.Errorf("by default, %d of %d findings have a fix, want all", fixable, reported)
	}
	if reported, fixable := count("-disable=earlyexit"); reported == 0 || fixable != 0 {
		t.Errorf("without earlyexit, %d of %d findings have a fix, want none", fixable, reported)
	}
}

// TestEachFixAlone gives every fix a copy of its package, as a quick fix must not count on any other.
func TestEachFixAlone(t *testing.T) {
	m := newModule(t)
	original, findings := m.sources(t), m.lint(t, "-each-exit", "./...")
	fixable := withFix(findings)
	dirOf := func(i int) string { return fmt.Sprintf("alone/%d/%s", i, fixable[i].dir()) }
	for i, f := range fixable {
		edited, files := apply(t, original, f.Fix.Edits), sources{}
		if len(edited) != 1 || edited[f.Location.File] == "" {
			t.Fatalf("%s: the fix for %s edits another file, which golangci-lint would leave out", f.dir(), f.key())
		}
		checkText(t, f.Location.File, original[f.Location.File], edited[f.Location.File])
		for name, text := range original {
			if path.Dir(name) == f.dir() {
				files[path.Join(dirOf(i), path.Base(name))] = text
			}
		}
		files[path.Join(dirOf(i), path.Base(f.Location.File))] = edited[f.Location.File]
		m.write(t, files)
	}
	before, after := byDir(findings), byDir(m.lint(t, "-each-exit", "./alone/..."))
	for i, f := range fixable {
		checkLeft(t, before[f.dir()], []finding{f}, after[dirOf(i)])
	}
}

func TestManualsListTheCasesWithFixes(t *testing.T) {
	fixable := withFix(module(fixturesDir).lint(t, "-each-exit", "./..."))
	for _, c := range catalog.Cases {
		fixes := slices.ContainsFunc(fixable, func(f finding) bool { return f.ID == c.ID })
		if fixes != c.ID.HasFix() {
			t.Errorf("%s: a fixture gets a fix: %t; the manual has a Fix section: %t", c.ID, fixes, c.ID.HasFix())
		}
	}
}

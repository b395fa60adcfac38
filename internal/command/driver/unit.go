package driver

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"go/token"
	"go/types"
	"os"
	"runtime/debug"
	"slices"

	"golang.org/x/tools/go/analysis"

	"github.com/reconcilelint/reconcilelint/internal/command/load"
	"github.com/reconcilelint/reconcilelint/internal/command/outcome"
	"github.com/reconcilelint/reconcilelint/internal/engine/facts"
	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
	"github.com/reconcilelint/reconcilelint/internal/report"
)

// A unit runs analyzers on one package. Dropping it frees the syntax, the types.Info and the SSA.
//
// Of facts it supports what reconcilelint uses: a [facts.Graphs], read from direct imports.
type unit struct {
	node    *node
	pass    analysis.Pass // what the passes have in common
	text    map[string][]byte
	results map[*analysis.Analyzer]any
}

func newUnit(n *node, fset *token.FileSet, syntax *load.Syntax, checked load.Checked) *unit {
	u := &unit{node: n, text: syntax.Text, results: map[*analysis.Analyzer]any{}}
	u.pass = analysis.Pass{
		Fset:       fset,
		Files:      syntax.Files,
		Pkg:        checked.Types,
		TypesInfo:  checked.Info,
		TypesSizes: n.Sizes(),
		Module:     moduleOf(n.Package, n.Own && checked.Info != nil),
		ReadFile:   u.readFile,

		Report: func(analysis.Diagnostic) {}, // the rules' results hold the same, and more

		ImportPackageFact: u.importFact,
		ExportPackageFact: func(fact analysis.Fact) { n.fact = fact.(*facts.Graphs) },
	}
	return u
}

// mergeFacts gives a package whose bodies are not read the facts of its imports. That needs none of
// its types, so a stand-in spares checking it.
func mergeFacts(n *node, fset *token.FileSet) {
	var imports []*types.Package
	for _, dep := range n.deps {
		if dep.fact != nil {
			imports = append(imports, types.NewPackage(dep.Path, dep.Name))
		}
	}
	if len(imports) > 0 {
		standIn := types.NewPackage(n.Path, n.Name)
		standIn.SetImports(imports)
		newUnit(n, fset, &load.Syntax{}, load.Checked{Types: standIn}).summarize()
	}
}

// moduleOf describes a package's module so that analyzers can tell own code as they do under go vet:
// by a path without a version.
func moduleOf(p *load.Package, own bool) *analysis.Module {
	if p.Standard && !own {
		return nil
	}
	m := &analysis.Module{Path: p.Path, GoVersion: p.GoVersion}
	if p.Module != nil {
		m.Path, m.Version = p.Module.Path, p.Module.Version
	}
	if m.Version = cmp.Or(m.Version, "v0.0.0"); own {
		m.Version = ""
	}
	return m
}

func (u *unit) readFile(name string) ([]byte, error) {
	if text, ok := u.text[name]; ok {
		return text, nil
	}
	u.node.volatile.Store(true)
	return os.ReadFile(name)
}

func (u *unit) importFact(pkg *types.Package, into analysis.Fact) bool {
	from := u.node
	if pkg != u.pass.Pkg {
		i := slices.IndexFunc(from.deps, func(dep *node) bool { return dep.Path == pkg.Path() })
		if i < 0 {
			return false
		}
		from = from.deps[i]
	}
	if from.fact != nil {
		*into.(*facts.Graphs) = *from.fact
	}
	return from.fact != nil
}

// run runs an analyzer after those that it requires, and reports whether it has a result.
func (u *unit) run(a *analysis.Analyzer) (ok bool) {
	if _, done := u.results[a]; done {
		return true
	}
	pass := u.pass
	pass.Analyzer = a
	pass.ResultOf = make(map[*analysis.Analyzer]any, len(a.Requires))
	for _, required := range a.Requires {
		if !u.run(required) {
			return false
		}
		pass.ResultOf[required] = u.results[required]
	}

	defer func() {
		if cause := recover(); cause != nil {
			u.crashed(outcome.Crash{Message: u.crashMessage(a, fmt.Sprint(cause)), Stack: string(debug.Stack())})
		}
	}()
	value, err := a.Run(&pass)
	if err != nil {
		u.crashed(outcome.Crash{Message: u.crashMessage(a, err.Error())})
		return false
	}
	u.results[a] = value
	return true
}

func (u *unit) crashMessage(a *analysis.Analyzer, cause string) string {
	return fmt.Sprintf("%s crashed on package %s (%s), so findings may be missing; this is a bug in reconcilelint, not in your code: please report it",
		a.Name, u.node.Path, cause)
}

func (u *unit) crashed(crash outcome.Crash) {
	if !crash.At.IsValid() && len(u.pass.Files) > 0 {
		crash.At = u.pass.Fset.Position(u.pass.Files[0].Package)
	}
	u.node.trouble.Crashes = append(u.node.trouble.Crashes, crash)
	u.node.volatile.Store(true)
}

// summarize makes the package's fact, and reports whether the engine can go on from there.
func (u *unit) summarize() bool {
	analyzer := facts.Analyzer
	if job := u.node.job; job != nil {
		analyzer = job.suite.Facts
	}
	if !u.run(analyzer) {
		return false
	}
	// The engine tells of a failure to lower, but runs only on the named packages.
	if r := u.results[analyzer].(*facts.Result); r.Panic != "" && u.node.job == nil {
		u.crashed(outcome.Crash{Message: u.crashMessage(analyzer, r.Panic), Stack: r.Stack})
	}
	return true
}

// lint runs the engine and the rules. It returns nil if the engine as a whole crashed.
func (u *unit) lint() *outcome.Package {
	n := u.node
	if !u.run(n.job.suite.Engine) {
		return nil
	}
	found := u.results[n.job.suite.Engine].(*trace.Package)
	out := &outcome.Package{Path: n.Path, Root: n.Root, Settings: n.job.settings, Written: found.Written, HandsOver: found.HandsOver}
	out.Vocabulary = outcome.VocabularyOf(u.pass.TypesInfo, found, n.job.settings)
	for _, r := range found.Reconcilers {
		out.Reconcilers = append(out.Reconcilers, outcome.Describe(found, r))
	}
	for _, rule := range n.job.suite.Rules {
		if !u.run(rule) {
			continue
		}
		reported := u.results[rule].(*report.Result)
		out.Findings = append(out.Findings, report.Ungroup(reported.Findings)...)
		for _, f := range reported.Failures {
			u.crashed(outcome.Crash{At: f.At.Position, Message: f.Message, Stack: f.Stack})
		}
	}
	for _, file := range u.pass.Files {
		// What cgo wrote is not the user's to edit.
		if f := u.pass.Fset.File(file.FileStart); slices.Contains(n.Files, f.Name()) {
			out.Files = append(out.Files, outcome.File{Name: f.Name(), Base: f.Base(), Size: f.Size(), Digest: sha256.Sum256(u.text[f.Name()])})
		}
	}
	return out
}

// Package facts lowers the packages that matter and carries them to their importers.
package facts

import (
	"cmp"
	"fmt"
	"go/ast"
	"reflect"
	"runtime/debug"
	"slices"

	"golang.org/x/tools/go/analysis"

	"github.com/reconcilelint/reconcilelint/internal/engine/entry"
	"github.com/reconcilelint/reconcilelint/internal/engine/index"
	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
	"github.com/reconcilelint/reconcilelint/internal/engine/lower"
	"github.com/reconcilelint/reconcilelint/internal/engine/model"
)

// Analyzer must run on every package, dependencies first. It looks at function bodies and
// pass.TypesInfo only where [Matters] holds. Its result is a *[Result].
var Analyzer = NewAnalyzer(new(false))

// NewAnalyzer returns a stand-in for [Analyzer] that lowers test files too while *tests is set. Most drivers load
// them unasked, and they are often the larger half of a package.
func NewAnalyzer(tests *bool) *analysis.Analyzer {
	return &analysis.Analyzer{
		Name:       "reconcilefacts",
		Doc:        "summarize what functions do to Kubernetes objects",
		FactTypes:  []analysis.Fact{new(Graphs)},
		ResultType: reflect.TypeFor[*Result](),
		Run:        func(pass *analysis.Pass) (any, error) { return run(pass, *tests), nil },
	}
}

// A Result is what is known of a package and its imports.
type Result struct {
	// Package is nil if the package does not matter, or could not be lowered.
	Package *ir.Package
	// Panic and Stack are set if lowering failed, which is a bug in reconcilelint.
	Panic, Stack string

	units []*unit
}

// Program returns a new view of the package and its imports.
func (r *Result) Program() *ir.Program {
	loaders := make(map[string]func() *ir.Package, len(r.units))
	for _, u := range r.units {
		loaders[u.path] = u.load
	}
	return ir.NewProgram(loaders)
}

func run(pass *analysis.Pass, tests bool) *Result {
	r := &Result{}
	// Facts of indirect imports do not reach a package under go vet, so each fact repeats them.
	for _, imported := range pass.Pkg.Imports() {
		var graphs Graphs
		if pass.ImportPackageFact(imported, &graphs) {
			r.units = append(r.units, graphs.units...)
		}
	}
	r.sort()
	own := isOwn(pass)
	files := withoutTests(pass)
	if tests && len(files) == 0 {
		files = pass.Files // an external test
	}
	// Matters must give the same answer with the tests and without.
	if pass.TypesInfo != nil && len(files) > 0 && Matters(pass.Pkg.Path(), own, files) {
		if tests {
			files = pass.Files
		}
		r.lower(pass, files, own)
	}
	if len(r.units) > 0 {
		pass.ExportPackageFact(&Graphs{units: r.units})
	}
	return r
}

func (r *Result) sort() {
	slices.SortStableFunc(r.units, func(a, b *unit) int { return cmp.Compare(a.path, b.path) })
	r.units = slices.CompactFunc(r.units, func(a, b *unit) bool { return a.path == b.path })
}

func (r *Result) lower(pass *analysis.Pass, files []*ast.File, own bool) {
	defer func() {
		if p := recover(); p != nil {
			r.Panic, r.Stack = fmt.Sprint(p), string(debug.Stack())
		}
	}()
	src := lower.Source{Fset: pass.Fset, Types: pass.Pkg, Info: pass.TypesInfo, Files: files, Own: own, Imports: r.Program()}
	if pass.Module != nil {
		src.Module = pass.Module.Path
	}
	r.Package = lower.Package(src, index.Add, entry.Find)
	r.units = append([]*unit{{path: r.Package.Path, pkg: r.Package}}, r.units...)
	r.sort()
}

func withoutTests(pass *analysis.Pass) []*ast.File {
	return slices.DeleteFunc(slices.Clone(pass.Files), func(f *ast.File) bool {
		return ir.IsTestFile(pass.Fset.File(f.FileStart).Name())
	})
}

func isOwn(pass *analysis.Pass) bool {
	if m := pass.Module; m != nil && m.Path != "" {
		return m.Version == "" && m.Path != "std" && m.Path != "cmd" || m.Replace != nil && m.Replace.Version == ""
	}
	// GOPATH mode, analysistest, or the standard library.
	path := pass.Pkg.Path()
	if model.Canonical(path) != path {
		return false
	}
	if !model.Standard(path) {
		return !model.Modelled(path)
	}
	return slices.ContainsFunc(pass.Pkg.Imports(), importsOutsideStandard)
}

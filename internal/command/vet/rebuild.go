package vet

import (
	"go/ast"
	"go/types"
	"reflect"
	"slices"

	"golang.org/x/tools/go/analysis"

	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
)

// When an external test imports a package that imports the one under test, the go command builds that
// middle package a second time. Its unit looks just like the real one, so [keepFindings] would have
// its findings shown twice. Only a fact can tell them apart.

// withTests marks a package that has test files, or depends on one that has.
type withTests struct{}

func (*withTests) AFact() {}

var testBuild = &analysis.Analyzer{
	Name:       "reconciletestbuild",
	Doc:        "tell whether a package is built for a test",
	FactTypes:  []analysis.Fact{new(withTests)},
	ResultType: reflect.TypeFor[bool](),
	Run: func(pass *analysis.Pass) (any, error) {
		isTest := func(f *ast.File) bool { return ir.IsTestFile(pass.Fset.File(f.FileStart).Name()) }
		isMarked := func(p *types.Package) bool { return pass.ImportPackageFact(p, new(withTests)) }
		marked := slices.ContainsFunc(pass.Files, isTest) || slices.ContainsFunc(pass.Pkg.Imports(), isMarked)
		if marked {
			pass.ExportPackageFact(new(withTests))
		}
		return marked, nil
	},
}

// silenceRebuilds returns the rules, changed to report nothing on a package that is built for a test
// and that the go command did not ask findings of.
func silenceRebuilds(rules []*analysis.Analyzer, unasked bool) []*analysis.Analyzer {
	wrapped := make([]*analysis.Analyzer, len(rules))
	for i, rule := range rules {
		w := *rule
		w.Requires = append(slices.Clone(rule.Requires), testBuild)
		w.Run = func(pass *analysis.Pass) (any, error) {
			if unasked && pass.ResultOf[testBuild].(bool) {
				pass.Report = func(analysis.Diagnostic) {}
			}
			return rule.Run(pass)
		}
		wrapped[i] = &w
	}
	return wrapped
}

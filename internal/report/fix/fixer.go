// Package fix is the toolkit with which rules write suggested fixes. The engine says what is wrong and
// where; a fix works on syntax and types, and copies what it adds from the project's own code.
//
// A [Draft] yields one fix or none, and sees to what every fix promises. It lies in the file of its finding,
// because golangci-lint drops other edits. It is formatted and has its imports, because gopls sees to
// neither. It compiles, and what it copies or moves only edits and writes status, logs and sends events.
package fix

import (
	"go/ast"
	"go/token"
	"go/types"

	"golang.org/x/tools/go/analysis"

	"github.com/reconcilelint/reconcilelint/internal/engine/sideeffect"
	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
	"github.com/reconcilelint/reconcilelint/internal/settings"
)

// A Fixer writes the fixes for one package. It does no work until one is asked for, and is not safe
// for concurrent use.
type Fixer struct {
	Pass     *analysis.Pass
	Info     *types.Info
	Engine   *trace.Package
	Settings *settings.Settings

	sources map[*ast.File]*Source
	checker *sideeffect.Checker
	callees map[*ast.FuncDecl][]*ast.FuncDecl
	fixes   map[token.Pos][]analysis.SuggestedFix
	// neighbours is nil until they are read.
	neighbours []*Neighbour
}

// New returns a Fixer for the package that the engine's result is about. The pass is a rule's.
func New(pass *analysis.Pass, engine *trace.Package) *Fixer {
	return &Fixer{
		Pass: pass, Info: pass.TypesInfo, Engine: engine, Settings: pass.ResultOf[settings.Analyzer].(*settings.Settings),
		sources: map[*ast.File]*Source{}, callees: map[*ast.FuncDecl][]*ast.FuncDecl{},
		fixes: map[token.Pos][]analysis.SuggestedFix{},
	}
}

// Once returns the fix for a position, and calls write only the first time. Many paths may share a finding's
// position, and each fix costs a type check.
func (f *Fixer) Once(pos token.Pos, write func() []analysis.SuggestedFix) []analysis.SuggestedFix {
	if _, ok := f.fixes[pos]; !ok {
		f.fixes[pos] = write()
	}
	return f.fixes[pos]
}

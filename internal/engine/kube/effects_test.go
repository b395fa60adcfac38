package kube

import (
	"go/ast"
	"go/parser"
	"go/token"
	"testing"

	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
)

// The names are read from the source, so that an effect which is added anywhere in the list is checked.
func TestEveryEffectHasAMeaning(t *testing.T) {
	file, err := parser.ParseFile(token.NewFileSet(), "../ir/model.go", nil, 0)
	if err != nil {
		t.Fatal(err)
	}
	declared := 0
	for _, decl := range file.Decls {
		group, ok := decl.(*ast.GenDecl)
		if !ok || group.Tok != token.CONST || group.Specs[0].(*ast.ValueSpec).Names[0].Name != "NoEffect" {
			continue
		}
		for i, spec := range group.Specs[1:] {
			if declared++; effects[ir.Effect(i+1)] == nil {
				t.Errorf("%s has no entry in effects", spec.(*ast.ValueSpec).Names[0])
			}
		}
	}
	if declared != len(effects) {
		t.Errorf("%d effects are declared, and %d have an entry", declared, len(effects))
	}
}

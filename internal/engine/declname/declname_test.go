package declname

import (
	"go/ast"
	"go/parser"
	"go/token"
	"testing"
)

func TestFunc(t *testing.T) {
	for receiver, want := range map[string]string{
		"":              "F",
		"()":            "F",
		"(T)":           "T.F",
		"(t *T)":        "T.F",
		"(t (*(T)))":    "T.F",
		"(t T[P])":      "T.F",
		"(t *T[P, Q])":  "T.F",
		"(t *other.T)":  "_.F",
		"(t []Element)": "_.F",
	} {
		file, err := parser.ParseFile(token.NewFileSet(), "p.go", "package p; func "+receiver+" F() {}", 0)
		if err != nil {
			t.Fatal(err)
		}
		if got := Func(file.Decls[0].(*ast.FuncDecl)); got != want {
			t.Errorf("func %s F: got %s, want %s", receiver, got, want)
		}
	}
}

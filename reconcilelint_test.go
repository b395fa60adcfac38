package reconcilelint_test

import (
	"strings"
	"testing"

	"golang.org/x/tools/go/analysis/analysistest"

	"github.com/reconcilelint/reconcilelint"
)

func TestEachAnalyzerWorksAlone(t *testing.T) {
	const source = `package p

//lint:ignore RULE nothing here // want "for RULE matches no finding: remove it"
//lint:ignore RULE/x misspelt // want "did you mean"
func F() {}
`
	for _, a := range reconcilelint.Analyzers() {
		t.Run(a.Name, func(t *testing.T) {
			dir, cleanup, err := analysistest.WriteFiles(map[string]string{
				"p/p.go":                 strings.ReplaceAll(source, "RULE", a.Name),
				"bad/bad.go":             `package bad // want "reconcilelint.yml:1: unknown key"`,
				"bad/.reconcilelint.yml": "polcy: always",
			})
			if err != nil {
				t.Fatal(err)
			}
			defer cleanup()
			analysistest.Run(t, dir, a, "p", "bad")
		})
	}
}

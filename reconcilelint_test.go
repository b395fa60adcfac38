package reconcilelint_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"golang.org/x/tools/go/analysis/analysistest"

	"github.com/reconcilelint/reconcilelint"
)

// operatorMark is a comment by which the drivers' operator lists the findings on a line.
var operatorMark = regexp.MustCompile(`(?m) // (want|default|custom): .*$`)

// operatorFor copies the drivers' operator, which has a finding of every rule and imports stubs of
// Kubernetes. It turns the marks for one rule into those of analysistest, and removes the rest.
func operatorFor(t *testing.T, rule string) string {
	t.Helper()
	dir := t.TempDir()
	if err := os.CopyFS(dir, os.DirFS("integrations/drivertest/testdata")); err != nil {
		t.Fatal(err)
	}
	dir = filepath.Join(dir, "operator")
	byDefault, wanted := regexp.MustCompile(`(?:want|default): (`+rule+`/[a-z-]+)`), 0
	err := filepath.WalkDir(dir, func(name string, _ fs.DirEntry, err error) error {
		if err != nil || filepath.Ext(name) != ".go" {
			return err
		}
		text, err := os.ReadFile(name)
		if err != nil {
			return err
		}
		return os.WriteFile(name, operatorMark.ReplaceAllFunc(text, func(mark []byte) []byte {
			id := byDefault.FindSubmatch(mark)
			if id == nil {
				return nil
			}
			wanted++
			return []byte(" // want `\\[" + string(id[1]) + "\\]$`")
		}), 0o666)
	})
	if err != nil || wanted == 0 {
		t.Fatalf("the operator has %d findings of %s: %v", wanted, rule, err)
	}
	return dir
}

func TestEachAnalyzerWorksAlone(t *testing.T) {
	for _, a := range reconcilelint.Analyzers() {
		t.Run(a.Name, func(t *testing.T) {
			t.Parallel()
			analysistest.Run(t, operatorFor(t, a.Name), a, "./...")
		})
	}
}

func TestEachAnalyzerReportsBadCommentsAndSettings(t *testing.T) {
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

package suite

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/analysis/checker"
	"golang.org/x/tools/go/packages"

	"github.com/reconcilelint/reconcilelint/internal/report"
	"github.com/reconcilelint/reconcilelint/internal/report/catalog"
	"github.com/reconcilelint/reconcilelint/internal/settings"
)

func TestRulesFollowTheCatalog(t *testing.T) {
	var rules []catalog.Rule
	for _, a := range Rules() {
		rules = append(rules, catalog.Rule(a.Name))
	}
	if !slices.Equal(append(rules, catalog.Directive), catalog.Rules) {
		t.Errorf("got %v, want %v but for the last", rules, catalog.Rules)
	}
}

func TestRulesShareOneEngine(t *testing.T) {
	s := New(settings.Nearest, &report.Options{})
	for _, rule := range s.Rules {
		if !slices.Contains(rule.Requires, s.Engine) || !slices.Contains(rule.Requires, s.Settings) {
			t.Errorf("%s requires %v, not the suite's own", rule, rule.Requires)
		}
	}
	if !slices.Contains(s.Engine.Requires, s.Settings) {
		t.Error("the engine does not read the suite's settings")
	}
}

// The suites run in one graph, at the same time, so state that they shared would show.
func TestSuitesAreIndependent(t *testing.T) {
	dir := t.TempDir()
	for name, content := range map[string]string{
		"go.mod":          "module example.com/p\n\ngo 1.26\n",
		"p.go":            "package p\n\n//lint:ignore earlyexit\n//lint:ignore earlyexit/skip why\nfunc F() {}\n",
		settings.FileName: "polcy: always\n",
	} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	pkgs, err := packages.Load(&packages.Config{Mode: packages.LoadAllSyntax | packages.NeedModule, Dir: dir}, ".")
	if err != nil {
		t.Fatal(err)
	}

	fixed := func(s settings.Settings) []*analysis.Analyzer {
		return New(settings.Fixed(&s), &report.Options{}).Rules
	}
	suites := map[string][]*analysis.Analyzer{
		"reconcilelint/settings":               Rules(),
		"directive/no-reason":                  fixed(settings.Settings{}),
		"directive/no-reason directive/unused": fixed(settings.Settings{Strict: true}),
	}
	var all []*analysis.Analyzer
	for _, rules := range suites {
		all = append(all, rules...)
	}
	graph, err := checker.Analyze(all, pkgs, nil)
	if err != nil {
		t.Fatal(err)
	}
	for want, rules := range suites {
		var got []string
		for _, action := range graph.Roots {
			if action.Err != nil {
				t.Fatal(action.Err)
			}
			if slices.Contains(rules, action.Analyzer) {
				for _, d := range action.Diagnostics {
					got = append(got, d.Category)
				}
			}
		}
		if slices.Sort(got); strings.Join(got, " ") != want {
			t.Errorf("got %v, want %s", got, want)
		}
	}
}

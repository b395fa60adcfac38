package report

import (
	"fmt"
	"strings"
	"testing"

	"golang.org/x/tools/go/analysis"

	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
	"github.com/reconcilelint/reconcilelint/internal/report/catalog"
)

func TestNolintSyntax(t *testing.T) {
	for comment, want := range map[string]bool{
		"//nolint:reconcilelint":                    true,
		"// nolint:gosec, ReconcileLint ,lll // ok": true,
		"//nolint":                          true,
		"//nolint // known":                 true,
		"//nolint:all":                      true,
		"//nolint:gosec,all":                true,
		"//nolint:gosec":                    false,
		"//nolint:gosec // reconcilelint":   false,
		"//nolint:reconcilelint-extra":      false,
		"//nolint:reconcilelint on purpose": false,
		"//nolintlint":                      false,
		"// see //nolint:reconcilelint":     false,
		"/* nolint:reconcilelint */":        false,
	} {
		if isNolint(comment) != want {
			t.Errorf("%s: want %t", comment, want)
		}
	}
}

func TestNolintScope(t *testing.T) {
	words := strings.NewReplacer("NOLINT", "//nolint:reconcilelint // why", "HIDDEN", "other(`earlyexit/failure`)", "SHOWN", "other(`earlyexit/failure`)")
	for name, source := range map[string]string{
		"line":              "package p\nfunc f() {\nSHOWN\nHIDDEN; HIDDEN NOLINT\nSHOWN\n}",
		"statement":         "package p\nfunc f() {\nNOLINT\nif x {\n\tHIDDEN\n}\nSHOWN\n}",
		"after a brace":     "package p\nfunc f() { NOLINT\nSHOWN\n}",
		"in another column": "package p\nfunc f() {\nNOLINT\n\tSHOWN\n}",
		"blank line below":  "package p\nNOLINT\n\nfunc f() { SHOWN }",
		"function":          "package p\n// f is.\nNOLINT\n// More.\nfunc f() {\n\tHIDDEN\n}\nfunc g() { SHOWN }",
		"file":              "// Licence.\n\nNOLINT\npackage p\nfunc f() { HIDDEN }\nfunc g() { HIDDEN }",
		"ignore comment":    "package p\nNOLINT\n//lint:ignore earlyexit\nfunc f() { HIDDEN }",
	} {
		t.Run(name, func(t *testing.T) {
			var want []string
			for i, line := range strings.Split(source, "\n") {
				if strings.Contains(line, "SHOWN") {
					want = append(want, fmt.Sprintf("b.go:%d earlyexit/failure", i+1))
				}
			}
			for _, ending := range []string{"\n", "\r\n"} {
				trial{files: map[string]string{"b.go": strings.ReplaceAll(words.Replace(source), "\n", ending)}}.run(t).want(t, want...)
			}
		})
	}
}

func TestNolintCoversTheGroup(t *testing.T) {
	const source = "func f() {\nexit(`earlyexit/failure`)\nexit(`earlyexit/failure`) //nolint:reconcilelint\nexit(`earlyexit/waiting`)\n}\n" +
		"func g() { exit(`earlyexit/failure`) }"
	trial{source: source}.run(t).want(t, "a.go:5 earlyexit/waiting", "a.go:7 earlyexit/failure")
	trial{source: source, settings: "eachExit: true"}.run(t).want(t, "a.go:3 earlyexit/failure", "a.go:5 earlyexit/waiting", "a.go:7 earlyexit/failure")
	// golangci-lint is given something to drop, or nolintlint would call the comment unused.
	trial{source: source, options: Options{HostReadsNolint: true}}.run(t).want(t, "a.go:4 earlyexit/failure", "a.go:5 earlyexit/waiting", "a.go:7 earlyexit/failure")

	ofOneReconciler := func(rule catalog.Rule) Check {
		return func(pass *analysis.Pass, p *trace.Package) []Finding {
			findings := calls(rule)(pass, p)
			for i := range findings {
				findings[i].Reconciler = "R"
			}
			return findings
		}
	}
	trial{source: source, check: ofOneReconciler}.run(t).want(t, "a.go:5 earlyexit/waiting")
}

func TestNolintCoversAFormerGroup(t *testing.T) {
	// The exit on line 3 has moved to the helper.
	check := func(rule catalog.Rule) Check {
		return func(pass *analysis.Pass, p *trace.Package) []Finding {
			findings := calls(rule)(pass, p) // last first
			if len(findings) == 0 {
				return nil
			}
			findings[0].Formerly = findings[2].Names()
			return findings[:2]
		}
	}
	const source = "func caller() {\nexit(`earlyexit/failure`) %s\nexit(`earlyexit/failure`) %s\n}\nfunc helper() { exit(`earlyexit/failure`) }"
	const comment = "//nolint:reconcilelint"
	trial{source: fmt.Sprintf(source, "", ""), check: check}.run(t).want(t, "a.go:4 earlyexit/failure", "a.go:6 earlyexit/failure")
	trial{source: fmt.Sprintf(source, comment, ""), check: check}.run(t).want(t)
	trial{source: fmt.Sprintf(source, "", comment), check: check}.run(t).want(t)
}

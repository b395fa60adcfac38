package report

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"strings"
	"testing"

	"github.com/reconcilelint/reconcilelint/internal/report/catalog"
)

// In these sources IGNORE is a directive, HIDDEN a finding that it covers and SHOWN one that it does not.
var scopes = map[string]string{
	"statement":             "func f() {\nSHOWN\nIGNORE\nHIDDEN\nSHOWN\n}",
	"after a statement":     "func f() {\nSHOWN\nHIDDEN IGNORE\nSHOWN\n}",
	"more comments between": "func f() {\nIGNORE\n// more\n\nHIDDEN\n}",
	"blank line below":      "func f() {\nSHOWN\nIGNORE\n\nHIDDEN\n}",
	"nested":                "func f() {\nIGNORE\nif x {\nHIDDEN\n} else {\nHIDDEN\n}\nSHOWN\n}",
	"after a brace":         "func f() {\nif x { IGNORE\nHIDDEN\n}\nSHOWN\n}",
	"after else":            "func f() {\nif x {\nSHOWN\n} else { IGNORE\nHIDDEN\n}\n}",
	"after a closing brace": "func f() {\nswitch {\ncase x:\nSHOWN\nif y {\nHIDDEN\n} IGNORE\n}\n}",
	"case":                  "func f() {\nswitch {\ncase x:\nSHOWN\nIGNORE\ncase y:\nHIDDEN\ndefault:\nSHOWN\n}\n}",
	"field":                 "var v = T{\nA: SHOWN,\nIGNORE\nB: func() {\nHIDDEN\n},\nC: SHOWN,\n}",
	"function":              "// f is.\nIGNORE\n// More.\nfunc f() {\nHIDDEN\ngo func() { HIDDEN }()\n}\nfunc g() { SHOWN }",
	"after a signature":     "func f() { IGNORE\nHIDDEN\n}\nfunc g() { SHOWN }",
	"file":                  "func f() { HIDDEN }\n//lint:file-ignore earlyexit why\nfunc g() { HIDDEN }",
	"last in a block":       "func f() {\nif x {\nSHOWN\nIGNORE UNUSED\n}\nSHOWN\n}",
	"last in the file":      "func f() { SHOWN }\nIGNORE UNUSED",
}

var scopeWords = strings.NewReplacer(
	"IGNORE", "//lint:ignore earlyexit/failure why", "HIDDEN", "exit(`earlyexit/failure`)", "SHOWN", "exit(`earlyexit/failure`)")

func TestScope(t *testing.T) {
	for name, source := range scopes {
		t.Run(name, func(t *testing.T) {
			var want []string
			for i, line := range strings.Split(source, "\n") {
				if strings.Contains(line, "SHOWN") {
					want = append(want, fmt.Sprintf("a.go:%d earlyexit/failure", i+2))
				}
				if strings.Contains(line, "UNUSED") {
					want = append(want, fmt.Sprintf("a.go:%d directive/unused", i+2))
				}
			}
			for _, ending := range []string{"\n", "\r\n"} {
				trial{source: strings.ReplaceAll(scopeWords.Replace(source), "\n", ending), settings: "eachExit: true"}.run(t).want(t, want...)
			}
		})
	}
}

func TestFileIgnoreKeepsToItsFile(t *testing.T) {
	trial{
		source: "func f() { exit(`earlyexit/failure`) }",
		files:  map[string]string{"b.go": "//lint:file-ignore earlyexit why\npackage p\nfunc g() { exit(`earlyexit/failure`) }"},
	}.run(t).want(t, "a.go:2 earlyexit/failure")
}

func TestDirectives(t *testing.T) {
	const finding = "a.go:4 earlyexit/failure"
	for _, c := range []struct {
		comment, settings string
		want              []string
	}{
		{"//lint:ignore earlyexit why", "", nil},
		{"//lint:ignore\tEarlyExit/Failure\twhy", "", nil},
		{"// lint:ignore earlyexit why", "", nil},
		{"//\tlint:file-ignore earlyexit why", "", nil},
		{"// lint:ignore earlyexit", "", []string{finding, "a.go:3 directive/no-reason"}},
		{"//lint:ignore SA1019,earlyexit why", "", nil},
		{"//lint:ignore U1000, earlyexit, earlyexit/failure why", "", nil},
		{"//lint:ignore earlyexit,observedgen why", "", []string{"a.go:3 directive/unused: for observedgen matches no finding"}},
		{"//lint:ignore earlyexit/waiting why", "", []string{finding, "a.go:3 directive/unused"}},
		{"//lint:ignore earlyexit/waiting why", "disable: directive/unused", []string{finding}},
		{"//lint:ignore earlyexit,observedgen ", "", []string{finding, "a.go:3 directive/no-reason"}},
		{"//lint:file-ignore earlyexit", "", []string{finding, "a.go:3 directive/no-reason"}},
		{"//lint:ignore earlyexit", "disable: directive", []string{finding}},

		// Misspelt.
		{"//lint:ignore earlyexit/fail why", "", []string{finding, `a.go:3 directive/unused: did you mean "earlyexit/failure"?`}},
		{"//lint:ignore early-exit why", "", []string{finding, `a.go:3 directive/unused: did you mean "earlyexit"?`}},
		{"//lint:ignore reconcilelint why", "", []string{finding, "a.go:3 directive/unused: name the rule or case"}},
		{"//lint:ignore directive/unused why", "", []string{finding, "a.go:3 directive/unused: only the disable setting"}},

		// Switched off, or its rule does not run.
		{"//lint:ignore earlyexit/skip why", "", []string{finding}},
		{"//lint:ignore earlyexit/skip why", "strict: true", []string{finding, "a.go:3 directive/unused"}},
		{"//lint:ignore observedgen why", "disable: observedgen", []string{finding}},
		{"//lint:ignore stalechild why", "", []string{finding}},

		// Not ours.
		{"//lint:ignore SA1019", "", []string{finding}},
		{"//lint:ignore SA*,faillint earlyexit", "", []string{finding}},
		{"// see //lint:ignore earlyexit why", "", []string{finding}},
		{"//lint:ignored earlyexit why", "", []string{finding}},
		{"//lint:ignore", "", []string{finding}},
	} {
		t.Run(c.comment, func(t *testing.T) {
			trial{source: "func f() {\n" + c.comment + "\nexit(`earlyexit/failure`)\n}", settings: c.settings}.run(t).want(t, c.want...)
		})
	}
}

func TestDirectiveForAStrictFindingIsUsed(t *testing.T) {
	trial{source: "//lint:ignore earlyexit,observedgen/condition why\nfunc f() { strictExit(`earlyexit/skip`, `observedgen/condition`) }"}.run(t).want(t)
}

func TestMalformedDirectivesAreReportedOnceWhicheverRulesRun(t *testing.T) {
	for _, rules := range ruleSets {
		out := trial{source: "//lint:ignore earlyexit,observedgen\n//lint:ignore earlyexit/x why\nfunc (R) f() {}", rules: rules}.run(t)
		out.want(t, "a.go:2 directive/no-reason", "a.go:3 directive/unused")
		for _, f := range out.results[rules[0]].Findings {
			if f.At.Func != "R.f" || f.Subject == "" {
				t.Errorf("a baseline could not place %+v", f)
			}
		}
	}
}

func FuzzDirectives(f *testing.F) {
	for _, source := range scopes {
		f.Add("package p\n" + scopeWords.Replace(source))
	}
	f.Add("//lint:file-ignore SA1, early-exit/,directive,\npackage p //lint:ignore statuslost é")
	f.Fuzz(func(t *testing.T, source string) {
		fset := token.NewFileSet()
		// Editors hand over files with syntax errors too.
		file, _ := parser.ParseFile(fset, "a.go", source, parser.ParseComments)
		if !file.Package.IsValid() {
			return
		}
		files := readFiles(fset, []*ast.File{file}, false)
		for _, d := range files.files[0].directives {
			if len(d.targets) == 0 || d.scope.from > d.scope.to {
				t.Errorf("malformed directive %+v", d)
			}
			for _, target := range d.targets {
				if (target.selector == "") == (target.err == nil) {
					t.Errorf("%q has the selector %q and the error %v", target.text, target.selector, target.err)
				}
			}
			for _, m := range d.mistakes() {
				if m.ID.Rule() != catalog.Directive || !files.complete(m.At).Pos.IsValid() || strings.Contains(m.Message, "\n") {
					t.Errorf("malformed finding %+v", m)
				}
			}
		}
	})
}

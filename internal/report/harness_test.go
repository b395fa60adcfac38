package report

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"maps"
	"slices"
	"strconv"
	"strings"
	"testing"

	"golang.org/x/tools/go/analysis"

	"github.com/reconcilelint/reconcilelint/internal/engine"
	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
	"github.com/reconcilelint/reconcilelint/internal/report/catalog"
	"github.com/reconcilelint/reconcilelint/internal/settings"
)

// A trial runs rules on a package that is parsed only, with the engine's result given.
type trial struct {
	source   string            // a.go, after a first line with the package clause
	files    map[string]string // other files, whole
	settings string
	options  Options
	rules    []catalog.Rule // earlyexit and observedgen if nil
	check    func(catalog.Rule) Check
	crashes  func(*token.File) []trace.Crash
}

type outcome struct {
	fset        *token.FileSet
	diagnostics []analysis.Diagnostic
	results     map[catalog.Rule]*Result
}

// calls is the usual fake check. It makes a finding of each call exit(ids...), strictExit(ids...)
// or other(ids...), for those ids that are the rule's, last first.
func calls(rule catalog.Rule) Check {
	return func(pass *analysis.Pass, _ *trace.Package) []Finding {
		var findings []Finding
		for _, file := range pass.Files {
			for n := range ast.Preorder(file) {
				call, ok := n.(*ast.CallExpr)
				if !ok {
					continue
				}
				for _, arg := range call.Args {
					literal, ok := arg.(*ast.BasicLit)
					if !ok {
						continue
					}
					id, _ := strconv.Unquote(literal.Value)
					if kind := call.Fun.(*ast.Ident).Name; catalog.ID(id).Rule() == rule {
						findings = append(findings, Finding{
							ID: catalog.ID(id), At: trace.Place{Pos: call.Pos()}, Message: "wrong",
							Exit: kind != "other", Strict: kind == "strictExit",
						})
					}
				}
			}
		}
		slices.Reverse(findings)
		return findings
	}
}

func (tr trial) run(t *testing.T) outcome {
	t.Helper()
	out := outcome{fset: token.NewFileSet(), results: make(map[catalog.Rule]*Result)}
	pass := analysis.Pass{Fset: out.fset, Report: func(d analysis.Diagnostic) { out.diagnostics = append(out.diagnostics, d) }}
	files := map[string]string{"a.go": "package p\n" + strings.TrimPrefix(tr.source, "\n")}
	maps.Copy(files, tr.files)
	for _, name := range slices.Sorted(maps.Keys(files)) {
		file, err := parser.ParseFile(out.fset, name, files[name], parser.ParseComments)
		if err != nil {
			t.Fatal(err)
		}
		pass.Files = append(pass.Files, file)
	}

	explored := &trace.Package{}
	if tr.crashes != nil {
		explored.Crashes = tr.crashes(out.fset.File(pass.Files[0].Pos()))
	}
	source := func(string) (*settings.Settings, error) { return settings.Parse("s.yml", []byte(tr.settings)) }
	run := func(a *analysis.Analyzer) any {
		res, err := a.Run(&pass)
		if err != nil {
			t.Fatal(err)
		}
		return res
	}
	pass.ResultOf = map[*analysis.Analyzer]any{
		engine.Analyzer:   explored,
		settings.Analyzer: run(settings.NewAnalyzer(source)),
		Shared:            run(NewShared(&tr.options)),
	}
	if tr.rules == nil {
		tr.rules = []catalog.Rule{catalog.EarlyExit, catalog.ObservedGen}
	}
	if tr.check == nil {
		tr.check = calls
	}
	for _, rule := range tr.rules {
		out.results[rule] = run(NewAnalyzer(rule, tr.check(rule))).(*Result)
	}
	return out
}

// want compares the diagnostics, in any order, with patterns "file:line category". A pattern may go
// on with ": text" that the message must contain.
func (o outcome) want(t *testing.T, patterns ...string) {
	t.Helper()
	left := slices.Clone(o.diagnostics)
	label := func(d analysis.Diagnostic) string {
		at := o.fset.Position(d.Pos)
		return fmt.Sprintf("%s:%d %s", at.Filename, at.Line, d.Category)
	}
	for _, pattern := range patterns {
		head, text, _ := strings.Cut(pattern, ": ")
		i := slices.IndexFunc(left, func(d analysis.Diagnostic) bool { return label(d) == head && strings.Contains(d.Message, text) })
		if i < 0 {
			t.Errorf("missing %s", pattern)
			continue
		}
		left = slices.Delete(left, i, i+1)
	}
	for _, d := range left {
		t.Errorf("unexpected %s: %s", label(d), d.Message)
	}
}

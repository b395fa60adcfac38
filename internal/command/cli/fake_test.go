package cli_test

import (
	"go/ast"
	"go/constant"
	"go/token"

	"golang.org/x/tools/go/analysis"

	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
	"github.com/reconcilelint/reconcilelint/internal/report"
	"github.com/reconcilelint/reconcilelint/internal/report/catalog"
	"github.com/reconcilelint/reconcilelint/internal/report/suite"
	"github.com/reconcilelint/reconcilelint/internal/settings"
)

// fakeSuite keeps the real settings and reporting, and replaces the engine and the rules' logic with
// ones that do what the code under test tells them. So transcripts need no Kubernetes library and do
// not change with a rule's wording. Any function named Reconcile is a reconciler, and these calls act:
//
//	find(id, subject)             a finding; of observedgen or earlyexit, on an exit
//	find(id, subject, former)     the same, as strong as can be, which had another subject in the last release
//	fixable(id, text[, import])   a finding whose fix replaces the call with the text
//	unwritten(condition)          a conditionset/never-set
//	writes(condition)             the package writes the condition
//	escape(), crash()             the reconciler has a gap; the engine crashed here
//	handOver(package)             a manager is given to that package of another module
//	explode()                     the engine panics
func fakeSuite(source settings.Source, options *report.Options) *suite.Suite {
	s := suite.New(source, options)
	s.Engine.Run = fakeEngine
	for _, bound := range s.Rules {
		rule := catalog.Rule(bound.Name)
		fake := report.NewAnalyzer(rule, func(pass *analysis.Pass, _ *trace.Package) []report.Finding { return fakeCheck(pass, rule) })
		bound.Run = func(pass *analysis.Pass) (any, error) {
			for i, required := range fake.Requires {
				pass.ResultOf[required] = pass.ResultOf[bound.Requires[i]]
			}
			return fake.Run(pass)
		}
	}
	return s
}

type fakeCall struct {
	*ast.CallExpr
	name string
	args []string
	at   trace.Place
	file *ast.File
	fn   *ast.FuncDecl
}

func place(pass *analysis.Pass, fn *ast.FuncDecl, pos token.Pos) trace.Place {
	return trace.Place{Pos: pos, Position: pass.Fset.Position(pos), Func: fn.Name.Name}
}

func functions(pass *analysis.Pass, visit func(*ast.FuncDecl, []fakeCall)) {
	for _, file := range pass.Files {
		for _, decl := range file.Decls {
			fn, ok := decl.(*ast.FuncDecl)
			if !ok {
				continue
			}
			var calls []fakeCall
			for n := range ast.Preorder(fn) {
				if call, ok := n.(*ast.CallExpr); ok {
					if name, ok := call.Fun.(*ast.Ident); ok {
						calls = append(calls, fakeCall{call, name.Name, constants(pass, call), place(pass, fn, call.Pos()), file, fn})
					}
				}
			}
			visit(fn, calls)
		}
	}
}

func constants(pass *analysis.Pass, call *ast.CallExpr) []string {
	var values []string
	for _, arg := range call.Args {
		if v := pass.TypesInfo.Types[arg].Value; v != nil && v.Kind() == constant.String {
			values = append(values, constant.StringVal(v))
		}
	}
	return values
}

func fakeEngine(pass *analysis.Pass) (any, error) {
	out := &trace.Package{}
	functions(pass, func(fn *ast.FuncDecl, calls []fakeCall) {
		at := place(pass, fn, fn.Name.Pos())
		r := &trace.Reconciler{
			Name: fn.Name.Name, At: at, Framework: trace.ControllerRuntime, Primary: "example.com/op/api/v1.Widget",
			GenerationField: "Status.ObservedGeneration", Ready: "Ready", Policy: settings.PolicyAlways, WritesStatus: true,
		}
		for _, c := range calls {
			switch c.name {
			case "find":
				stale := trace.Status{Generation: trace.GenerationOld, Ready: trace.ReadyInherited}
				r.Exits = append(r.Exits, &trace.Exit{At: c.at, Return: c.at, Class: trace.Failure, Retried: true, Retry: trace.Retry{Kind: trace.Backoff}, Cause: trace.Note{Text: c.args[1] + " fails"}, Memory: stale, Stored: stale})
			case "writes":
				out.Written = append(out.Written, trace.ConditionKey{Object: "Widget", Condition: c.args[0]})
			case "escape":
				r.Gaps = append(r.Gaps, trace.Gap{Kind: trace.GapEscape, Note: trace.Note{At: c.at, Text: "the Widget is passed to a plugin"}})
			case "handOver":
				out.HandsOver = append(out.HandsOver, trace.Note{At: c.at, Text: c.args[0]})
			case "crash":
				out.Crashes = append(out.Crashes, trace.Crash{At: at, Panic: "index out of range", Stack: "frame 1\nframe 2\n"})
			case "explode":
				panic("boom")
			}
		}
		if fn.Name.Name == "Reconcile" {
			out.Reconcilers = append(out.Reconcilers, r)
		}
	})
	return out, nil
}

func fakeCheck(pass *analysis.Pass, rule catalog.Rule) []report.Finding {
	var findings []report.Finding
	functions(pass, func(_ *ast.FuncDecl, calls []fakeCall) {
		for _, c := range calls {
			if f := c.finding(pass); f.ID.Rule() == rule {
				findings = append(findings, f)
			}
		}
	})
	return findings
}

func (c fakeCall) finding(pass *analysis.Pass) report.Finding {
	f := report.Finding{At: c.at}
	switch c.name {
	case "find":
		f.ID, f.Subject, f.Message = catalog.ID(c.args[0]), c.args[1], "trouble with "+c.args[1]
		if f.Exit = f.ID.Rule() == catalog.ObservedGen || f.ID.Rule() == catalog.EarlyExit; f.Exit {
			f.Cause = c.args[1] + " fails"
			f.Path = []trace.Note{{At: place(pass, c.fn, c.fn.Name.Pos()), Text: f.Cause}}
		}
		if len(c.args) > 2 {
			f.Strength, f.Formerly = report.Strongest, []report.Former{{ID: f.ID, At: f.At, Subject: c.args[2]}}
		}
	case "unwritten":
		f.ID, f.Subject, f.Message = catalog.ConditionSetNeverSet, c.args[0], "nothing sets "+c.args[0]
		f.Unwritten = &trace.ConditionKey{Object: "Widget", Condition: c.args[0]}
	case "fixable":
		f.ID, f.Message = catalog.ID(c.args[0]), "this can be fixed"
		edits := []analysis.TextEdit{{Pos: c.Pos(), End: c.End(), NewText: []byte(c.args[1])}}
		if len(c.args) > 2 {
			edits = append(edits, analysis.TextEdit{Pos: c.file.Name.End(), NewText: []byte("\nimport \"" + c.args[2] + "\"")})
		}
		f.Fixes = []analysis.SuggestedFix{{Message: "write " + c.args[1], TextEdits: edits}}
	}
	return f
}

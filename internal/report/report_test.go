package report

import (
	"fmt"
	"go/token"
	"reflect"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/go/analysis"

	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
	"github.com/reconcilelint/reconcilelint/internal/report/catalog"
)

func TestOneFindingForAnExit(t *testing.T) {
	const source = `
func a() { exit("earlyexit/failure", "earlyexit/new-generation", "earlyexit/waiting", "observedgen/unrecorded") }
func b() { other("observedgen/condition", "observedgen/condition", "observedgen/never-set") }
func c() { exit("earlyexit/failure", "earlyexit/transient") }`
	others := []string{"a.go:2 observedgen/unrecorded", "a.go:3 observedgen/condition", "a.go:3 observedgen/never-set"}

	trial{source: source}.run(t).want(t, append(others, "a.go:2 earlyexit/new-generation")...)
	// The case that wins is not replaced by the next when it is off.
	trial{source: source, settings: "{strict: true, disable: earlyexit/new-generation}"}.run(t).
		want(t, append(others, "a.go:4 earlyexit/transient")...)
}

func TestOneFindingForEachExitBehindACall(t *testing.T) {
	on := func(id catalog.ID, line int) Finding {
		return Finding{ID: id, Exit: true, At: trace.Place{Pos: 1, Beyond: token.Position{Line: line}}}
	}
	got := deduplicate([]Finding{on(catalog.EarlyExitNewGeneration, 1), on(catalog.EarlyExitNewGeneration, 2), on(catalog.EarlyExitFailure, 2), on(catalog.EarlyExitWaiting, 3)})
	if len(got) != 2 || got[0].ID != catalog.EarlyExitNewGeneration || got[1].ID != catalog.EarlyExitWaiting {
		t.Errorf("kept %+v, want the first case of each exit, once", got)
	}
}

func TestExitsOfOneReconciler(t *testing.T) {
	exit := func(file, function, reconciler string) Reported {
		at := trace.Place{Position: token.Position{Filename: file, Line: 1}, Func: function}
		return Reported{Finding: Finding{ID: catalog.RequeueIgnoredDelay, At: at, Exit: true, Reconciler: reconciler}}
	}
	got := Group([]Reported{exit("c.go", "helper", "A.Reconcile"), exit("b.go", "B.Reconcile", "B.Reconcile"), exit("a.go", "A.Reconcile", "A.Reconcile")})
	if len(got) != 2 || len(got[0].Others) != 1 || got[0].Others[0].At.Func != "helper" || len(got[1].Others) != 0 {
		t.Errorf("got %+v, want the helper's exit under its reconciler's", got)
	}
	if again := Group(Ungroup(got)); !reflect.DeepEqual(again, got) {
		t.Errorf("grouped again: got %+v, want %+v", again, got)
	}
}

func TestLoweredFinding(t *testing.T) {
	const source = `func f() { strictExit("observedgen/condition") }`
	trial{source: source}.run(t).want(t)
	for _, settings := range []string{"strict: true", "enable: observedgen/condition"} {
		out := trial{source: source, settings: settings}.run(t)
		if got := out.results[catalog.ObservedGen].Findings; len(got) != 1 || got[0].Level != catalog.Strict {
			t.Errorf("%s: got %+v, want one strict finding", settings, got)
		}
	}
}

func TestTheSameRepeatIsKeptInAnyOrder(t *testing.T) {
	at := trace.Place{Pos: 1}
	findings := []Finding{
		{ID: catalog.EarlyExitFailure, At: at, Message: "a", Strict: true},
		{ID: catalog.EarlyExitFailure, At: at, Message: "b", Path: make([]trace.Note, 2)},
		{ID: catalog.EarlyExitFailure, At: at, Message: "c", Path: make([]trace.Note, 1)},
		{ID: catalog.EarlyExitFailure, At: at, Message: "d", Path: make([]trace.Note, 1)},
	}
	for i := range findings {
		if got := deduplicate(slices.Concat(findings[i:], findings[:i])); len(got) != 1 || got[0].Message != "c" {
			t.Errorf("rotation %d: kept %+v, want c: not strict, with the shortest path", i, got)
		}
	}
}

const exits = `
func (r *R[T]) f() {
	exit("earlyexit/failure") //lint:ignore earlyexit/failure known
	exit("earlyexit/failure")
	exit("earlyexit/waiting")
	exit("earlyexit/failure")
	exit("earlyexit/failure")
}
func f() {
	exit("earlyexit/failure")
	other("observedgen/condition")
	other("observedgen/condition")
}`

func TestGrouping(t *testing.T) {
	single := []string{
		"a.go:5 earlyexit/waiting: wrong [earlyexit/waiting]", "a.go:10 earlyexit/failure: wrong [",
		"a.go:11 observedgen/condition", "a.go:12 observedgen/condition",
	}
	grouped := trial{source: exits}.run(t)
	grouped.want(t, append(single, "a.go:4 earlyexit/failure: wrong (and 2 more exits) [earlyexit/failure]")...)
	d := grouped.diagnostics[0]
	if len(d.Related) != 2 || grouped.fset.Position(d.Related[1].Pos).Line != 7 || !strings.HasSuffix(d.URL, "/earlyexit.md#failure") {
		t.Errorf("got %+v, want the other exits as related, and the case's URL", d)
	}

	each := trial{source: exits, settings: "eachExit: true"}.run(t)
	each.want(t, append(single, "a.go:4 earlyexit/failure: wrong [", "a.go:6 earlyexit/failure", "a.go:7 earlyexit/failure")...)

	groups, flat := grouped.results[catalog.EarlyExit].Findings, each.results[catalog.EarlyExit].Findings
	if !reflect.DeepEqual(Ungroup(groups), flat) || !reflect.DeepEqual(Group(flat), groups) {
		t.Error("Group and Ungroup are not each other's inverse")
	}
	if got := groups[0]; got.At.Func != "R.f" || got.Level != catalog.Warning {
		t.Errorf("got %+v, want a warning in R.f", got)
	}
}

func TestRelatedLocations(t *testing.T) {
	check := func(rule catalog.Rule) Check {
		return func(pass *analysis.Pass, p *trace.Package) []Finding {
			findings := calls(rule)(pass, p)
			for i := range findings {
				findings[i].Path = []trace.Note{
					{At: trace.Place{Pos: pass.Files[0].Package}, Text: "fails"},
					{At: trace.Place{Position: token.Position{Filename: "/lib/lib.go", Line: 9}}, Text: "writes"},
					{Text: "nowhere"},
				}
			}
			return findings
		}
	}
	tr := trial{source: "func f() {\nexit(`earlyexit/failure`)\nexit(`earlyexit/failure`)\n}", check: check}
	if related := tr.run(t).diagnostics[0].Related; len(related) != 2 || related[0].Message != "fails" {
		t.Errorf("got %+v, want the two places in the package", related)
	}

	tr.options.FoldRelated = true
	const want = "wrong (and 1 more exit) (a.go:1: fails; lib.go:9: writes; a.go:4: another such exit) [earlyexit/failure]"
	if d := tr.run(t).diagnostics[0]; d.Message != want || d.Related != nil {
		t.Errorf("folded: got %+v, want %s", d, want)
	}
}

func TestGroupFixes(t *testing.T) {
	exit := func(message string, edits ...analysis.TextEdit) Reported {
		return Reported{Finding: Finding{Fixes: []analysis.SuggestedFix{{Message: message, TextEdits: edits}}}}
	}
	addImport := analysis.TextEdit{Pos: 1, NewText: []byte("import")}
	first, second := analysis.TextEdit{Pos: 10, End: 20}, analysis.TextEdit{Pos: 20, End: 30}
	group := Reported{Finding: exit("first", addImport, first).Finding, Others: []Reported{
		exit("collides", analysis.TextEdit{Pos: 50}, analysis.TextEdit{Pos: 15}),
		exit("second", addImport, second),
	}}
	want := []analysis.SuggestedFix{{Message: "first and second (2 of 3 reported places)", TextEdits: []analysis.TextEdit{addImport, first, second}}}
	if got := group.diagnostic(false).SuggestedFixes; !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v\nwant %+v", got, want)
	}
	if got := (Reported{Others: []Reported{{}}}).GroupFixes(); got != nil {
		t.Errorf("a group without fixes offers %+v", got)
	}

	led := Reported{Others: []Reported{exit("second", second)}}
	led.At.Pos = 5
	if got := led.GroupFixes(); len(got) != 1 || got[0].Message != "second (1 of 2 reported places, not this one)" {
		t.Errorf("a function's group whose leader has no fix offers %+v", got)
	}
	led.Others[0].within = "helper"
	if got := led.GroupFixes(); got != nil {
		t.Errorf("a group with fixes only in other functions offers %+v", got)
	}
}

func TestFixTitles(t *testing.T) {
	exit := func(pos token.Pos, title string, edited []string, alsoFixed ...token.Pos) Reported {
		fix := analysis.SuggestedFix{Message: title, TextEdits: []analysis.TextEdit{{Pos: pos}}}
		return Reported{Finding: Finding{Fixes: []analysis.SuggestedFix{fix}, AlsoFixed: alsoFixed, within: "f", edited: edited}}
	}
	own := []string{"f"}
	for want, exits := range map[string][]Reported{
		"Copy a":                                    {exit(1, "Copy a", own), exit(1, "Copy a", own)},
		"Copy a, b and c (3 places)":                {exit(1, "Copy a", own), exit(2, "Copy b", own), exit(3, "Copy c", own)},
		"Copy a; move b (2 places)":                 {exit(1, "Copy a", own), exit(2, "Move b", own)},
		"Drop (this place and 1 unreported)":        {exit(1, "Drop", own, 7)},
		"Drop (2 reported places and 2 unreported)": {exit(1, "Drop", own, 7), exit(2, "Drop", own, 7, 8)},
		"Drop (edits g)":                            {exit(1, "Drop", []string{"g"})},
		"Drop (2 places; also edits g and h)":       {exit(1, "Drop", own), exit(2, "Drop", []string{"g", "h"})},
		"Drop (also edits 4 other functions)":       {exit(1, "Drop", []string{"f", "g", "h", "i", "j"})},
	} {
		group := exits[0]
		group.Others = exits[1:]
		if got := group.GroupFixes()[0].Message; got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestFixTitleNamesAnotherFunction(t *testing.T) {
	check := func(rule catalog.Rule) Check {
		return func(pass *analysis.Pass, pkg *trace.Package) []Finding {
			findings, decls := calls(rule)(pass, pkg), pass.Files[0].Decls
			findings[0].Fixes = []analysis.SuggestedFix{{Message: "Mend", TextEdits: []analysis.TextEdit{{Pos: decls[len(decls)-1].End() - 1}}}}
			return findings
		}
	}
	tr := trial{source: "func f() {\nexit(`earlyexit/failure`)\n}\nfunc g() {}", check: check}
	if got := tr.run(t).diagnostics[0].SuggestedFixes[0].Message; got != "Mend (edits g)" {
		t.Errorf("got %q", got)
	}
}

func TestGeneratedAndTestFiles(t *testing.T) {
	const (
		body = "package p\nfunc f() { exit(`earlyexit/failure`) }\n//lint:ignore earlyexit\n"
		mark = "// Code generated by controller-gen. DO NOT EDIT.\n\n"
		cgo  = "// Code generated by cmd/cgo; DO NOT EDIT.\n\n"
	)
	tr := trial{files: map[string]string{
		"zz.go":     mark + body,
		"a_test.go": body,
		"01-d":      cgo + "//line c.go:1:1\n" + body,
		"02-d":      cgo + "//line gen.go:1:1\n" + mark + body,
		"03-d":      cgo + body,
	}}
	always := []string{"c.go:2 earlyexit/failure", "c.go:3 directive/no-reason"}
	tr.run(t).want(t, always...)
	tr.options.Tests = true
	tr.run(t).want(t, append(always, "a_test.go:2 earlyexit/failure", "a_test.go:3 directive/no-reason")...)
}

// ruleSets are ways in which a user may choose rules, or a driver order them.
var ruleSets = [][]catalog.Rule{{catalog.StaleChild}, {catalog.EarlyExit, catalog.ObservedGen, catalog.StatusLost}}

func TestBadSettingsAreReportedOnce(t *testing.T) {
	for _, rules := range ruleSets {
		trial{
			source: exits, settings: "\nstrct: true", rules: rules,
			files: map[string]string{"0.go": "// Code generated by x. DO NOT EDIT.\npackage p"},
		}.run(t).want(t, `a.go:1 reconcilelint/settings: s.yml:2: unknown key "strct"`)
	}
}

func TestEngineCrashIsReportedOnce(t *testing.T) {
	for _, rules := range ruleSets {
		trial{
			source: "//lint:ignore earlyexit,stalechild for a finding that the crash cost\nfunc f() {}",
			rules:  rules,
			crashes: func(file *token.File) []trace.Crash {
				return []trace.Crash{
					{At: trace.Place{Pos: file.LineStart(3)}, Panic: "nil\nmap"},
					{At: trace.Place{Func: "Imported"}, Panic: "index"},
				}
			},
		}.run(t).want(t,
			"a.go:3 reconcilelint/crash: the analysis of f crashed (nil map), so findings may be missing; this is a bug in reconcilelint",
			"a.go:1 reconcilelint/crash: the analysis of Imported crashed (index)")
	}
}

func TestWithAllRulesTheFirstReportsForThePackage(t *testing.T) {
	out := trial{settings: "x: y", options: Options{AllRules: true}}.run(t)
	if len(out.results[catalog.ObservedGen].Failures) != 1 || len(out.results[catalog.EarlyExit].Failures) != 0 {
		t.Errorf("got %+v", out.diagnostics)
	}
}

func TestBrokenCheckCostsOnlyItsRule(t *testing.T) {
	for cause, broken := range map[string]Check{
		"boom":                     func(*analysis.Pass, *trace.Package) []Finding { panic("boom") },
		"lies outside the package": func(*analysis.Pass, *trace.Package) []Finding { return []Finding{{ID: catalog.EarlyExitSkip}} },
		"no case of the rule":      calls(catalog.ObservedGen),
	} {
		out := trial{
			source: "func f() { exit(`observedgen/partial`) }\n//lint:ignore observedgen",
			check: func(rule catalog.Rule) Check {
				if rule == catalog.EarlyExit {
					return broken
				}
				return calls(rule)
			},
		}.run(t)
		out.want(t, "a.go:1 reconcilelint/crash: "+cause, "a.go:2 observedgen/partial", "a.go:3 directive/no-reason")
		if failures := out.results[catalog.EarlyExit].Failures; len(failures) != 1 || failures[0].Stack == "" {
			t.Errorf("%s: got %+v, want a failure with its stack", cause, failures)
		}
	}
}

// ranked is a check that gives the exits on some lines a strength, and each its line as its cause.
func ranked(strengths map[int]Strength) func(catalog.Rule) Check {
	return func(rule catalog.Rule) Check {
		return func(pass *analysis.Pass, p *trace.Package) []Finding {
			findings := calls(rule)(pass, p)
			for i, f := range findings {
				line := pass.Fset.Position(f.At.Pos).Line
				findings[i].Strength, findings[i].Cause = strengths[line], fmt.Sprint("step ", line)
			}
			return findings
		}
	}
}

func TestStrongestLeads(t *testing.T) {
	check := ranked(map[int]Strength{3: ReadFails, 4: InputRefused, 5: RemoteFails, 6: InputRefused})
	source := func(comments ...string) string {
		text := "func f() {\n"
		for _, comment := range comments {
			text += "exit(`earlyexit/failure`) " + comment + "\n"
		}
		return text + "}"
	}
	const ignore = "//lint:ignore earlyexit known"

	out := trial{source: source("", "", "", ""), check: check, options: Options{FoldRelated: true}}.run(t)
	out.want(t, "a.go:4 earlyexit/failure: (a.go:3: another such exit: step 3; a.go:5: another such exit: step 5; a.go:6: another such exit: step 6)")
	if groups := out.results[catalog.EarlyExit].Findings; !reflect.DeepEqual(Group(groups), groups) {
		t.Error("grouping again changes the group")
	}
	trial{source: source(ignore, "", "", ""), check: check}.run(t).want(t, "a.go:4 earlyexit/failure: (and 2 more exits)")
	trial{source: source("", ignore, "", ignore), check: check}.run(t).want(t, "a.go:5 earlyexit/failure: (and 1 more exit)")
}

func TestRepeatLendsItsCauseAndNotItsSubject(t *testing.T) {
	exit := func(step string, strength Strength) Finding {
		return Finding{ID: catalog.EarlyExitFailure, At: trace.Place{Pos: 1}, Exit: true, Subject: step, Cause: step + " fails", Strength: strength}
	}
	got := deduplicate([]Finding{exit("Validate", InputRefused), exit("List", ReadFails)})
	if len(got) != 1 || got[0].Subject != "List" || got[0].Cause != "Validate fails" || got[0].Strength != InputRefused {
		t.Errorf("kept %+v, want the subject that baselines hold, with the stronger cause", got)
	}
	if names := got[0].Names(); names[len(names)-1].Subject != "Validate" {
		t.Errorf("it is known as %+v, want the repeat's subject too", names)
	}
}

func TestIgnoreCommentOnFormerPlace(t *testing.T) {
	check := func(rule catalog.Rule) Check {
		return func(pass *analysis.Pass, p *trace.Package) []Finding {
			findings := calls(rule)(pass, p) // last first
			if len(findings) == 0 {
				return nil
			}
			findings[0].Formerly = findings[1].Names()
			return findings[:1]
		}
	}
	const source = "func caller() {\nexit(`earlyexit/failure`) %s\n}\nfunc helper() { exit(`earlyexit/waiting`) }"
	trial{source: fmt.Sprintf(source, ""), check: check}.run(t).want(t, "a.go:5 earlyexit/waiting")
	trial{source: fmt.Sprintf(source, "//lint:ignore earlyexit/failure known"), check: check}.run(t).want(t)
}

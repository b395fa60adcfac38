package main

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/reconcilelint/reconcilelint/internal/report/catalog"
	"github.com/reconcilelint/reconcilelint/internal/report/suite"
)

const settingsFile = ".reconcilelint.yml"

// eachRule runs a test for each rule, on an operator of its own, with all the findings and the first of that rule.
func eachRule(t *testing.T, test func(t *testing.T, op operator, all []finding, first finding)) {
	t.Helper()
	all := newOperator(t).lint(t)
	for _, rule := range suite.Rules() {
		t.Run(rule.Name, func(t *testing.T) {
			t.Parallel()
			i := slices.IndexFunc(all, func(f finding) bool { return string(f.ID.Rule()) == rule.Name })
			if i < 0 {
				t.Fatalf("no finding of this rule in %v", all)
			}
			test(t, newOperator(t), all, all[i])
		})
	}
}

// without returns the findings that are not of a rule or case.
func without(findings []finding, selector string) []finding {
	return slices.DeleteFunc(slices.Clone(findings), func(f finding) bool {
		return string(f.ID) == selector || string(f.ID.Rule()) == selector
	})
}

func checkFindings(t *testing.T, what string, got, want []finding) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Errorf("%s:\n got %v\nwant %v", what, got, want)
	}
}

func TestDisabling(t *testing.T) {
	eachRule(t, func(t *testing.T, op operator, all []finding, first finding) {
		rule, id := string(first.ID.Rule()), string(first.ID)
		for _, selector := range []string{rule, id} {
			checkFindings(t, "-disable="+selector, op.lint(t, "-disable="+selector), without(all, selector))
		}
		for _, selector := range []string{id, rule} {
			op.write(t, settingsFile, "disable: ["+selector+"]\n")
			checkFindings(t, "disable: "+selector, op.lint(t), without(all, selector))
		}
		if got := op.lint(t, "-enable="+id); !slices.Contains(got, first) {
			t.Errorf("-enable=%s does not outweigh the file: got %v", id, got)
		}
	})
}

func TestStrictCases(t *testing.T) {
	op := newOperator(t)
	plain, strict := op.lint(t), op.lint(t, "-strict")
	checkFindings(t, "without -strict", plain, without(without(strict, "earlyexit/skip"), "finalizer/blocked"))
	if len(strict) != len(plain)+2 {
		t.Fatalf("got %v, want one finding of each strict case more than %v", strict, plain)
	}
	checkFindings(t, "enabling a case", op.lint(t, "-enable=finalizer/blocked"), without(strict, "earlyexit/skip"))
	checkFindings(t, "enabling its rule", op.lint(t, "-enable=finalizer"), without(strict, "earlyexit/skip"))
	op.write(t, settingsFile, "strict: true\ndisable: [finalizer/blocked]\n")
	checkFindings(t, "disabling a strict case", op.lint(t), without(strict, "finalizer/blocked"))
}

func TestIgnoreComments(t *testing.T) {
	eachRule(t, func(t *testing.T, op operator, all []finding, first finding) {
		at := first.Location
		lines := strings.Split(op.read(t, at.File), "\n")
		var want []finding
		for _, f := range all {
			if f != first {
				if f.Location.File == at.File && f.Location.Line >= at.Line {
					f.Location.Line++
				}
				want = append(want, f)
			}
		}
		for _, selector := range []string{string(first.ID), string(first.ID.Rule())} {
			comment := "//lint:ignore " + selector + " on purpose"
			op.write(t, at.File, strings.Join(slices.Insert(slices.Clone(lines), at.Line-1, comment), "\n"))
			checkFindings(t, comment, op.lint(t), want)
		}
	})
}

func TestBaselines(t *testing.T) {
	eachRule(t, func(t *testing.T, op operator, all []finding, first finding) {
		op.run(t, 0, "-write-baseline=others.json", "-disable="+string(first.ID))
		want := slices.DeleteFunc(slices.Clone(all), func(f finding) bool { return f.ID != first.ID })
		checkFindings(t, "with a baseline of the other cases", op.lint(t, "-baseline=others.json"), want)

		op.run(t, 0, "-write-baseline=all.json")
		op.write(t, first.Location.File, "// Two lines\n// more.\n"+op.read(t, first.Location.File))
		op.run(t, 0, "-baseline=all.json")
	})
}

func TestExplain(t *testing.T) {
	op := newOperator(t)
	index := op.run(t, 0, "explain")
	for _, c := range catalog.Cases {
		id, rule := string(c.ID), string(c.ID.Rule())
		if !strings.Contains(index, rule) || !strings.Contains(op.run(t, 0, "explain", rule), id) {
			t.Errorf("explain does not lead to %s", id)
		}
		if out := op.run(t, 0, "explain", id); !strings.HasPrefix(out, fmt.Sprintf("%s: %s", id, c.Level)) {
			t.Errorf("want the id and the level of %s first, got:\n%s", id, out)
		}
	}
}

func TestSARIFDescribesEachFinding(t *testing.T) {
	op := newOperator(t)
	var log struct {
		Runs [1]struct {
			Tool struct {
				Driver struct {
					Rules []struct {
						ID   catalog.ID
						Help struct{ Text string }
					}
				}
			}
			Results []struct {
				RuleID    catalog.ID
				RuleIndex int
				Level     catalog.Level
			}
		}
	}
	must(t, json.Unmarshal([]byte(op.run(t, 3, "-format=sarif")), &log))
	run, want := log.Runs[0], op.lint(t)
	if len(run.Results) != len(want) {
		t.Fatalf("got %v, want %v", run.Results, want)
	}
	for i, result := range run.Results {
		id, rule := want[i].ID, run.Tool.Driver.Rules[result.RuleIndex]
		if result.RuleID != id || result.Level != id.Level() || rule.ID != id || rule.Help.Text == "" {
			t.Errorf("got %+v, described by %+v; want %s with its level and help", result, rule, id)
		}
	}
}

package sideeffect_test

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"strings"
	"testing"

	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
	"github.com/reconcilelint/reconcilelint/internal/engine/sideeffect"
)

const prelude = `package p

type Condition struct{ Type, Status, Reason string }

type WidgetStatus struct {
	Conditions []Condition
	Counts     map[string]int
}

type Reconciler struct {
	counts map[string]int
	last   WidgetStatus
}

var global WidgetStatus

func find(list []Condition, name string) *Condition {
	for i := range list {
		if list[i].Type == name {
			return &list[i]
		}
	}
	return nil
}

func reset[T any](s *WidgetStatus, _ T) { s.Conditions = nil }

func kept() *WidgetStatus { return &global }
`

// TestProof covers the forms of the language. Libraries and objects are covered by the tests of the fixes.
func TestProof(t *testing.T) {
	const refused, edits, reads = ir.Unproven, ir.StatusOnly, ir.ReadOnly
	// Without a bound, following these variables would take a step for each of their orders.
	var tangle strings.Builder
	tangle.WriteString("var v0, v1, v2, v3, v4, v5, v6, v7, v8, v9, v10, v11, v12, v13, v14 *WidgetStatus; ")
	for i := range 15 * 15 {
		fmt.Fprintf(&tangle, "v%d = v%d; ", i/15, i%15)
	}

	for body, want := range map[string]ir.Proof{
		`_ = find(s.Conditions, "Ready")`:                                        reads,
		`c := s.Conditions[0]; c.Reason = ""`:                                    reads,
		`own := map[string]int{}; own["a"]++`:                                    reads,
		`switch x := any(s).(type) { case *Condition: _ = x }`:                   reads,
		`_, _ = any(s).(*Condition)`:                                             reads,
		`reset(&WidgetStatus{}, 0)`:                                              reads,
		`find(s.Conditions, "Ready").Reason = ""`:                                edits,
		`s.Conditions = append(s.Conditions[:0], Condition{})`:                   edits,
		`delete(s.Counts, "a")`:                                                  edits,
		`reset(s, 0)`:                                                            edits,
		`drop := func(s *WidgetStatus) { s.Counts = nil }; drop(s)`:              edits,
		`drop := func(s *WidgetStatus) { s.Counts = nil }; drop(&global)`:        refused,
		`func(s *WidgetStatus) { s.Counts = nil }(&global)`:                      refused,
		`do := func() {}; do = func() { global.Counts = nil }; do()`:             refused,
		`find(r.last.Conditions, "Ready").Reason = ""`:                           refused,
		`reset(&r.last, 0)`:                                                      refused,
		`kept().Counts = nil`:                                                    refused,
		`s = &global; s.Counts = nil`:                                            refused,
		`p := &s; *p = &global; s.Counts = nil`:                                  refused,
		`s.Counts = r.counts`:                                                    refused,
		`c := r.last; c.Counts["a"] = 1`:                                         refused,
		`for _, p := range []*WidgetStatus{s, &global} { p.Counts = nil }`:       refused,
		`for global.Conditions[0].Type = range map[string]int{} {}`:              refused,
		`var x any = &global; if p, ok := x.(*WidgetStatus); ok { reset(p, 0) }`: refused,
		`_ = append(r.last.Conditions[:0], Condition{})`:                         refused,
		`copy(r.last.Conditions, s.Conditions)`:                                  refused,
		`for range func(func() bool) {} {}`:                                      refused,
		`defer func() { _ = recover() }()`:                                       refused,
		`f(r, s)`:                                                                refused,
		tangle.String() + `v0.Counts = nil`:                                      refused,
	} {
		fset := token.NewFileSet()
		file, err := parser.ParseFile(fset, "p.go", prelude+"func f(r *Reconciler, s *WidgetStatus) {"+body+"}", 0)
		if err != nil {
			t.Fatal(err)
		}
		info := &types.Info{
			Types: map[ast.Expr]types.TypeAndValue{}, Defs: map[*ast.Ident]types.Object{}, Uses: map[*ast.Ident]types.Object{},
			Selections: map[*ast.SelectorExpr]*types.Selection{}, Instances: map[*ast.Ident]types.Instance{},
		}
		pkg, err := new(types.Config).Check("example.com/p", fset, []*ast.File{file}, info)
		if err != nil {
			t.Fatal(err)
		}
		checker := sideeffect.NewChecker(info, []*ast.File{file}, ir.NewProgram(nil))
		if got := checker.Proof(pkg.Scope().Lookup("f").(*types.Func)); got != want {
			t.Errorf("%s: got traits %#x, want %#x", body, got, want)
		}
	}
}

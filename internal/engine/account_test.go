package engine_test

import (
	"fmt"
	"os"
	"path"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/go/analysis/analysistest"
	"golang.org/x/tools/txtar"

	"github.com/reconcilelint/reconcilelint/internal/engine"
	"github.com/reconcilelint/reconcilelint/internal/engine/enginetest"
	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
)

func TestWhatIsNotExplored(t *testing.T) {
	const declarations = `
const debug = false

func abort() { panic("stop") }

type hooks struct{ before func() }

var hook = &hooks{}
`
	enginetest.Check(t, declarations, map[string]enginetest.Case{
		"All": {Body: `if len(r.Flags) > 0 { return ctrl.Result{}, nil }`, Want: ""},
		"Constant": {
			Body: `if on := debug; on { return ctrl.Result{}, r.Status().Update(ctx, w) }`,
			Want: "return: a branch before it only goes the other way; write: a branch before it only goes the other way",
		},
		"WriteFails": {
			Body: `if err := r.Status().Update(ctx, w); err != nil { return ctrl.Result{}, err }`,
			Want: "return: no such error comes here; status writes and re-reads are taken to succeed",
		},
		"Panics": {Body: `if len(r.Flags) > 0 { abort(); return ctrl.Result{}, nil }`, Want: "return: abort does not return"},
		"Lost": {
			Body: `if len(r.Flags) > 0 {
				if set(w, "Ready", metav1.ConditionFalse); len(r.Flags)&1 != 0 { return ctrl.Result{}, r.Status().Update(ctx, w) }
				return ctrl.Result{}, errSpec
			}`,
			Want: "gap: a value that is not followed decides whether the status is written",
		},
		// Code does not handle what cannot happen, so the test at which an exit makes its error is no guess.
		"LostAtOwnError": {
			Body: `if set(w, "Ready", metav1.ConditionFalse); len(r.Flags)&1 != 0 { return ctrl.Result{}, errSpec }`,
			Want: "",
		},
		"OtherGeneration": {
			Body: `if len(r.Flags) > 0 { w.Status.ObservedGeneration = 7; return ctrl.Result{}, r.Status().Update(ctx, w) }`,
			Want: "gap: it is not known what Status.ObservedGeneration holds at this exit",
		},
	}, func(r *trace.Reconciler) []string {
		var lines []string
		for _, ruled := range r.RuledOut {
			lines = append(lines, map[bool]string{false: "return: ", true: "write: "}[ruled.Write]+ruled.By.Text)
		}
		for _, gap := range r.Gaps {
			lines = append(lines, "gap: "+gap.Text)
		}
		return lines
	})
}

const registrations = `
-- go.mod --
module example.com/operator

go 1.26

require (
	example.com/framework v0.0.0
	sigs.k8s.io/controller-runtime v0.0.0
)

replace example.com/framework => ./framework

replace sigs.k8s.io/controller-runtime => ./runtime
-- runtime/go.mod --
module sigs.k8s.io/controller-runtime
-- runtime/pkg/reconcile/reconcile.go --
package reconcile

import "context"

type Request struct{ Name string }
type Result struct{ Requeue bool }
type Reconciler interface {
	Reconcile(context.Context, Request) (Result, error)
}
-- runtime/pkg/manager/manager.go --
package manager

type Manager interface{ Elected() bool }
-- runtime/pkg/builder/builder.go --
package builder

import "sigs.k8s.io/controller-runtime/pkg/reconcile"

type Builder struct{}

func (*Builder) Complete(reconcile.Reconciler) error { return nil }
-- framework/go.mod --
module example.com/framework
-- framework/framework.go --
package framework

import (
	"context"

	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
)

type Generic struct{ inner reconcile.Reconciler }

func (*Generic) Reconcile(context.Context, reconcile.Request) (reconcile.Result, error) { return reconcile.Result{}, nil }

func New() *Generic                          { return &Generic{} }
func Limit(r reconcile.Reconciler) *Generic { return &Generic{r} }
func Bind(manager.Manager)                   {}
-- own/own.go --
package own

import (
	"context"

	"sigs.k8s.io/controller-runtime/pkg/reconcile"
)

type R struct{}

func (*R) Reconcile(context.Context, reconcile.Request) (reconcile.Result, error) { return reconcile.Result{}, nil }
-- wrapsown/setup.go --
package wrapsown

import (
	"example.com/framework"
	"example.com/operator/own"
	"sigs.k8s.io/controller-runtime/pkg/builder"
)

func Setup(b *builder.Builder) error { return b.Complete(framework.Limit(&own.R{})) }
-- foreign/setup.go --
package foreign

import (
	"example.com/framework"
	"sigs.k8s.io/controller-runtime/pkg/builder"
)

type embeds struct{ framework.Generic }

func Wrapped(b *builder.Builder) error  { return b.Complete(framework.Limit(framework.New())) }
func Embedded(b *builder.Builder) error { return b.Complete(&embeds{}) }
-- handsover/setup.go --
package handsover

import (
	"example.com/framework"
	"sigs.k8s.io/controller-runtime/pkg/manager"
)

func Setup(m manager.Manager) { framework.Bind(m) }
`

func TestControllersOfOtherModules(t *testing.T) {
	files, err := txtar.FS(txtar.Parse([]byte(registrations)))
	if err != nil {
		t.Fatal(err)
	}
	dir := t.TempDir()
	if err := os.CopyFS(dir, files); err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, result := range analysistest.Run(t, dir, engine.Analyzer, "./...") {
		pkg, name := result.Result.(*trace.Package), path.Base(result.Action.Package.PkgPath)
		for _, r := range pkg.Reconcilers {
			for _, gap := range r.Gaps {
				got = append(got, fmt.Sprintf("%s.%s %s: %s", name, r.Name, gap.Kind, gap.Text))
			}
		}
		for _, call := range pkg.HandsOver {
			got = append(got, name+" hands over to "+call.Text)
		}
	}
	slices.Sort(got)
	const want = `foreign.Embedded framework: its reconciler is that of example.com/framework, which is not followed
foreign.Wrapped framework: its reconciler is that of example.com/framework, which is not followed
handsover hands over to example.com/framework`
	if got := strings.Join(got, "\n"); got != want {
		t.Errorf("got:\n%s\nwant:\n%s", got, want)
	}
}

package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

const gapsPreamble = `package gaps

import (
	"context"

	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	v1 "example.com/operator/api/v1"
)

type Plugin interface{ Handle(*v1.Widget) }

type Generic[T any] interface{ Take(T) }

type scope struct{ widget *v1.Widget }

type Scoped interface{ Visit(*scope) }

type Queue interface{ Submit(*v1.Widget) }

type channel struct{ c chan *v1.Widget }

func (q *channel) Submit(w *v1.Widget) { q.c <- w }

func NewQueue() Queue { return &channel{} }

type Base struct {
	client.Client
	Plugin  Plugin
	Generic Generic[*v1.Widget]
	Scoped  Scoped
	Queue   Queue
	Hook    func(*v1.Widget)
}

func (b *Base) runHook(w *v1.Widget) { func() { b.Hook(w) }() }
`

const gapsReconciler = `
type %[1]sCase struct{ Base }

func (r *%[1]sCase) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	w := &v1.Widget{}
	if err := r.Get(ctx, req.NamespacedName, w); err != nil {
		return ctrl.Result{}, err
	}
	%[2]s
	w.Status.ObservedGeneration = w.Generation
	return ctrl.Result{}, r.Status().Update(ctx, w)
}
`

func TestTheDeclarationThatAGapNamesClosesIt(t *testing.T) {
	const path = "example.com/operator/gaps."
	cases := map[string]struct{ body, advice string }{
		"Interface": {"r.Plugin.Handle(w)", path + "Plugin.Handle in functions, with"},
		"Generic":   {"r.Generic.Take(w)", path + "Generic.Take in functions, with"},
		"Deferred":  {"defer r.Plugin.Handle(w)", path + "Plugin.Handle in functions, with"},
		"Scoped":    {"r.Scoped.Visit(&scope{w})", path + "Scoped.Visit in functions, if it leaves"},
		"Possible":  {"r.Queue.Submit(w)", path + "channel.Submit in functions, with"},
		"Helper":    {"r.runHook(w)", path + "Base.runHook in functions, with"},
		"Value":     {"r.Hook(w)", "nothing can be declared"},
		"Goroutine": {"go r.Plugin.Handle(w)", "nothing can be declared"},
	}
	op := newOperator(t)
	source := gapsPreamble
	for name, c := range cases {
		source += fmt.Sprintf(gapsReconciler, name, c.body)
	}
	must(t, os.Mkdir(filepath.Join(string(op), "gaps"), 0o777))
	op.write(t, "gaps/gaps.go", source)

	type gap struct{ Declare, Advice string }
	gapsOf := func(name string) []gap {
		var shown struct{ Reconcilers []struct{ Gaps []gap } }
		must(t, json.Unmarshal([]byte(op.run(t, 0, "inspect", "-format=json", "-reconciler="+name+"Case", "./gaps")), &shown))
		return shown.Reconcilers[0].Gaps
	}
	for name, c := range cases {
		op.write(t, settingsFile, "")
		gaps := gapsOf(name)
		if len(gaps) != 1 || !strings.Contains(gaps[0].Advice, c.advice) {
			t.Errorf("%s: got %q, want %q", name, gaps, c.advice)
		} else if gaps[0].Declare != "" {
			op.write(t, settingsFile, "functions:\n  - name: "+gaps[0].Declare)
			if left := gapsOf(name); len(left) > 0 {
				t.Errorf("%s: declaring %s leaves %q", name, gaps[0].Declare, left)
			}
		}
	}
}

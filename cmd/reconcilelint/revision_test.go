package main

import (
	"os/exec"
	"strings"
	"testing"
)

func TestNewFromRevComparesFindingsAndNotLines(t *testing.T) {
	const file = "controller/kept.go"
	const source = `package controller

import (
	"context"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	v1 "example.com/operator/api/v1"
)

type Kept struct{ client.Client }

func (r *Kept) reserve(ctx context.Context) error { return r.Update(ctx, &v1.Gadget{}) }

func (r *Kept) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	w := &v1.Widget{}
	if err := r.Get(ctx, req.NamespacedName, w); err != nil {
		return ctrl.Result{}, err
	}
	if err := r.reserve(ctx); err != nil {
		return ctrl.Result{}, err
	}
	if err := r.Update(ctx, &v1.Gadget{}); err != nil {
		meta.SetStatusCondition(&w.Status.Conditions, metav1.Condition{Type: "Ready", Status: metav1.ConditionFalse, Reason: "Failed"})
		_ = r.Status().Update(ctx, w)
		return ctrl.Result{}, err
	}
	meta.SetStatusCondition(&w.Status.Conditions, metav1.Condition{Type: "Ready", Status: metav1.ConditionTrue, Reason: "Done"})
	return ctrl.Result{}, r.Status().Update(ctx, w)
}
`
	op := newOperator(t)
	op.write(t, file, source)
	for _, args := range []string{"init", "add .", "-c user.name=Test -c user.email=test@example.com -c commit.gpgsign=false commit -m first"} {
		cmd := exec.CommandContext(t.Context(), "git", strings.Fields(args)...)
		cmd.Dir = string(op)
		must(t, cmd.Run())
	}

	renamed := strings.NewReplacer("reserve", "book", "Kept", "Renamed", "err ", "cause ", "err\n", "cause\n").Replace(source)
	op.write(t, file, renamed)
	if out := op.run(t, 3, "./controller"); !strings.Contains(out, "book fails") {
		t.Fatalf("no finding has the renamed step:\n%s", out)
	}
	op.run(t, 0, "-new-from-rev=HEAD")

	op.write(t, file, strings.Replace(source, "\t\t_ = r.Status().Update(ctx, w)\n", "", 1))
	found := op.lint(t, "-new-from-rev=HEAD", "-disable=observedgen,statuslost")
	if len(found) != 1 || found[0].ID != "earlyexit/unsaved" || found[0].Location.Line != 28 {
		t.Errorf("after deleting a write got %v, want earlyexit/unsaved on the return below it", found)
	}
}

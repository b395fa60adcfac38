package cause

import (
	"testing"

	"github.com/reconcilelint/reconcilelint/internal/engine/enginetest"
	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
	"github.com/reconcilelint/reconcilelint/internal/report"
)

func TestStrength(t *testing.T) {
	names := map[report.Strength]string{
		report.Unranked: "unranked", report.ReadFails: "read", report.WriteFails: "write", report.RemoteFails: "remote",
		report.ChildUnhealthy: "child", report.InputRefused: "input",
	}
	step := func(call string) string { return "if err := " + call + "; err != nil { return ctrl.Result{}, err }\n" }
	get, remote := step(`r.Get(ctx, client.ObjectKey{Name: "g"}, g)`), step("r.Remote.Do(ctx)")
	const refuse = "if w.Spec.Size == 0 { return ctrl.Result{}, errSpec }\n"
	const parse = `var ErrLater = errors.New("later")
func parse(s string) error { if s == "" { return errSpec }; return nil }`
	enginetest.Check(t, parse, map[string]enginetest.Case{
		"Refused":     {Body: refuse + remote, Want: "input; remote"},
		"AfterWork":   {Body: remote + refuse, Want: "remote; remote"},
		"NotRetried":  {Body: remote + "if w.Spec.Size == 0 { err := errSpec; if err != nil { return ctrl.Result{}, nil } }\n", Want: "remote; input"},
		"Input":       {Body: get + remote, Want: "input; remote"},
		"Child":       {Body: get + step("r.Update(ctx, g)"), Want: "read; write"},
		"FromStatus":  {Body: get + step("parse(g.Status.Endpoint)") + remote, Want: "input; unranked; remote"},
		"Recognized":  {Body: "if err := r.Remote.Do(ctx); errors.Is(err, ErrLater) { return ctrl.Result{RequeueAfter: 9e9}, nil } else if err != nil { return ctrl.Result{}, err }\n", Want: "unranked; remote"},
		"ChildIsDown": {Body: remote + get + `if g.Status.Endpoint == "" { return ctrl.Result{}, errSpec }`, Want: "remote; read; child"},
	}, func(r *trace.Reconciler) (strengths []string) {
		for _, e := range r.Exits {
			if e.Judged() && e.Class == trace.Failure {
				strengths = append(strengths, names[Strength(r, e)])
			}
		}
		return strengths
	})
}

package exit_test

import (
	"cmp"
	"fmt"
	"slices"
	"testing"

	"github.com/reconcilelint/reconcilelint/internal/engine/enginetest"
	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
)

func TestRetries(t *testing.T) {
	leave := func(results string) string { return "if r.Flags[0] { return " + results + " }" }
	enginetest.Check(t, "var later interface{ Result() ctrl.Result }", map[string]enginetest.Case{
		"Empty":    {Body: leave("ctrl.Result{}, nil"), Want: "nothing 0s"},
		"Error":    {Body: leave("ctrl.Result{}, errSpec"), Want: "backoff 0s; nothing 0s"},
		"Both":     {Body: leave("ctrl.Result{RequeueAfter: 6e10}, errSpec"), Want: "backoff 0s; nothing 0s"},
		"Delay":    {Body: leave("ctrl.Result{RequeueAfter: 6e10, Requeue: true}, nil"), Want: "delay 1m0s; nothing 0s"},
		"Negative": {Body: leave("ctrl.Result{RequeueAfter: -1}, nil"), Want: "nothing 0s"},
		"Variable": {Body: leave("ctrl.Result{RequeueAfter: later.Result().RequeueAfter}, nil"), Want: "delay 0s; nothing 0s"},
		"Requeue":  {Body: leave("ctrl.Result{Requeue: true}, nil"), Want: "nothing 0s; requeue 0s"},
		"Unseen":   {Body: leave("later.Result(), nil"), Want: "nothing 0s; unknown 0s"},
	}, func(r *trace.Reconciler) (lines []string) {
		for _, e := range r.Exits {
			if e.Exempt != trace.NotFetched {
				lines = trace.With(lines, fmt.Sprint(cmp.Or(e.Retry.Kind, "unknown"), " ", e.Retry.Delay))
			}
		}
		return slices.Sorted(slices.Values(lines))
	})
}

package kube

import (
	"strings"
	"time"

	"github.com/reconcilelint/reconcilelint/internal/engine/interp"
	"github.com/reconcilelint/reconcilelint/internal/engine/library"
	"github.com/reconcilelint/reconcilelint/internal/engine/sym"
	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
)

// recordEnqueue notes what putting an item on a queue does for the primary.
func recordEnqueue(c *interp.Call) {
	var retry trace.Retry
	if s, item := c.State, c.Object(); s.Primary.Identifies(item) || s.PartBehind(item) == s.Primary.Object {
		retry = retryByName(c)
	}
	c.State.Record(c.At, trace.Enqueue{Retry: retry})
}

// retryByName reads a library's function that asks for another pass. client-go, Knative and wrangler name
// theirs alike, and take any delay last.
func retryByName(c *interp.Call) trace.Retry {
	switch name := c.Name(); {
	case strings.HasSuffix(name, "RateLimited"):
		return trace.Retry{Kind: trace.Backoff}
	case strings.HasSuffix(name, "After") && len(c.Args) > 0:
		return Delayed(c.State, c.Args[len(c.Args)-1])
	}
	return trace.Retry{Kind: trace.AtOnce}
}

// Delayed returns a retry after some duration.
func Delayed(s *interp.State, d *sym.Value) trace.Retry {
	switch d = s.Resolve(d); {
	case !d.IsNumber():
		return trace.Retry{Kind: trace.AfterDelay}
	case d.N <= 0:
		return trace.Retry{Kind: trace.AtOnce}
	}
	return trace.Retry{Kind: trace.AfterDelay, Delay: time.Duration(d.N)}
}

// noteSignal keeps what an error that asks for another pass asks for. It is no part of the error, as that would
// keep paths apart.
func (k *Model) noteSignal(c *interp.Call, step *trace.Step) {
	retry := retryByName(c)
	if earlier, ok := k.Signals[step]; ok && earlier != retry {
		retry = trace.Retry{Kind: trace.AfterDelay}
	}
	if k.Signals == nil {
		k.Signals = map[*trace.Step]trace.Retry{}
	}
	k.Signals[step] = retry
}

// enqueue is work, except that queueing the object being reconciled only sets when its next pass runs.
func enqueue(c *interp.Call) *sym.Value {
	recordEnqueue(c)
	switch s, item := c.State, c.Object(); {
	case s.HoldsCallback(item):
		s.Escape(c.At, "is used by a callback that is queued")
	case s.Primary.Identifies(item):
		Of(s).Requeued = true
	case !s.Reaches(item):
		c.At.Mark(trace.Works)
	}
	return sym.Unknown
}

func (k *Model) signal(c *interp.Call) []*interp.State {
	err := library.Signal(c)
	if err.Err.Requeue {
		k.noteSignal(c, err.Err.Step)
	}
	return c.State.Return(err)
}

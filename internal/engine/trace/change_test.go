package trace_test

import (
	"testing"

	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
)

func TestFilterOnStatus(t *testing.T) {
	var unknown trace.Filter
	generation, selector := trace.Only(trace.GenerationChange), trace.Filter{Passes: trace.AllChanges, Selects: true}
	for name, c := range map[string]struct {
		filter trace.Filter
		want   trace.Truth
	}{
		"generation":                {generation, trace.No},
		"not generation":            {generation.Not(), trace.Yes},
		"generation and unknown":    {generation.And(unknown), trace.No},
		"generation or unknown":     {generation.Or(unknown), trace.Maybe},
		"generation or labels":      {generation.Or(trace.Only(trace.LabelChange)), trace.No},
		"generation or all":         {generation.Or(trace.PassAll), trace.Yes},
		"selector":                  {selector, trace.Yes},
		"not selector":              {selector.Not(), trace.Yes},
		"selector and generation":   {selector.And(generation), trace.No},
		"selector or generation":    {selector.Or(generation), trace.Maybe},
		"not (selector and others)": {selector.And(generation).Not(), trace.Yes},
	} {
		if got := c.filter.Passing(trace.StatusChange); got != c.want {
			t.Errorf("%s: got %d, want %d", name, got, c.want)
		}
	}
}

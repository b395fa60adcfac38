package library

import (
	"github.com/reconcilelint/reconcilelint/internal/engine/interp"
	"github.com/reconcilelint/reconcilelint/internal/engine/sym"
	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
)

// searches has what each kind of [ir.Search] returns.
var searches = map[string]interp.Search{
	"index": {
		Found: func(index, _ *sym.Value, why trace.Provenance) *sym.Value { return index.WithOrigins(why) },
		End:   func(_ *sym.List, why trace.Provenance) *sym.Value { return sym.Int(-1).WithOrigins(why) },
	},
	"contains": {
		Found: func(_, _ *sym.Value, why trace.Provenance) *sym.Value { return sym.True.WithOrigins(why) },
		End:   func(_ *sym.List, why trace.Provenance) *sym.Value { return sym.Zero.WithOrigins(why) },
	},
	"find": {
		Found: func(_, found *sym.Value, why trace.Provenance) *sym.Value {
			return sym.Tuple(found, sym.True.WithOrigins(why))
		},
		End: func(_ *sym.List, why trace.Provenance) *sym.Value {
			return sym.Tuple(sym.Zero, sym.Zero.WithOrigins(why))
		},
	},
	"filter": {Keep: true, End: func(kept *sym.List, _ trace.Provenance) *sym.Value { return kept.Value() }},
	"delete": {End: func(kept *sym.List, _ trace.Provenance) *sym.Value { return kept.Value() }},
}

// Search runs slices.IndexFunc and its like, over conditions.
func Search(c *interp.Call) []*interp.State {
	if c.Object().Kind != sym.KindList {
		return c.Opaque()
	}
	return c.State.Search(c.Object(), c.Operand(), searches[c.Model().Text], c.At)
}

// Run calls a callback once.
func Run(c *interp.Call) []*interp.State {
	return c.State.Callback(c.At, c.Operand(), []*sym.Value{sym.Unknown})
}

// Poll runs the last attempt of a polling loop. If that is not done, the time is up.
func Poll(c *interp.Call) []*interp.State {
	f := c.Args[len(c.Args)-1]
	if c.Model().Operand != 0 {
		f = c.Operand()
	}
	if !f.IsCode() {
		return c.Opaque()
	}
	out := c.State.Callback(c.At, f, []*sym.Value{sym.Unknown})
	for _, s := range out {
		if s.Result.Kind != sym.KindTuple || len(s.Result.Items) != 2 {
			s.Result = s.Fresh(c.At, 0)
		} else if done, err := s.Result.Items[0], s.Result.Items[1]; err.IsZero() && done.IsZero() {
			s.Result = s.NewError(s.Fail(c.At, c.Name(), interp.Remote))
		} else {
			s.Result = err
		}
	}
	return out
}

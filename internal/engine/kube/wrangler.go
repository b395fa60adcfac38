package kube

import (
	"github.com/reconcilelint/reconcilelint/internal/engine/interp"
	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
	"github.com/reconcilelint/reconcilelint/internal/engine/sym"
	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
)

// StoreReturned is what wrangler's generated code does once a status handler has returned. It stores the
// status that came back or, beside an error, the one that the pass began with. The outcome goes in the given
// condition, unless that is "".
//
// A conflict and generic.ErrSkip make the condition True, and are taken for any other error here.
func (k *Model) StoreReturned(s *interp.State, object *sym.Value, conditionType string, at trace.Site) []*interp.State {
	if s.Result == nil || len(s.Result.Items) < 2 {
		s.Escape(at, "is given a status that is not followed")
		return []*interp.State{s}
	}
	results := s.Result.Items
	status, err := results[len(results)-2], results[len(results)-1]
	var out []*interp.State
	for edge, outcome := range s.Decide(sym.Equals(err, sym.Zero, at), at).Taken {
		s, state := outcome.State, ir.False
		out = append(out, s)
		sent := s.Allocate(at, 1, object.Type, Of(s).Stored)
		if edge == 0 {
			state = ir.True
			s.Put(sent.Node.Status(), k.withConditionsOf(s, status, object), s.Edit(at))
		} else if conditionType == "" {
			continue
		}
		if conditionType != "" {
			setEntry(s, s.ConditionsOf(sent), trace.Condition{Type: conditionType, Set: state}, at)
		}
		k.WriteBack(s, sent, at)
	}
	return out
}

// withConditionsOf returns a status with the conditions that were set in the object that it is a shallow copy of.
// They share an array, so that holds of each condition that was present. Taking all to be so only claims less.
//
//	ready.False(w)
//	return status, nil
func (k *Model) withConditionsOf(s *interp.State, status, object *sym.Value) *sym.Value {
	p := k.Primary
	if status.Base() != p.Status {
		return status
	}
	returned, edited := s.AsList(s.Part(status, p.Conditions)), s.AsList(s.Part(statusAt(s, object.Node), p.Conditions))
	merged := returned
	for _, c := range edited.Entries {
		if c.Set != 0 && returned.Base == edited.Base && returned.Get(c.Type).Set == 0 {
			merged = merged.With(c)
		}
	}
	if merged == returned {
		return status
	}
	return withPart(s, status, p.Conditions.Steps(p.Status, nil), merged.Value())
}

// markConditionTo sets a condition to what the last argument says.
func markConditionTo(k *Model, c *interp.Call) []*interp.State {
	return forEachStatus(c, func(c *interp.Call) []*interp.State { return markCondition(k, c) })
}

// matchCondition tests whether a condition has what [markConditionTo] would set. With that status, its reason
// or its message may still differ.
func matchCondition(k *Model, c *interp.Call) []*interp.State {
	return forEachStatus(c, func(c *interp.Call) []*interp.State {
		differs := c.State.Fork().Return(sym.Zero)
		for _, s := range testCondition(k, c) {
			if !s.Result.IsZero() {
				return append(differs, s.Return(sym.True.WithOrigin(trace.Origin{Kind: trace.FromUnchanged, Text: typeOf(c), At: c.At}))...)
			}
		}
		return differs
	})
}

// forEachStatus makes a call once for each status that its last argument may stand for, with that as the model's
// States. The model's own are those for a zero argument, and none if the argument is the status itself.
//
//	ready.SetError(w, "", err)      // True for nil
//	ready.SetStatusBool(w, healthy) // False for false
//	ready.SetStatus(w, status)
func forEachStatus(c *interp.Call, call func(*interp.Call) []*interp.State) []*interp.State {
	with := func(s *interp.State, states ir.States) []*interp.State {
		decided := *c
		decided.State, decided.Callee = s, new(*c.Callee)
		decided.Callee.Model.States = states
		return call(&decided)
	}
	last, ifZero := c.Args[len(c.Args)-1], c.Model().States
	switch {
	case ifZero == 0:
		return with(c.State, c.State.StatesOf(last))
	case last.IsZero():
		return with(c.State, ifZero)
	case last.Kind == sym.KindTrue, last.Kind == sym.KindError:
		return with(c.State, (ir.True|ir.False)&^ifZero)
	}
	return with(c.State, ir.True|ir.False)
}

package kube

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/reconcilelint/reconcilelint/internal/engine/interp"
	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
	"github.com/reconcilelint/reconcilelint/internal/engine/model"
	"github.com/reconcilelint/reconcilelint/internal/engine/sym"
	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
)

// nameOf returns the name of the call's object.
func nameOf(c *interp.Call) *sym.Value { return c.State.Metadata(c.Object(), "Name", c.At) }

// objectKey returns an object's namespace and name. It also stands for the string that joins them.
func objectKey(c *interp.Call) *sym.Value {
	s := c.State
	return s.With(s.With(sym.Zero, "Name", nameOf(c)), "Namespace", s.Metadata(c.Object(), "Namespace", c.At))
}

// fresh returns a result of which only the origin is known.
func fresh(c *interp.Call, kind trace.OriginKind) *sym.Value {
	return c.State.Fresh(c.At, 0).WithOrigin(trace.Origin{Kind: kind, At: c.At})
}

func setMetaField(c *interp.Call) *sym.Value {
	if addr := c.Object().Address(); addr != nil {
		if addr.Name != objectMeta {
			addr = addr.Child(objectMeta)
		}
		c.State.NoteEdit(addr.Child(c.Model().Text), entryKey(c), c.At)
		c.State.Put(addr.Child(c.Model().Text), c.Operand(), c.State.Edit(c.At))
	}
	return nil
}

// splitKey gives the parts of a key the key's identity.
func splitKey(k *Model, c *interp.Call) []*interp.State {
	var why trace.Provenance
	if k.Primary.Identifies(c.Object()) {
		why, k.SplitsKey = trace.Provenance{{Kind: trace.FromRequest}}, true
	}
	return c.Try(interp.Housekeeping, c.State.Fresh(c.At, 0).WithOrigins(why), c.State.Fresh(c.At, 1).WithOrigins(why))
}

func paused(k *Model, c *interp.Call) []*interp.State {
	if c.Model().Text == "owner" {
		k.PauseChecks = trace.With(k.PauseChecks, c.At)
	}
	return c.Succeed(fresh(c, trace.FromPause))
}

func deleted(c *interp.Call) *sym.Value {
	return sym.Not(sym.Equals(c.State.Metadata(c.Object(), "DeletionTimestamp", c.At), sym.Zero, c.At))
}

func deepCopy(c *interp.Call) *sym.Value {
	s, v := c.State, c.Object()
	switch addr := v.Address(); {
	case v.Kind == sym.KindPointer:
		typ := v.Type
		if typ.Name == "" && addr.Parent == nil {
			typ = ir.Type{Name: addr.Type, Pointer: true}
		}
		p := s.Allocate(c.At, 0, typ, detached(s, s.Load(addr)))
		p.Node.CopiedAt = new(c.At)
		return p.WithOrigins(v.Provenance)
	case addr != nil && (c.Callee.Result.Pointer || c.Callee.Method != ""):
		typ := v.Type
		if typ.Name == "" {
			typ = ir.Type{Name: cmp.Or(addr.Type, s.BoundType(v)), Pointer: true}
		}
		p := s.Allocate(c.At, 0, typ, detached(s, s.Load(addr)))
		p.Node.CopiedAt = new(c.At)
		return p.WithOrigins(v.Provenance)
	}
	return detached(s, v)
}

// detached returns a value that shares no list with any other.
func detached(s *interp.State, v *sym.Value) *sym.Value {
	if v.Kind == sym.KindList {
		return s.Reallocated(s.View(v)).Value().WithOrigins(v.Provenance)
	} else if v.Home != nil {
		v = v.Clone()
		v.Home = nil
	}
	return v
}

func copyInto(c *interp.Call) *sym.Value {
	if s, to := c.State, c.Operand().Address(); to != nil {
		if v := detached(s, s.Deref(c.Object())); to.Parent == nil && v.Base() == s.Primary.Object {
			Of(s).moved = true
			s.SetContent(to, v) // filling a new object from the primary is no edit of it
		} else {
			s.Store(to, v, c.At)
		}
	}
	return nil
}

func deref(c *interp.Call) *sym.Value {
	if c.Object().IsZero() && len(c.Args) > 1 {
		return c.Args[1] // the default
	}
	return c.State.Deref(c.Object())
}

func ternary(_ *Model, c *interp.Call) []*interp.State {
	return c.State.Decide(c.Object(), c.At).Return(c.Arg(1), c.Arg(2))
}

// newApplyConfiguration makes an empty configuration. One for a whole object is named.
func newApplyConfiguration(c *interp.Call) *sym.Value {
	s, v := c.State, &sym.Value{Kind: sym.KindStruct, At: new(c.At)}
	if len(c.Args) > 0 {
		v = s.With(v, objectMeta, s.With(sym.Zero, "Name", c.Operand()))
	}
	return s.Allocate(c.At, 0, c.Callee.Result, v)
}

// applyField runs a With method. Configurations hold by value what they really point to, which gives them
// the shape of the object. That misses an edit made to one after it was added to another.
func applyField(c *interp.Call) *sym.Value {
	s, v, addr, field := c.State, c.State.Deref(c.Operand()), c.Object().Address(), c.Model().Text
	switch {
	case addr == nil:
		return c.Object()
	case field == "Name" && s.Load(addr).Field(objectMeta).Kind == sym.KindStruct:
		addr = addr.Child(objectMeta)
	case field == "Conditions":
		v = s.Append(s.AsList(s.Load(addr.Child(field))), v, s.Edit(c.At)).Value()
	case field == "ObservedGeneration" && v.Is(s.Primary.Generation) && !strings.HasSuffix(string(addr.Type), "Condition"+model.ApplyConfiguration):
		v = v.WithSite(c.At)
	}
	s.Put(addr.Child(field), v, s.Edit(c.At))
	return c.Object()
}

func message(c *interp.Call) *sym.Value {
	v := c.State.Fresh(c.At, 0)
	v.Node.NonEmpty = true
	v.Node.Composed = strings.ContainsFunc(verb.ReplaceAllString(c.Object().Text, ""), unicode.IsLetter)
	return v.WithOrigins(sym.Formatted(c.Object())).Lost()
}

func overwrite(_ *Model, c *interp.Call) []*interp.State {
	if c.State.Reaches(c.Object()) {
		c.State.Escape(c.At, "is overwritten by "+c.Name())
	}
	c.State.Clobber(c.Object(), 0, c.State.Edit(c.At))
	return c.Try(interp.Local)
}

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

func search(_ *Model, c *interp.Call) []*interp.State {
	if c.Object().Kind != sym.KindList {
		return c.Opaque()
	}
	return c.State.Search(c.Object(), c.Operand(), searches[c.Model().Text], c.At)
}

func run(_ *Model, c *interp.Call) []*interp.State {
	return c.State.Callback(c.At, c.Operand(), []*sym.Value{sym.Unknown})
}

// poll runs the last attempt of a polling loop. If that is not done, the time is up.
func poll(_ *Model, c *interp.Call) []*interp.State {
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

// seen looks a key up in a sync.Map or a set that the reconciler keeps. If what it finds is used, that is
// a cache, and says nothing of which pass this is:
//
//	if _, ok := r.seen.Load(req.Name); !ok {
func seen(k *Model, c *interp.Call) []*interp.State {
	usesValue := len(c.Callee.Results) > 1 && slices.ContainsFunc(c.At.Context.Func.Blocks[c.At.Block].Instrs, func(in ir.Instr) bool {
		return in.Op == ir.OpExtract && in.Index == 0 && in.Args[0] == c.At.Instruction().Dst
	})
	var why trace.Provenance
	switch holder := c.Object().Node.Holder(); {
	case holder == nil || c.Object().Kind == sym.KindList:
	case k.Machine.Code.EventFields[holder.Key()]:
		why = trace.Provenance{{Kind: trace.FromEventKind, Text: holder.Name, At: c.At}}
	case k.Primary.Identifies(c.Operand()) && !usesValue:
		why = trace.Provenance{{Kind: trace.FromSeen, Text: holder.Name, At: c.At}}
	}
	return c.TryUnknown(interp.Local, why.Union(sym.Flowing(c.Args...))...)
}

func remember(k *Model, c *interp.Call) []*interp.State {
	c.State.Leak(c.At, c.Operand(), "is put in a map")
	if c.Object().Kind == sym.KindPointer {
		k.Machine.Semantics.Kept(c.State, c.Object().Node.Holder(), c.Operand())
	}
	return c.Succeed()
}

func log(c *interp.Call) *sym.Value {
	if effect := c.Model().Effect; effect == ir.LogError || effect == ir.Event && c.Operand().Text == warning {
		c.State.LogError(c.At)
	}
	c.At.Mark(trace.Logs)
	return nil
}

const warning = "Warning"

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

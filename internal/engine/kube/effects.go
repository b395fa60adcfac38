package kube

import (
	"math"
	"slices"

	"github.com/reconcilelint/reconcilelint/internal/engine/interp"
	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
	"github.com/reconcilelint/reconcilelint/internal/engine/library"
	"github.com/reconcilelint/reconcilelint/internal/engine/sym"
	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
	"github.com/reconcilelint/reconcilelint/internal/settings"
)

// An effect makes a call that has a model, and returns the states that come out of it.
type effect func(*Model, *interp.Call) []*interp.State

// effects has an entry for each [ir.Effect], whose declaration says what its arguments mean.
var effects = map[ir.Effect]effect{
	// Reads and writes of the API server.
	ir.Get:            (*Model).get,
	ir.Fetch:          (*Model).fetch,
	ir.FetchIfExists:  (*Model).fetchIfExists,
	ir.List:           list,
	ir.Create:         (*Model).create,
	ir.Update:         (*Model).update,
	ir.UpdateCopy:     (*Model).update,
	ir.Delete:         (*Model).delete,
	ir.Apply:          (*Model).apply,
	ir.Scale:          (*Model).scale,
	ir.Write:          (*Model).write,
	ir.PatchByName:    (*Model).patchByName,
	ir.SubResource:    value(subResource),
	ir.SubUpdate:      (*Model).writeSubresource,
	ir.SubPatch:       (*Model).writeSubresource,
	ir.UpdateStatus:   (*Model).writeSubresource,
	ir.MergeFrom:      value(mergeFrom),
	ir.CreateOrUpdate: (*Model).createOrUpdate,
	ir.CreateOrPatch:  (*Model).createOrUpdate,
	ir.NewPatcher:     newPatcher,
	ir.PatcherPatch:   (*Model).patchWithHelper,
	ir.OperatorUpdate: (*Model).updateOperator,
	ir.OperatorApply:  (*Model).updateOperator,
	ir.Housekeeping:   (*Model).housekeeping,
	ir.EnsurePaused:   (*Model).ensurePaused,
	ir.WriteWrapped:   (*Model).writeWrapped,

	// Conditions.
	ir.SetCondition:    setCondition,
	ir.MarkCondition:   markCondition,
	ir.MarkConditionTo: markConditionTo,
	ir.MatchCondition:  matchCondition,
	ir.MirrorCondition: mirrorCondition,
	ir.RemoveCondition: removeCondition,
	ir.FindCondition:   findCondition,
	ir.CopyCondition:   findCondition,
	ir.TestCondition:   testCondition,
	ir.TestConditionIs: testConditionIs,
	ir.PeekCondition:   peekCondition,
	ir.StateIs:         stateIs,
	ir.NewCondition:    newCondition,
	ir.NewList:         value(newList),
	ir.ResetConditions: value(resetConditions),
	ir.Summarize:       summarize,
	ir.NewSummary:      newSummary,
	ir.SummaryOption:   value(summaryOption),
	ir.AllPresentTrue:  allPresentTrue,
	ir.MirrorWorst:     mirrorWorst,
	ir.NewSet:          value(newSet),
	ir.Manage:          manage,
	ir.InitializeSet:   initializeSet,
	ir.PreProcess:      preProcess,
	ir.PostProcess:     postProcess,

	// Objects and values.
	ir.MetaField:    value(func(c *interp.Call) *sym.Value { return c.State.Metadata(c.Object(), c.Model().Text, c.At) }),
	ir.SetMetaField: value(setMetaField),
	ir.ObjectKey:    value(objectKey),
	ir.SplitKey:     splitKey,
	ir.Finalizer:    value(func(c *interp.Call) *sym.Value { return fresh(c, trace.FromFinalizers) }),
	ir.Paused:       paused,
	ir.Deleted:      value(deleted),
	ir.Constant:     value(func(c *interp.Call) *sym.Value { return sym.String(c.Model().Text) }),
	ir.IsZero:       value(func(c *interp.Call) *sym.Value { return sym.Equals(c.State.Deref(c.Object()), sym.Zero, c.At) }),
	ir.DeepCopy:     value(deepCopy),
	ir.CopyInto:     value(copyInto),
	ir.Equality:     (*Model).equality,
	ir.IgnoreFields: value(func(c *interp.Call) *sym.Value { return sym.NewHandle(sym.IgnoredFields, c.Args...) }),
	ir.Identity:     value((*interp.Call).Object),
	ir.PointerTo:    value(func(c *interp.Call) *sym.Value { return c.State.Allocate(c.At, 0, ir.Type{}, c.Object()) }),
	ir.Deref:        value(library.Deref),
	ir.Ternary:      plain(library.Ternary),
	ir.NewApply:     value(newApplyConfiguration),
	ir.ApplyField:   value(applyField),
	ir.Encode:       encode,
	ir.Template:     value(template),
	ir.Diff:         diff,
	ir.RawPatch:     value(rawPatch),
	ir.Content:      content,
	ir.SetContent:   setContent,
	ir.FromContent:  fromContent,
	ir.GetNested:    getNested,
	ir.SetNested:    setNested,
	ir.NewGroup:     value(library.NewGroup),
	ir.GroupGo:      plain(library.GroupGo),
	ir.GroupWait:    plain(library.GroupWait),
	ir.Message:      value(library.Message),
	ir.Overwrite:    plain(library.Overwrite),
	ir.Search:       plain(library.Search),
	ir.Run:          plain(library.Run),
	ir.Poll:         plain(library.Poll),
	ir.Seen:         seen,
	ir.Remember:     remember,
	ir.WithValue:    value(library.WithValue),
	ir.ContextValue: value(library.ContextValue),
	ir.Reflect:      value(library.ReflectOn),

	// Errors.
	ir.NewError:    only(library.NewError),
	ir.JoinErrors:  only(library.JoinErrors),
	ir.ErrorIs:     plain(library.ErrorIs),
	ir.ErrorReason: plain(library.ErrorReason),
	ir.ErrorMatch:  plain(library.MatchError),
	ir.IgnoreError: plain(library.IgnoreError),
	ir.FilterError: plain(library.FilterError),
	ir.Terminal:    only(func(c *interp.Call) *sym.Value { return library.Terminal(c, c.Object()) }),
	ir.Signal:      (*Model).signal,
	ir.EventError:  only(library.EventError),

	// Things that only tell.
	ir.Log:      value(library.Log),
	ir.LogError: value(library.Log),
	ir.Event:    value(library.Log),
	ir.NoReturn: func(*Model, *interp.Call) []*interp.State { return nil },
	ir.Enqueue:  only(enqueue),
	ir.Dequeue:  (*Model).dequeue,

	// Package watch follows these where a controller is set up. In a pass they do nothing.
	ir.NewBuilder: nothing, ir.WatchPrimary: nothing, ir.WatchOther: nothing, ir.NewSource: nothing, ir.WatchKind: nothing,
	ir.WatchSource: nothing, ir.EventFilter: nothing, ir.Complete: nothing, ir.AddHandler: nothing,
	ir.Predicates:   value(func(c *interp.Call) *sym.Value { return sym.NewHandle(sym.Predicates, c.Object()) }),
	ir.AnyPredicate: value(func(c *interp.Call) *sym.Value { return sym.NewHandle(sym.AnyPredicate, c.Object()) }),
	ir.NotPredicate: value(func(c *interp.Call) *sym.Value { return sym.NewHandle(sym.NotPredicate, c.Object()).WithSite(c.At) }),
}

// plain is an effect that needs nothing of the model.
func plain(call func(*interp.Call) []*interp.State) effect {
	return func(_ *Model, c *interp.Call) []*interp.State { return call(c) }
}

// value is an effect that cannot fail, given its first result. That is nil for one that is not followed.
func value(result func(*interp.Call) *sym.Value) effect {
	return func(_ *Model, c *interp.Call) []*interp.State {
		v := result(c)
		if v != nil && len(c.Callee.Results) == 1 {
			return c.State.Return(v) // which may be an error
		}
		return c.Succeed(v)
	}
}

// only is an effect with one outcome, given all that it returns.
func only(result func(*interp.Call) *sym.Value) effect {
	return func(_ *Model, c *interp.Call) []*interp.State { return c.State.Return(result(c)) }
}

func nothing(_ *Model, c *interp.Call) []*interp.State { return c.Succeed() }

// callDeclared makes a call to a function that the settings describe.
func (k *Model) callDeclared(c *interp.Call, f *settings.Function) []*interp.State {
	s, p := c.State, k.Primary
	i := slices.IndexFunc(c.Args, func(v *sym.Value) bool { return s.PartBehind(v) != nil })
	if i < 0 {
		if (f.SetsGeneration || f.Sets != nil || f.WritesStatus) && c.HoldsPrimary() {
			s.Escape(c.At, "reaches "+c.Name()+" inside another value, where the functions setting cannot find it")
		}
		return c.TryUnknown(interp.Remote)
	}
	use := func(constant string, arg *int) *sym.Value {
		if arg != nil {
			return c.Arg(ir.Arg(min(*arg, math.MaxInt8)))
		} else if constant == "" {
			return sym.Unknown
		}
		return sym.String(constant)
	}
	object, conditions := c.Args[i].Address(), s.ConditionsOf(c.Args[i])
	if f.Reads != nil {
		s.RecordRead(s.AsList(s.Load(conditions)), s.ConditionType(use(f.Reads.Type, f.Reads.TypeArg)), c.At)
	}
	if f.Sets != nil {
		setEntry(s, conditions, trace.Condition{Type: s.ConditionType(use(f.Sets.Type, f.Sets.TypeArg)), Set: s.StatesOf(use(f.Sets.Status, f.Sets.StatusArg))}, c.At)
	}
	whole := s.PartAt(object)
	if f.SetsGeneration && p.Observed.Under(whole) {
		setGeneration(s, object, whole, c.At)
	}
	switch {
	case !f.WritesStatus:
		return c.TryUnknown(interp.Remote)
	case whole == p.Object:
		k.writeStatus(s, s.Load(object).Status(), nil, c.At)
	case whole == p.Status:
		k.writeStatus(s, s.Load(object), nil, c.At)
	default:
		s.Escape(c.At, "has only a part of its status passed to "+c.Name())
		return c.TryUnknown(interp.Remote)
	}
	return c.Succeed()
}

package interp

import (
	"go/token"
	"slices"

	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
	"github.com/reconcilelint/reconcilelint/internal/engine/model"
	"github.com/reconcilelint/reconcilelint/internal/engine/sym"
	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
)

// The classes of step.
var (
	Local        = trace.StepClass{Kind: trace.LocalStep, Reasons: ir.NotFound | ir.OtherReason}
	Built        = trace.StepClass{Kind: trace.BuiltStep, Reasons: ir.OtherReason}
	Get          = trace.StepClass{Kind: trace.ReadStep, Reasons: ir.NotFound | ir.OtherReason}
	List         = trace.StepClass{Kind: trace.ReadStep, Reasons: ir.OtherReason}
	Write        = trace.StepClass{Kind: trace.WriteStep, Reasons: ir.AnyReason}
	Remote       = trace.StepClass{Kind: trace.RemoteStep, Reasons: ir.AnyReason}
	Housekeeping = trace.StepClass{Kind: trace.HousekeepingStep, Reasons: ir.AnyReason}
)

func classOf(traits ir.Traits) trace.StepClass {
	switch {
	case traits&ir.Remote != 0:
		return Remote
	case traits&ir.WritesAPI != 0:
		return Write
	case traits&ir.GetsObject != 0:
		return Get
	case traits&ir.ReadsAPI != 0:
		return List
	}
	return Local
}

// Failing makes an edge say that an error is not nil.
func (o Outcomes) Failing(edge int, err *sym.Value) Outcomes {
	if !err.IsFailure() {
		return o
	}
	return o.With(edge, trace.Origin{Kind: trace.FromFailure, Step: err.Err.Step, At: err.Err.Step.At})
}

// Match notes that the code may have recognized the latest error.
func (s *State) Match(at trace.Site) {
	s.Record(at, trace.Recognize{Reasons: ir.AnyReason})
	s.Matched, s.MatchedLate = true, s.MatchedLate || at.Context.Deferred
}

// wrapLevels is how deep a new error may hold the one that it wraps: in a struct, behind a pointer, in a slice.
const wrapLevels = 3

// BuildError returns an error that the code makes from the given values. If one of them is an error, or a
// failure is being handled, it is that failure in new words:
//
//	if err := r.Create(ctx, child); err != nil {
//		return errors.New("no child")
func (s *State) BuildError(at trace.Site, from ...*sym.Value) *sym.Value {
	if wrapped := s.FirstError(from, wrapLevels); wrapped != nil {
		return s.Wrapping(wrapped, from)
	}
	if step := s.Handled(s.Decisions); step != nil {
		return s.NewError(trace.Error{Step: step})
	}
	if d := s.Decisions; d.IsBody() && d.Provenance.Direct(trace.FromFinalizers) != nil && d.Failed() == nil && s.Except(trace.FinalizerError, at) {
		// if !controllerutil.AddFinalizer(w, name) { return errors.New("no finalizer") }
		return s.NewError(s.Fail(at, "", trace.StepClass{Kind: trace.HousekeepingStep, Reasons: ir.OtherReason}))
	}
	return s.NewError(s.Fail(at, "", Built))
}

// Wrapping returns an error as it is once it has been joined with, or wrapped beside, the rest of some values.
func (s *State) Wrapping(err *sym.Value, among []*sym.Value) *sym.Value {
	if mayHoldOther(among, err) {
		return s.Mingled(err)
	}
	return err
}

// mayHoldOther reports whether the arguments of a call that wraps an error may hold a second one. Those
// that are only printed have been sliced away, and are Unknown.
func mayHoldOther(args []*sym.Value, err *sym.Value) bool {
	return slices.ContainsFunc(args, func(v *sym.Value) bool {
		if v.Kind == sym.KindSlice {
			return v.Partial || mayHoldOther(v.Items, err)
		}
		return v != err && v != sym.Unknown && !v.IsConstant()
	})
}

// CannotBe reports whether an error is certainly not a sentinel, nor wraps it. No API call and no library
// returns one that the project declares:
//
//	if errors.Is(r.Create(ctx, child), errLater) {
func CannotBe(err, sentinel *sym.Value) bool {
	if err.Kind != sym.KindError || sentinel.Kind != sym.KindError || sentinel.Err.Sentinel == "" {
		return false
	}
	name := sentinel.Err.Sentinel
	if err.Err.Library && isProjects(name) {
		return true
	}
	return err.Err.Imported && !token.IsExported(ir.TypeName(name).Short()) && ir.PackageOf(name) == err.Err.Step.At.Context.Func.Package().Path
}

// leavesPackage reports whether a call runs no code of the caller's package, and is handed none of its errors.
// Code that the callee was given earlier, or inside a struct, is not seen.
func (c *Call) leavesPackage() bool {
	own := c.At.Context.Func.Package()
	isOwn := func(fn *ir.Func) bool { return fn.Package().Path == own.Path }
	switch {
	case slices.ContainsFunc(c.Args, func(v *sym.Value) bool { return v.IsCode() || v.Kind == sym.KindError }):
		return false
	case c.Func != nil:
		return !isOwn(c.Func)
	case c.Callee.Method != "":
		return !slices.ContainsFunc(c.State.machine.Code.possibleCallees(c), isOwn)
	}
	return c.Callee.Name != "" && ir.PackageOf(string(c.Callee.Name)) != own.Path
}

// isProjects reports whether a qualified name is neither in the standard library nor in one with a model. A
// sentinel of any other dependency counts as the project's, as no library with a model returns it either.
func isProjects(name string) bool {
	return !model.Standard(ir.PackageOf(name)) && !model.Modelled(ir.PackageOf(name))
}

// Typed gives an error a dynamic type, and the value that was converted to make it.
func (s *State) Typed(err *sym.Value, typ ir.TypeName, converted ...*sym.Value) *sym.Value {
	e := err.Err.Error
	e.Type, e.Library = typ, e.Library && typ == sym.LibraryError // a type of the project's may have a method Is
	e.Imported = e.Imported && typ == sym.LibraryError
	return s.NewError(e, converted...)
}

// Results returns the call's results: the given values, err for any error, and Unknown for the rest.
func (c *Call) Results(err *sym.Value, values ...*sym.Value) *sym.Value {
	out := make([]*sym.Value, len(c.Callee.Results))
	for i, sort := range c.Callee.Results {
		if out[i] = sym.Unknown; sort == ir.SortError {
			out[i] = err
		} else if i < len(values) && values[i] != nil {
			out[i] = values[i]
		}
	}
	return pack(out)
}

func pack(values []*sym.Value) *sym.Value {
	switch len(values) {
	case 0:
		return nil
	case 1:
		return values[0]
	}
	return sym.Tuple(values...)
}

// Succeed returns from the call with the given results, and no error.
func (c *Call) Succeed(values ...*sym.Value) []*State {
	return c.State.Return(c.Results(sym.Zero, values...))
}

// Fail returns a copy of the state in which the call has failed, if it can.
func (c *Call) Fail(class trace.StepClass) []*State {
	if !slices.Contains(c.Callee.Results, ir.SortError) || c.cannotFail() {
		return nil
	}
	if class.Kind != trace.LocalStep && class.Kind != trace.HousekeepingStep {
		c.State.machine.Semantics.Step(c.State, c.At)
	}
	s := c.State.Fork()
	s.Matched = s.Matched && c.At.Context.Deferred
	err := s.Fail(c.At, c.Name(), class)
	err.Library = c.Func == nil && (c.Callee.Harmless || c.Model().Effect != ir.NoEffect) && !slices.ContainsFunc(c.Args, (*sym.Value).IsCode)
	err.Imported = c.leavesPackage()
	s.Record(c.At, trace.Fail{Step: err.Step})
	if c.Callee.Result.Pointer && c.Model().Effect == ir.NoEffect {
		// By Go's convention nothing comes with an error, and code relies on that: if project != nil { store(project) }
		return s.Return(c.Results(s.NewError(err), sym.Zero))
	}
	return s.Return(c.Results(s.NewError(err)))
}

// Try returns the state in which the call has succeeded with the given results, then any in which it has failed.
func (c *Call) Try(class trace.StepClass, values ...*sym.Value) []*State {
	failed := c.Fail(class)
	return append(c.Succeed(values...), failed...)
}

// TryUnknown is Try for results that are not followed, and have some provenance.
func (c *Call) TryUnknown(class trace.StepClass, why ...*trace.Origin) []*State {
	values := make([]*sym.Value, len(c.Callee.Results))
	for i, sort := range c.Callee.Results {
		if sort != ir.SortError {
			values[i] = c.State.Fresh(c.At, i).WithOrigins(why)
		}
	}
	if len(values) > 0 && values[0] != nil {
		typ := c.Callee.Result
		if c.Func != nil && len(c.Func.Yields) == 1 && typ.Name == "" {
			typ = c.Func.Yields[0].Type
		}
		values[0].Node.Type, values[0] = typ.Name, values[0].WithType(typ)
	}
	// A function that is given an error and returns one passes it on, as far as can be told.
	if i := slices.IndexFunc(c.Args, func(v *sym.Value) bool { return v.Kind == sym.KindError }); i >= 0 && len(values) > 0 && values[len(values)-1] == nil {
		return c.State.Return(c.Results(c.Args[i], values...))
	}
	return c.Try(class, values...)
}

// cannotFail reports whether a call is to a function that only ever returns a nil error, or computes a
// value through an interface whose visible implementations are all like that:
//
//	func (b serviceBuilder) Build() (client.Object, error) { return &corev1.Service{}, nil }
func (c *Call) cannotFail() bool {
	code, callee := c.State.machine.Code, c.Callee
	if c.Func != nil {
		return c.Func.Infallible && code.Declared[c.Func.Name] == nil
	}
	if callee.Method == "" || callee.Remote || callee.Harmless || callee.Model.Effect != ir.NoEffect || len(callee.Results) < 2 {
		return false
	}
	callees := code.possibleCallees(c)
	return len(callees) > 0 && !slices.ContainsFunc(callees, func(fn *ir.Func) bool { return !fn.Infallible })
}

// ownFailures makes the errors that a callee returns those of the call, for a callee that has nothing to
// do with status. Its dozens of ways to fail are then one for each class.
func (c *Call) ownFailures(s *State, v *sym.Value, callee *trace.Context) *sym.Value {
	switch {
	case v == nil:
	case v.Kind == sym.KindTuple:
		out := v.Clone()
		out.Items = make([]*sym.Value, len(v.Items))
		for i, item := range v.Items {
			out.Items[i] = c.ownFailures(s, item, callee)
		}
		return out
	case v.IsFailure() && v.Err.Step.At.Within(callee):
		inner, did := v.Err.Step, callee.Did&(trace.LooksUp|trace.Works)
		class := trace.StepClass{Kind: inner.Kind, Reasons: s.Reasons(inner)}
		switch call := inner.At.Instruction().Call; {
		case inner.Kind == trace.LocalStep && did == trace.LooksUp && call != nil && model.Modelled(ir.PackageOf(string(call.Name))):
			class = List // parsing a reference or looking up a scheme is part of the read that it prepares
		case inner.Kind.InProcess() && did == 0 && c.readsOnlyFixed() && s.Except(trace.FixedInput, c.At):
			class.Kind = trace.HousekeepingStep
		case inner.Kind == trace.LocalStep || inner.Kind == trace.WriteStep:
			class.Kind = trace.RemoteStep
		}
		err := s.Fail(c.At, c.Name(), class)
		err.Terminal, err.Sentinel, err.Type, err.Library = v.Err.Terminal, v.Err.Sentinel, v.Err.Type, v.Err.Library
		err.Imported = c.leavesPackage() || v.Err.Imported && inner.At.Context.Func.Package() == c.At.Context.Func.Package()
		return s.NewError(err, v.Items...)
	}
	return v
}

// readsOnlyFixed reports whether a call computes a value from nothing but what the reconciler was built
// with, or the primary's key. If that stays in the process and fails, it has done so from the first pass:
//
//	cluster, err := clusterNameOf(req.Namespace)
func (c *Call) readsOnlyFixed() bool {
	p := &c.State.Primary
	return len(c.Args) > 0 && len(c.Callee.Results) > 1 && !slices.ContainsFunc(c.Args, func(v *sym.Value) bool {
		switch {
		case v.Kind != sym.KindSymbol:
			return true
		case v.Node == p.Receiver:
			return c.State.Reaches(v)
		}
		return !p.Identifies(v) && (v.Node.Name != "Namespace" || !p.Owns(v.Node) && v.Node.Root != p.Request)
	})
}

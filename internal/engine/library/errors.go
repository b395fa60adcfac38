package library

import (
	"regexp"
	"slices"

	"github.com/reconcilelint/reconcilelint/internal/engine/interp"
	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
	"github.com/reconcilelint/reconcilelint/internal/engine/model"
	"github.com/reconcilelint/reconcilelint/internal/engine/sym"
	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
)

// NewError runs a constructor such as fmt.Errorf.
func NewError(c *interp.Call) *sym.Value {
	s := c.State
	if reasons := c.Model().Reasons; reasons != 0 {
		return s.NewError(s.Fail(c.At, "", trace.StepClass{Kind: trace.BuiltStep, Reasons: reasons}))
	}
	err := s.Typed(wrappedEvent(s, s.BuildError(c.At, c.Args...)), sym.LibraryError)
	if format := c.Object(); c.Model().Text == model.Formatted && format.Kind == sym.KindString && !wrapVerb.MatchString(format.Text) {
		flat := err.Err.Error
		flat.Terminal = false // controller-runtime asks errors.Is, which finds nothing in a message
		return s.NewError(flat)
	}
	return err
}

var wrapVerb = regexp.MustCompile(`%[^a-zA-Z%]*w`)

// JoinErrors is nil if all of its arguments are.
func JoinErrors(c *interp.Call) *sym.Value {
	args := slices.Clone(c.Args)
	for i, v := range args {
		args[i] = c.State.Collected(v)
	}
	if err, sure := anyError(args); err != nil {
		return c.State.Wrapping(err, c.Args)
	} else if sure {
		return sym.Zero
	}
	return c.State.Fresh(c.At, 0)
}

// anyError returns an error that is certainly among some values or, if none is, whether all are certainly nil.
func anyError(values []*sym.Value) (err *sym.Value, allNil bool) {
	allNil = true
	for _, v := range values {
		switch v.Kind {
		case sym.KindError:
			return v, false
		case sym.KindSlice:
			// The items of a partial slice are those that it may have.
			err, sure := anyError(v.Items)
			if err != nil && (!v.Partial || v.N > 0) {
				return err, false
			}
			allNil = allNil && sure && !v.Partial
		default:
			allNil = allNil && v.IsZero()
		}
	}
	return nil, allNil
}

// hasReason splits a state by whether an error has one of the given reasons.
func hasReason(s *interp.State, err *sym.Value, want ir.Reasons, at trace.Site) interp.Outcomes {
	if !err.IsFailure() {
		return s.Possibly(!err.IsZero() && err.Kind != sym.KindError, true)
	}
	have := s.Reasons(err.Err.Step)
	rest := have &^ (want &^ ir.OtherReason) // any other test may hold of any other reason, or not
	o := s.Possibly(have&want != 0, rest != 0)
	for edge, taken := range o.Taken {
		if reasons := [...]ir.Reasons{have & want, rest}[edge]; reasons != have {
			taken.State.LearnReasons(err.Err.Step, reasons)
		}
	}
	if recognized := o[0].State; recognized != nil {
		recognized.Record(at, trace.Recognize{Reasons: have & want})
	}
	return o.Failing(0, err)
}

// ErrorIs runs a test of the reason, such as apierrors.IsNotFound.
func ErrorIs(c *interp.Call) []*interp.State {
	return hasReason(c.State, c.Object(), c.Model().Reasons, c.At).Booleans()
}

// IgnoreError runs a filter by reason, such as client.IgnoreNotFound.
func IgnoreError(c *interp.Call) []*interp.State {
	return hasReason(c.State, c.Object(), c.Model().Reasons, c.At).Return(sym.Zero, c.Object())
}

// FilterError drops an error of which one of some tests holds:
//
//	return kerrors.FilterOut(r.Delete(ctx, child), apierrors.IsNotFound)
func FilterError(c *interp.Call) []*interp.State {
	err, tests := c.Object(), c.Operand()
	var reasons ir.Reasons
	known := tests.IsZero() || tests.Kind == sym.KindSlice && !tests.Partial
	for _, test := range tests.Items {
		tested := model.ReasonsTestedBy(test.Text)
		reasons, known = reasons|tested, known && tested != 0
	}
	if known || !err.IsFailure() {
		return hasReason(c.State, err, reasons, c.At).Return(sym.Zero, err)
	}
	o := c.State.Either().Failing(0, err)
	o[0].State.Match(c.At)
	return o.Return(sym.Zero, err)
}

// ErrorReason splits a state by the reasons that the engine tells apart.
func ErrorReason(c *interp.Call) []*interp.State {
	s, other := c.State, c.State.Fresh(c.At, 0)
	if c.Object().Kind != sym.KindError {
		return s.Return(other)
	}
	var out []*interp.State
	for _, known := range []struct {
		reason ir.Reasons
		name   string
	}{{ir.NotFound, "NotFound"}, {ir.Conflict, "Conflict"}, {ir.AlreadyExists, "AlreadyExists"}} {
		o := hasReason(s, c.Object(), known.reason, c.At)
		if o[0].State != nil {
			out = append(out, o[0].State.Return(sym.String(known.name).WithOrigins(o[0].Provenance))...)
		}
		if s = o[1].State; s == nil {
			return out
		}
		s.LearnDiffers(other.Node, sym.String(known.name))
	}
	return append(out, s.Return(other)...)
}

// MatchError runs errors.Is, errors.As and the like. An error that the code singles out that way is often
// no failure at all, which cannot be told from here:
//
//	if errors.Is(err, errNotReadyYet) {
//		return ctrl.Result{}, nil
func MatchError(c *interp.Call) []*interp.State {
	s, err, target := c.State, c.Object(), c.Arg(1)

	var o interp.Outcomes
	switch {
	case !err.IsFailure():
		o = s.Possibly(!err.IsZero(), true)
	case s.Reasons(err.Err.Step)&ir.OtherReason == 0, interp.CannotBe(err, target):
		o = s.Certainly(false)
	case target.Kind == sym.KindError && target.Err.Terminal:
		o = s.Possibly(true, !err.Err.Terminal).Failing(0, err)
		o[0].State.Terminal = true
	default:
		same := target.Kind == sym.KindError && err.Err.Sentinel != "" && err.Err.Sentinel == target.Err.Sentinel
		o = s.Possibly(true, !same).Failing(0, err)
		o[0].State.Match(c.At)
	}
	if found := o[0].State; found != nil && target.Kind == sym.KindPointer { // only then does errors.As fill its target
		found.Caught = true
		found.Clobber(target, 0, found.Edit(c.At))
		if v := found.Load(target.Node); v.Kind == sym.KindSymbol && !v.Node.IsOpaque() {
			found.LearnDiffers(v.Node, sym.Zero)
		}
	}
	out := o.Booleans()
	for _, s := range out {
		if len(c.Callee.Results) == 2 { // errors.AsType returns what it has found first
			s.Result = sym.Tuple(s.Fresh(c.At, 0), s.Result)
		}
	}
	return out
}

// Terminal returns an error that is not retried.
func Terminal(c *interp.Call, err *sym.Value) *sym.Value {
	if err.Kind != sym.KindError {
		err = c.State.BuildError(c.At)
	}
	e := err.Err.Error
	if e.Terminal = true; e.Type == model.KnativeEventType {
		e.Type = sym.LibraryError
	}
	return c.State.NewError(e)
}

// Signal returns an error that steers the framework, and is no failure.
func Signal(c *interp.Call) *sym.Value {
	return c.State.NewError(trace.Error{Step: c.State.Step(c.At, "", interp.Built), Signal: true, Requeue: c.Model().Text == "requeue"})
}

// EventError is one of Knative's events. A Warning is a failure that is not retried.
func EventError(c *interp.Call) *sym.Value {
	if c.Operand().Text != warning {
		return c.State.Typed(Signal(c), model.KnativeEventType)
	}
	err := c.State.BuildError(c.At, c.Args...)
	if err.Err.Terminal {
		return err
	}
	return c.State.Typed(Terminal(c, err), model.KnativeEventType)
}

// wrappedEvent returns an error as it is once wrapped. Knative retries an event that is not returned bare:
//
//	return fmt.Errorf("dredging: %w", reconciler.NewEvent(corev1.EventTypeWarning, "Failed", "no dredger"))
func wrappedEvent(s *interp.State, err *sym.Value) *sym.Value {
	e := err.Err.Error
	if e.Type != model.KnativeEventType {
		return err
	}
	e.Terminal, e.Requeue = false, e.Signal
	return s.NewError(e)
}

package requeue

import (
	"slices"

	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
)

// A delay is a RequeueAfter in nanoseconds, or one of these.
type delay int64

const (
	noDelay  delay = 0
	variable delay = -1 // read from a field, or computed
	unknown  delay = -2
	// behindPointer is that of a *Result. The record does not show it until a caller returns the struct.
	behindPointer delay = -3
)

func (d delay) isSet() bool { return d > 0 || d == variable }

// A pair is a delay and an error that were returned together.
type pair struct {
	at    trace.Site // the return that paired them
	last  trace.Site // the latest return that passed them on
	delay delay
	err   *trace.Error // as it was paired
	// terminal is said of the error as it was last returned.
	terminal bool
	// isExempt is set if no status was asked of the path, as during deletion.
	isExempt bool
	// incidental is set if the delay was not chosen for a failure.
	incidental bool
}

// A poll is a delay that a return gives without an error.
type poll struct {
	at    trace.Site
	delay delay
}

// A scan follows the pairs of one reconciler from return to return.
type scan struct {
	program *ir.Program
	final   []pair
	// succeeds holds the returns that have no error on some path.
	succeeds map[trace.Site]bool
	polls    []poll
	// cleared holds the returns of helpers whose error a caller drops on some path.
	cleared map[trace.Site]bool
}

// finalPairs returns the pairs that a reconciler hands to controller-runtime.
func finalPairs(r *trace.Reconciler, program *ir.Program) []pair {
	s := &scan{program: program, succeeds: map[trace.Site]bool{}, cleared: map[trace.Site]bool{}}
	// They are collected on the way, since a reconciler without a primary has events but no exits.
	trace.Fold(r, nil, s.step)
	for i, p := range s.final {
		s.final[i].incidental = s.isIncidental(p)
	}
	return slices.DeleteFunc(s.final, func(p pair) bool {
		return s.isSingledOut(p) || s.isStatusWriteResult(p) || s.isTrailing(p) || failsLate(p)
	})
}

func (s *scan) step(pairs []pair, e *trace.Event) []pair {
	ret, ok := e.What.(trace.Return)
	if !ok {
		return pairs
	}
	ctx, last := e.At.Context, ret.Results[len(ret.Results)-1]
	// Whatever a function does not pass on ends with it.
	out := trace.Without(pairs, func(p pair) bool { return p.last.Within(ctx) })
	if c, ok := last.Constant(); ok && c.Kind == ir.ConstZero {
		s.succeeds[e.At] = true
		for _, result := range ret.Results[:len(ret.Results)-1] {
			if !handlesFailure(e.At) {
				s.polls = trace.With(s.polls, poll{e.At, delayOf(result)})
			}
		}
		for _, p := range pairs {
			s.cleared[p.at] = s.cleared[p.at] || p.last.Within(ctx)
		}
	}
	err := last.Err()
	if err == nil || err.Signal {
		return out
	}
	for i, result := range ret.Results[:len(ret.Results)-1] {
		for _, p := range returned(pairs, e.At, i, result, err) {
			if p.at == e.At {
				p.isExempt = e.Exempt
			}
			if out = trace.With(out, p); ctx.Depth == 0 && p.delay.isSet() {
				s.final = trace.With(s.final, p)
			}
		}
	}
	return out
}

// returned gives the pairs that result i of a return makes with its error: the earlier ones that it passes
// on, or else a new one.
func returned(earlier []pair, at trace.Site, i int, result trace.Value, err *trace.Error) []pair {
	d := delayOf(result)
	if d == noDelay {
		return nil
	}
	from := sourceOf(at, i)
	if d == unknown && from.pointer {
		d = behindPointer
	}
	var pairs []pair
	for _, p := range earlier {
		call := p.last.Context.Caller
		if !slices.Contains(from.calls, call) && (!from.handed || p.last.Within(at.Context)) {
			continue
		}
		switch {
		case p.err.Sentinel != "" && p.err.Sentinel != err.Sentinel && !forwards(at, call):
			continue // it came along with joined paths, and may have been taken off
		case p.delay == behindPointer && d.isSet():
			p.delay = d
		case p.delay != d && (d != unknown || !forwards(at, call)):
			continue
		}
		p.last, p.terminal = at, err.Terminal
		pairs = append(pairs, p)
	}
	if len(pairs) > 0 || d == unknown || d == variable && from.relayed {
		return pairs
	}
	return []pair{{at: at, last: at, delay: d, err: err, terminal: err.Terminal}}
}

// delayOf reads RequeueAfter. Any struct may have such a field, but only a value that goes on to be the
// reconciler's own result is reported, and that is a reconcile.Result.
func delayOf(result trace.Value) delay {
	if _, ok := result.Constant(); ok {
		return noDelay
	}
	field, ok := result.Field(delayField)
	if !ok || field.Unknown() {
		return unknown
	}
	if c, ok := field.Constant(); ok {
		return delay(max(c.Int, 0))
	}
	// An interval that is no constant was put there to ask for another pass, though it could be zero:
	//
	//	if err != nil {
	//		return ctrl.Result{RequeueAfter: r.Interval}, err
	//	}
	return variable
}

// isIncidental reports whether the delay is the one that success has too: at the same return or, if a deferred
// call puts it there, at any. Nobody has then asked for it in place of backoff.
//
//	err := r.sync(ctx, w)
//	if err != nil {
//		log.Error(err, "sync")
//	}
//	return ctrl.Result{RequeueAfter: r.Interval}, err
func (s *scan) isIncidental(p pair) bool {
	deferred := runsDefers(p.at) && !sourceOf(p.at, 0).given
	return slices.ContainsFunc(s.polls, func(ok poll) bool {
		return ok.delay == p.delay && (ok.at == p.at || deferred && ok.at.Context == p.at.Context)
	})
}

// handlesFailure reports whether a return is in a branch that only a failure leads to. It may still drop the error:
//
//	if err != nil {
//		return ctrl.Result{RequeueAfter: time.Minute}, client.IgnoreNotFound(err)
func handlesFailure(ret trace.Site) bool {
	for at := range ret.Stack {
		ctx := at.Context
		for blocks, block := ctx.Func.Blocks, at.Block; block > 0; block = blocks[block].Idom {
			b := ctx.Blocks[blocks[block].Idom].Branch
			if b != nil && len(blocks[block].Preds) == 1 && b.EdgeTo(block).Always&trace.FromFailure != 0 {
				return true
			}
		}
	}
	return false
}

// isSingledOut reports whether an error that can be told from others is dropped on some path. The engine
// takes both edges of most such tests, so the path on which it is kept may not exist. The price is a miss
// if the test is for another error.
//
//	if errors.As(err, &notYet) {
//		return result, nil
//	}
func (s *scan) isSingledOut(p pair) bool {
	// The errors that fmt.Errorf and the like make have a type without a package.
	distinct := p.err.Sentinel != "" || p.err.Type.Short() != string(p.err.Type)
	return distinct && (s.cleared[p.at] || s.succeeds[p.at] && runsDefers(p.at))
}

// isStatusWriteResult reports whether the error is the untested result of a call that only stores a status.
// The delay is there for its success. The primary's write never fails in the engine, but a helper's other
// steps and the write of another object do.
//
//	if !ready {
//		return ctrl.Result{RequeueAfter: time.Minute}, r.storeStatus(ctx, w)
//	}
func (s *scan) isStatusWriteResult(p pair) bool {
	if !s.succeeds[p.at] {
		return false
	}
	for at := range p.err.Step.At.Stack {
		if p.at.Within(at.Context) {
			return s.writesStatus(at.Instruction().Call)
		}
		if at.Context.Did&trace.Works != 0 && !s.writesStatus(at.Instruction().Call) {
			break
		}
	}
	return false
}

// isTrailing reports whether the error is the untested result of the function's last step. That is no
// failure exit: the delay is there for the step's success.
//
//	if controllerutil.AddFinalizer(w, name) {
//		return ctrl.Result{RequeueAfter: time.Second}, r.Update(ctx, w)
//	}
func (s *scan) isTrailing(p pair) bool {
	call := p.err.Step.At.In(p.at.Context)
	return s.succeeds[p.at] && call.IsValid() && call.Block == p.at.Block && !call.TouchesStatusAfter()
}

// failsLate reports whether the step that failed is in a deferred call. The exit was no failure when it
// chose its delay.
//
//	defer func() {
//		err = errors.Join(err, r.Patch(ctx, w, base))
//	}()
func failsLate(p pair) bool {
	// An error that the code makes there may stand for the pass's own failure.
	step := p.err.Step
	return step.Kind != trace.BuiltStep && (step.At.Context.Deferred || step.At.IsDefer())
}

func (s *scan) writesStatus(call *ir.Call) bool {
	if call == nil {
		return false
	}
	traits := call.Model.Effect.Traits()
	if fn := s.program.Func(call.Name); fn != nil {
		traits |= fn.Traits
	}
	return traits&(ir.WritesStatus|ir.Remote) == ir.WritesStatus
}

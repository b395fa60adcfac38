package explore

import (
	"slices"

	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
	"github.com/reconcilelint/reconcilelint/internal/engine/model"
)

// A stepKind is what a fallible step does.
type stepKind uint8

const (
	localStep        stepKind = iota // computes
	builtStep                        // is no call: the code makes an error
	readStep                         // only reads from the API server
	writeStep                        // writes to it
	remoteStep                       // leaves the process, or cannot be resolved
	housekeepingStep                 // adds a finalizer, makes a patch helper, checks for a pause
)

// A stepClass is a kind of step, with the reasons for which it can fail.
type stepClass struct {
	kind    stepKind
	reasons ir.Reasons
}

var (
	getClass          = stepClass{readStep, ir.NotFound | ir.OtherReason}
	listClass         = stepClass{readStep, ir.OtherReason}
	writeClass        = stepClass{writeStep, ir.AnyReason}
	housekeepingClass = stepClass{housekeepingStep, ir.AnyReason}
)

func stepOf(traits ir.Traits) stepClass {
	switch {
	case traits&ir.Remote != 0:
		return stepClass{remoteStep, ir.AnyReason}
	case traits&ir.WritesAPI != 0:
		return writeClass
	case traits&ir.GetsObject != 0:
		return getClass
	case traits&ir.ReadsAPI != 0:
		return listClass
	}
	return stepClass{localStep, ir.NotFound | ir.OtherReason}
}

// A step is a call that can fail, or a place that builds an error.
type step struct {
	stepKey
	name string
	// node carries what branches have shown of the error's reason.
	node *node
	// inner is the first step inside a callee that this one stands for.
	inner *step
	// object is the type of what a write wrote.
	object ir.TypeName
}

type stepKey struct {
	at site
	stepClass
}

// A failure is a non-nil error.
type failure struct {
	id       uint32
	step     *step
	terminal bool
	// typ is its dynamic type, if known. The value then holds what was converted.
	typ ir.TypeName
	// sentinel is the package-level error that it is, or wraps.
	sentinel string
	// signal is set for an error that only steers the framework, and requeue if it asks for another pass.
	signal, requeue bool
}

// class is what keeps two paths apart however many there are.
func (f *failure) class() uint64 {
	class := 1 | bit(f.terminal)<<1 | bit(f.signal)<<2 | bit(f.step.kind == housekeepingStep)<<3
	if f.typ != "" && f.typ != libraryError {
		class |= hashText(string(f.typ)) << 4
	}
	return class
}

func (r *run) stepAt(at site, name string, class stepClass) *step {
	key := stepKey{at, class}
	st := r.stepsAt[key]
	if st == nil {
		st = &step{stepKey: key, name: name, node: r.newRoot()}
		r.stepsAt[key] = st
	}
	return st
}

func (r *run) errorValue(f failure) *value {
	f.id = 0
	known := r.failures[f]
	if known == nil {
		known = &failure{}
		r.failures[f] = known
		r.ids++
		*known, known.id = f, r.ids
	}
	return &value{kind: kError, err: known}
}

// fail returns the error of a step that has just failed.
func (r *run) fail(s *state, at site, name string, class stepClass) *value {
	st := r.stepAt(at, name, class)
	s.forget(st.node)
	return r.errorValue(failure{step: st})
}

func (s *state) reasons(st *step) ir.Reasons { return ir.Reasons(s.mask(st.node, uint8(st.reasons))) }

// failing gives an edge the clue that an error is not nil.
func (r *run) failing(o outcomes, edge int, err *value) outcomes {
	if err.err.signal {
		return o
	}
	return o.with(edge, clue{kind: cFailed, step: err.err.step, at: err.err.step.at})
}

// builtError returns an error that the code makes from the given values. If one of them is an
// error, or a failure is being handled, it is that failure in new words.
func (r *run) builtError(s *state, at site, from ...*value) *value {
	if wrapped := r.firstError(s, from, 0); wrapped != nil {
		return wrapped
	}
	if st := s.handled(s.decisions); st != nil {
		return r.errorValue(failure{step: st})
	}
	return r.fail(s, at, "", stepClass{builtStep, ir.OtherReason})
}

// libraryError stands for the dynamic type of an error that fmt.Errorf or the like has made.
const libraryError ir.TypeName = "-"

func (r *run) typed(err *value, typ ir.TypeName, converted ...*value) *value {
	f := *err.err
	f.typ = typ
	v := r.errorValue(f)
	v.items = converted
	return v
}

// payload returns what a type assertion finds in an error.
func (r *run) payload(s *state, at site, err *value) *value {
	if len(err.items) == 1 {
		return err.items[0]
	}
	return r.fresh(s, at, 0)
}

func (r *run) firstError(s *state, values []*value, depth int) *value {
	var signal *value
	for _, v := range values {
		found := v
		switch {
		case v.kind == kError:
		case depth > 2:
			continue
		case v.kind == kSlice:
			found = r.firstError(s, v.items, depth+1)
		case v.kind == kPointer:
			found = r.firstError(s, []*value{r.load(s, v.node)}, depth+1)
		case v.kind == kStruct:
			found = nil
			for _, f := range v.fields {
				if f.v.kind == kError {
					found = f.v
				}
			}
		default:
			continue
		}
		if found != nil && !found.err.signal {
			return found
		} else if found != nil {
			signal = found
		}
	}
	return signal
}

// joinErrors is nil if all of its arguments are.
func (r *run) joinErrors(c *invocation) *value {
	sure := true
	var visit func(values []*value) *value
	visit = func(values []*value) *value {
		for _, v := range values {
			switch v.kind {
			case kError:
				return v
			case kSlice:
				// An open slice's items are those that it may have.
				if err := visit(v.items); err != nil && (!v.open || v.n > 0) {
					return err
				}
				sure = sure && !v.open
			case kZero:
			default:
				sure = false
			}
		}
		return nil
	}
	if err := visit(c.args); err != nil {
		return err
	} else if sure {
		return zero
	}
	return r.fresh(c.s, c.at, 0)
}

// errorIs splits a state by whether an error has one of the given reasons.
func (r *run) errorIs(s *state, err *value, want ir.Reasons) outcomes {
	switch {
	case err.kind == kZero || err.kind == kError && err.err.signal:
		return certainly(s, false)
	case err.kind != kError:
		return either(s)
	}
	st := err.err.step
	have := s.reasons(st)
	// Any other test may hold of any other reason, or not.
	rest := have &^ (want &^ ir.OtherReason)
	o := possibly(s, have&want != 0, rest != 0)
	for edge, reasons := range [2]ir.Reasons{have & want, rest} {
		if o[edge].s != nil && reasons != have {
			o[edge].s.learn(fact{node: st.node, kind: fMask, mask: uint8(reasons)})
		}
	}
	return r.failing(o, 0, err)
}

func (r *run) applyErrorEffect(c *invocation) []*state {
	s, err := c.s, c.object()
	switch c.model.Effect {
	case ir.NewError:
		if c.model.Reasons != 0 {
			return returning(s, r.fail(s, c.at, "", stepClass{builtStep, c.model.Reasons}))
		}
		return returning(s, r.typed(r.builtError(s, c.at, c.args...), libraryError))
	case ir.JoinErrors:
		return returning(s, r.joinErrors(c))
	case ir.ErrorIs:
		return booleans(r.errorIs(s, err, c.model.Reasons))
	case ir.ErrorReason:
		return r.errorReason(c, err)
	case ir.ErrorMatch:
		return r.matchError(c, err)
	case ir.IgnoreError:
		o := r.errorIs(s, err, c.model.Reasons)
		var out []*state
		if o[0].s != nil {
			out = returning(o[0].s, zero.withClues(o[0].clues))
		}
		if o[1].s != nil {
			out = append(out, returning(o[1].s, err)...)
		}
		return out
	case ir.Terminal:
		if err.kind != kError {
			err = r.builtError(s, c.at)
		}
		f := *err.err
		f.terminal = true
		return returning(s, r.errorValue(f))
	case ir.EventError:
		if c.operand().text == "Warning" {
			f := *r.builtError(s, c.at, c.args...).err
			f.terminal = true
			return returning(s, r.errorValue(f))
		}
	}
	signal := failure{step: r.stepAt(c.at, "", stepClass{builtStep, ir.OtherReason}), signal: true, requeue: c.model.Text == "requeue"}
	return returning(s, r.errorValue(signal))
}

// errorReason splits a state by the reasons that the rules tell apart.
func (r *run) errorReason(c *invocation, err *value) []*state {
	if err.kind != kError {
		return returning(c.s, r.fresh(c.s, c.at, 0))
	}
	var out []*state
	s, other := c.s, r.fresh(c.s, c.at, 0)
	for i, name := range []string{"NotFound", "Conflict", "AlreadyExists"} {
		o := r.errorIs(s, err, ir.NotFound<<i)
		if o[0].s != nil {
			out = append(out, returning(o[0].s, text(name).withClues(o[0].clues))...)
		}
		if s = o[1].s; s == nil {
			return out
		}
		s.learn(fact{node: other.node, kind: fDiffers, v: text(name)})
	}
	return append(out, returning(s, other)...)
}

// matchError runs errors.Is, errors.As and the like. An error that the code singles out that way is
// often no failure at all ("not ready yet", "skip"), which cannot be told from here.
func (r *run) matchError(c *invocation, err *value) []*state {
	for i, arg := range c.args[min(1, len(c.args)):] {
		r.scramble(c.s, arg, c.at, i)
	}
	var o outcomes
	switch {
	case err.kind == kZero:
		o = certainly(c.s, false)
	case err.kind == kError && !err.err.signal && c.s.reasons(err.err.step)&ir.OtherReason == 0:
		o = certainly(c.s, false)
	case err.kind == kError && !err.err.signal && c.arg(1).kind == kError && c.arg(1).err.terminal:
		o = r.failing(possibly(c.s, true, !err.err.terminal), 0, err)
		o[0].s.terminal = true
	case err.kind == kError && !err.err.signal:
		same := c.arg(1).kind == kError && err.err.sentinel != "" && err.err.sentinel == c.arg(1).err.sentinel
		o = r.failing(possibly(c.s, true, !same), 0, err)
		o[0].s.single(c.at)
	default:
		o = either(c.s)
	}
	out := booleans(o)
	for _, s := range out {
		if n := len(c.call.Results); n > 1 {
			s.ret = tuple(append([]*value{s.ret}, slices.Repeat([]*value{unknown}, n-1)...)...)
		}
	}
	return out
}

// summarizeFailures makes the errors that a callee returns those of the call, if the callee has
// nothing to do with status. Its dozens of ways to fail are then one for each class.
func (r *run) summarizeFailures(s *state, v *value, callee *context, c *invocation) *value {
	switch {
	case v == nil:
	case v.kind == kTuple:
		out := v.clone()
		out.items = make([]*value, len(v.items))
		for i, item := range v.items {
			out.items[i] = r.summarizeFailures(s, item, callee, c)
		}
		return out
	case v.kind == kError && !v.err.signal:
		inner := v.err.step
		if _, ok := inner.at.within(callee); !ok {
			return v
		}
		class := stepClass{inner.kind, s.reasons(inner)}
		if call := inner.at.instruction().Call; class.kind == localStep && call != nil && model.Modelled(ir.PackageOf(string(call.Name))) && callee.all&(mLookup|mWork) == mLookup {
			// Parsing a reference or looking up a scheme is part of the read that it prepares.
			class = listClass
		} else if class.kind <= builtStep && callee.all&(mLookup|mWork) == 0 && r.readsOnlyFixed(c) {
			class.kind = housekeepingStep
		} else if class.kind == localStep || class.kind == writeStep {
			class.kind = remoteStep
		}
		f := *r.fail(s, callee.call, c.name(), class).err
		if f.step.inner == nil {
			f.step.inner = inner
		}
		f.terminal, f.sentinel = v.err.terminal, v.err.sentinel
		return r.typed(r.errorValue(f), v.err.typ, v.items...)
	}
	return v
}

// readsOnlyFixed reports whether a call computes a value from nothing but what the reconciler was built
// with, or the primary's key. If that stays in the process and fails, it has done so from the first pass.
func (r *run) readsOnlyFixed(c *invocation) bool {
	return len(c.args) > 0 && len(c.call.Results) > 1 && !slices.ContainsFunc(c.args, func(v *value) bool {
		if r.receiver != nil && v.is(r.receiver) {
			return r.reaches(c.s, v)
		}
		return v.kind != kSymbol || !r.identifies(c.s, v) && (v.node.name != "Namespace" || v.node.root != r.object && v.node.root != r.request)
	})
}

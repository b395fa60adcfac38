package explore

import (
	"maps"
	"slices"
	"strings"

	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
)

// usualTops are the conditions that say "ready" by convention, best first.
var usualTops = []string{"Ready", "Available", "Programmed", "Healthy", "Active"}

// A topChoice is what says that the primary is ready: a condition, a field, or nothing.
type topChoice struct {
	condition string
	path      []string
	evidence  string
	// inferred is set if nothing but its use says that the condition is the top.
	inferred bool
	at       trace.Place
}

func (t topChoice) name() string {
	if t.path != nil {
		return "status." + strings.ToLower(t.path[len(t.path)-1])
	}
	return t.condition
}

// likelyTop guesses the top before the reconciler has been run. A wrong guess costs another run.
func (r *run) likelyTop() string {
	for _, name := range slices.Concat(r.settings.For(string(r.shape.Name)).ReadyConditions, usualTops) {
		if r.mentioned(name, r.shape, false) {
			return name
		}
	}
	return ""
}

// chooseTop picks the top from what the run wrote.
func (r *run) chooseTop() topChoice {
	choice := func(name, evidence string) topChoice {
		return topChoice{condition: name, evidence: evidence, at: r.placeAbout(r.conditionWrites[name].raise, name)}
	}
	for _, name := range r.settings.For(string(r.shape.Name)).ReadyConditions {
		if r.canRaise(name) {
			return choice(name, "named by the setting readyConditions")
		}
	}
	if name := r.declaredTop; r.canRaise(name) && !marksAnEnd(name) {
		return choice(name, "the top of the declared condition set")
	} else if marksAnEnd(name) {
		return topChoice{}
	}
	for _, name := range usualTops {
		if r.canRaise(name) && !r.isLatch(name) && !r.leavesToOthers(name) {
			return choice(name, "made True here")
		}
	}
	// A condition outside a declared set is a detail: the set's top, which others raise, says "ready".
	if name := r.soleSuccess(); name != "" && (r.declaredTop == "" || r.listed[name]) {
		sole := choice(name, "the only condition that is made True only on done exits")
		sole.inferred = true
		return sole
	}
	if len(r.conditionWrites) > 0 || r.unknownWrite {
		return topChoice{}
	}
	for _, path := range append([][]string{r.shape.Ready}, r.shape.Phases...) {
		if w := r.fieldWrites[r.descend(r.object, path)]; w != nil && w.ready.valid() {
			return topChoice{path: path, evidence: "set to ready here, and no conditions are written", at: r.place(w.ready)}
		}
	}
	return topChoice{}
}

func (r *run) canRaise(name string) bool {
	w := r.conditionWrites[name]
	return w != nil && w.raise.valid()
}

// isLatch reports whether a condition is only made True under a test that it is not, and never lowered.
func (r *run) isLatch(name string) bool {
	w := r.conditionWrites[name]
	return !w.again && w.states == ir.True
}

// leavesToOthers reports whether a reconciler that was not asked about its primary can get to its end
// without a look at a condition. The object's own controller then keeps that up to date.
func (r *run) leavesToOthers(name string) bool {
	return r.fixedKey && slices.ContainsFunc(r.ends, func(end end) bool {
		s := end.s
		return s.stored != nil && !s.silent() && (s.cause == nil || s.cause.class == trace.Done || !s.frame.inBody()) &&
			r.settle(s, r.storedConditions(s), name).old == ir.AnyState
	})
}

func marksAnEnd(name string) bool {
	return name == "Succeeded" || name == "Complete" || name == "Completed"
}

// abnormalWords are the stems of condition types for which True is bad news, a transition or an end.
// Kubernetes' conventions allow either polarity, and only the name tells which one a type has.
var abnormalWords = []string{
	"fail", "error", "degrad", "stall", "invalid", "paus", "suspend", "evict", "terminat", "delet", "drift", "expir",
	"pending", "progress", "reconciling", "issuing", "scaling", "rolling", "upgrad", "updating", "remediat", "waiting",
	"finish", "complete", "succeeded", "denied", "reject", "block", "missing", "conflict", "pressure", "fallback",
	"disrupt", "consolidat", "deprecat", "unavail", "unhealth", "unschedul", "unreach", "warning", "preempt", "requeue",
}

func isAbnormal(name string) bool {
	for _, prefix := range []string{"No", "Not"} {
		if rest, ok := strings.CutPrefix(name, prefix); ok && rest != "" && rest[0] >= 'A' && rest[0] <= 'Z' {
			return true
		}
	}
	name = strings.ToLower(name)
	return strings.Contains(name, "notready") || slices.ContainsFunc(abnormalWords, func(w string) bool { return strings.Contains(name, w) })
}

// soleSuccess returns the one condition that is made True on done exits and on no others, or "".
func (r *run) soleSuccess() string {
	var found []string
	for _, name := range slices.Sorted(maps.Keys(r.conditionWrites)) {
		if !r.canRaise(name) || r.isLatch(name) || isAbnormal(name) || r.leavesToOthers(name) {
			continue
		}
		onDone, onOthers := false, false
		for _, end := range r.ends {
			if end.s.stored == nil || end.s.silent() || end.s.decisions.isPause() {
				continue
			}
			e := r.settle(end.s, r.storedConditions(end.s), name)
			set := e.set
			if c := end.s.cause; c == nil || c.class == trace.Done {
				onDone = onDone || set&ir.True != 0
				// It does not sum up the pass if that can write status and get to its end without a look at it.
				onOthers = onOthers || set == 0 && e.old == ir.AnyState && end.s.changed && (c == nil || c.ground == noGround)
			} else {
				onOthers = onOthers || set == ir.True && c.class != trace.Skip
			}
		}
		if onDone && !onOthers {
			found = append(found, name)
		}
	}
	// In a very large reconciler many paths have been joined, so it is no place for a guess.
	if len(found) != 1 || r.unknownWrite || r.escaped || r.steps > maxSteps/2 {
		return ""
	}
	return found[0]
}

// isMode reports whether the top is made False on an exit where nothing is wrong, and on none where
// something is. It then tells whether a feature is on.
func (r *run) isMode() bool {
	for _, e := range r.ends {
		if c := e.s.cause; c != nil && c.class == trace.Failure && !e.s.silent() && e.s.loweredAt != nil {
			return false
		}
	}
	return slices.ContainsFunc(r.ends, func(e end) bool {
		c := e.s.cause
		return c != nil && c.class == trace.Skip && c.ground == noGround && !e.s.silent() && r.storedConditions(e.s).entry(r.top).set == ir.False
	})
}

func (r *run) storedConditions(s *state) *list {
	return r.asList(r.part(r.storedStatus(s), r.conditions))
}

package generate

import (
	"cmp"
	"fmt"
	"slices"
)

// The statements in this file decide what runs.

func (g *generator) stepCall() string { return fmt.Sprintf(`$world.Do(ctx, "step %d")`, g.nextID()) }

func (g *generator) step(s *scope) []*statement {
	name := fmt.Sprintf(`"step %d"`, g.nextID())
	before, call := g.indirect(s, do, "$world", "ctx", name)
	return append(before, g.checked(s, &statement{text: cmp.Or(call, "$world.Do(ctx, "+name+")")})...)
}

// checked turns a call into a test of its error.
func (g *generator) checked(s *scope, call *statement) []*statement {
	err := g.name("err", errorType)
	call.form, call.init, call.text = branch, err+" := "+call.text, err+" != nil"
	call.body = g.handler(s.inner(err), err)
	if g.percent(8) {
		call.orElse = g.block(s.inner(), 1)
	}
	return []*statement{call}
}

func (g *generator) passedOn(call string) *statement {
	err := g.name("err", errorType)
	return &statement{form: branch, init: err + " := " + call, text: err + " != nil", body: []*statement{{form: returning, text: err, fails: true}}}
}

// report is some part of what a careful reconciler does before it leaves early.
func (g *generator) report(s *scope) []*statement {
	var block []*statement
	if g.percent(55) {
		for _, duty := range []maker{(*generator).lower, (*generator).setGeneration, (*generator).write} {
			if g.percent(65) {
				block = append(block, duty(g, s)...)
			}
		}
	}
	return append(block, g.block(s, g.IntN(5)/3)...)
}

func (g *generator) handler(s *scope, err string) []*statement {
	block := g.report(s)
	switch n := g.IntN(100); {
	case n < 55:
		return append(block, &statement{form: returning, text: err, fails: true})
	case n < 70:
		return append(block, &statement{form: returning, text: fmt.Sprintf(`fmt.Errorf("step: %%w", %s)`, err), fails: true})
	case n < 78:
		return append(block, requeue())
	case n < 83 && s.results != nothing:
		return append(block, &statement{form: returning, text: g.writeCall(s, g.widget(s)), untested: true})
	case n < 88 && s.fn.named && !s.inClosure:
		return append(block, &statement{text: "retErr = " + err, pinned: true}, &statement{form: returning})
	}
	return block
}

func requeue() *statement {
	return &statement{form: returning, result: "reconcile.Result{RequeueAfter: time.Minute}", text: "nil"}
}

// keptError holds a step's error for later statements to test or return.
func (g *generator) keptError(s *scope) []*statement {
	return []*statement{g.declare(s, "err", errorType, g.stepCall())}
}

func (g *generator) flag(s *scope) []*statement {
	if flag := g.variable(s, boolType); flag != "" {
		return []*statement{{text: flag + " = true", pinned: true}}
	}
	w := g.widget(s)
	return []*statement{g.declare(s, "flag", boolType, pick(g, "false", "w.Spec.Large", setCondition(w, "Ready", "True", "Done")))}
}

func (g *generator) branch(s *scope) []*statement {
	w := g.widget(s)
	conditions := []string{
		"w.Spec.Fast", "!w.Spec.Fast", "w.Spec.Large", "w.Spec.Fast && w.Spec.Large", fmt.Sprintf(`$world.Wants("option %d")`, g.nextID()),
		fmt.Sprintf("%s.Status.ObservedGeneration %s %[1]s.Generation", w, pick(g, "==", "!=", "<")),
		fmt.Sprintf(`%smeta.IsStatusConditionTrue(%s.Status.Conditions, "Ready")`, pick(g, "", "!"), w),
	}
	if g.Wide {
		conditions = append(conditions, `w.Spec.Image != ""`, `w.Spec.Image == ""`)
	}
	if flag := g.variable(s, boolType); flag != "" {
		conditions = append(conditions, flag, flag, "!"+flag)
	}
	if err := g.variable(s, errorType); err != "" && g.percent(60) {
		return []*statement{{form: branch, text: err + " != nil", body: g.handler(s.inner(), err)}}
	}
	inner := s.inner()
	b := &statement{form: branch, text: pick(g, conditions...), body: g.block(inner, 1+g.IntN(2))}
	switch n := g.IntN(100); {
	case n < 25 || len(b.body) == 0:
		b.body = append(b.body, pick(g, requeue(), &statement{form: returning, text: "nil"}))
	case n < 35:
		b.body = slices.Concat(b.body, g.report(inner), []*statement{{form: returning, text: `errors.New("invalid")`, fails: true}})
	case n < 60:
		b.orElse = g.block(s.inner(), 1)
	}
	return []*statement{b}
}

func (g *generator) loop(s *scope) []*statement {
	inner := s.inner()
	return []*statement{{form: loop, text: "range w.Spec.Size", body: append(g.step(inner), g.block(inner, 1)...)}}
}

// await leaves while another object is missing or not ready.
func (g *generator) await(s *scope) []*statement {
	part := g.declare(s, "part", partType, "&api.Part{}")
	err := g.name("err", errorType)
	get := &statement{form: branch, text: err + " != nil",
		init: fmt.Sprintf(`%s := $client.Get(ctx, client.ObjectKey{Namespace: w.Namespace, Name: "part"}, %s)`, err, part.declares)}
	if g.percent(50) {
		get.body = []*statement{{form: branch, text: fmt.Sprintf("apierrors.IsNotFound(%s)", err), body: append(g.report(s.inner()), requeue())}}
	}
	get.body = append(get.body, &statement{form: returning, text: err, fails: true})
	return []*statement{part, get, {form: branch, text: "!" + part.declares + ".Status.Ready", body: append(g.report(s.inner()), requeue())}}
}

func (g *generator) retry(s *scope) []*statement {
	inner := s.inner()
	inner.results, inner.inClosure, inner.inDefer = justError, true, false
	body := g.fetchLatest(inner)
	latest := body[0].declares
	if g.percent(60) {
		body = append(body, line("%s.Status = *%s.Status.DeepCopy()", latest, g.widget(s))...)
	} else {
		body = append(body, pick(g, (*generator).setGeneration, (*generator).lower)(g, &scope{variables: []string{latest}})...)
	}
	write := fmt.Sprintf("$client.Status().Update(ctx, %s)", latest)
	if g.tries(Apply, 100) {
		write = g.applyCall(latest)
	}
	attempt := g.declare(s, "attempt", attemptType, "")
	attempt.form = closure
	attempt.body = append(body, &statement{form: returning, text: write, untested: true})
	return []*statement{attempt, g.passedOn(fmt.Sprintf("retry.RetryOnConflict(retry.DefaultRetry, %s)", attempt.declares))}
}

func (g *generator) deferral(s *scope) []*statement {
	if g.percent(10) && !slices.Contains(g.allowed, Apply) {
		// The base is taken here, and the object is read when the function returns.
		return []*statement{{text: fmt.Sprintf("defer $client.Status().Patch(ctx, %s, client.MergeFrom(%[1]s.DeepCopy()))", g.widget(s)), pinned: true}}
	}
	inner := s.inner()
	inner.results, inner.inClosure, inner.inDefer = nothing, true, true
	var body []*statement
	if s.fn.named && g.percent(70) {
		outcome := &statement{form: branch, text: "retErr != nil", body: g.lower(inner), pinned: true}
		if g.percent(50) {
			outcome.orElse = pick(g, (*generator).setGeneration, (*generator).raise)(g, inner)
		}
		body = append(body, outcome)
	}
	if g.percent(40) {
		body = append(body, g.setGeneration(inner)...)
	}
	body = append(body, g.block(inner, g.IntN(2))...)
	if len(body) == 0 || g.percent(85) {
		body = append(body, g.write(inner)...)
	}
	return []*statement{{form: deferred, body: body}}
}

func (g *generator) helper(s *scope) []*statement { return g.helperWith(s, (*generator).step) }

// helperWith calls a new function that does a duty among other things, sometimes twice.
func (g *generator) helperWith(s *scope, duty maker) []*statement {
	f := g.newHelper(s, duty)
	block := g.call(s, f)
	if g.percent(8) {
		block = append(append(block, g.block(s, 1)...), g.call(s, f)...)
	}
	return block
}

func (g *generator) newHelper(s *scope, duty maker) *function {
	f := &function{name: fmt.Sprintf("helper%dx%d", g.Number, g.nextID()), method: s.fn.method && g.percent(60), params: []string{"w"}}
	f.results = pick(g, nothing, justError, justError, max(s.results, justError))
	f.named = f.results != nothing && g.percent(25)
	inner := &scope{fn: f, results: f.results, variables: []string{"w"}, depth: s.depth + 1}
	f.body = g.block(inner, g.IntN(3))
	f.body = append(f.body, duty(g, inner)...)
	f.body = append(f.body, g.block(inner, g.IntN(2))...)
	f.body = append(f.body, g.finish(inner)...)
	g.helpers = append(g.helpers, f)
	return f
}

func (g *generator) call(s *scope, f *function) []*statement {
	call := &statement{text: "$call", callee: f, args: []string{g.widget(s)}}
	before := g.indirectHelper(s, call)
	switch f.results {
	case nothing:
		return append(before, call)
	case justError:
		return append(before, g.checked(s, call)...)
	}
	result, err := g.name("result", resultType), g.name("err", errorType)
	call.form, call.init, call.text = branch, fmt.Sprintf("%s, %s := $call", result, err), fmt.Sprintf("%s != nil || !%s.IsZero()", err, result)
	call.body = append(g.report(s.inner()), &statement{form: returning, result: result, text: err})
	return append(before, call)
}

// finish is the last statement of a function.
func (g *generator) finish(s *scope) []*statement {
	last := &statement{form: returning, text: "nil"}
	switch err := g.variable(s, errorType); {
	case s.results == nothing:
		return nil
	case err != "" && g.percent(80):
		last.text, last.untested = err, true
	case g.percent(12):
		last.text, last.untested = g.writeCall(s, g.widget(s)), true
	case g.percent(8):
		last.text, last.untested = g.stepCall(), true
	}
	return []*statement{last}
}

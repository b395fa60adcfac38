package generate

import (
	"fmt"
	"strings"
)

// The statements in this file run several steps, from a collection, an iterator or a group.

// task declares a closure that takes a step. Statements that run one are pinned, as it may assign variables.
func (g *generator) task(s *scope) *statement {
	inner := s.inner()
	inner.results, inner.inClosure, inner.inDefer = justError, true, false
	var body []*statement
	if g.percent(40) {
		body = []*statement{{form: returning, text: g.stepCall(), untested: true}}
	} else {
		body = append(g.step(inner), g.block(inner, g.IntN(2))...)
		body = append(body, &statement{form: returning, text: "nil"})
	}
	task := g.declare(s, "task", attemptType, "")
	task.form, task.body = closure, body
	return task
}

func (g *generator) runTask(s *scope, call string) []*statement {
	return g.checked(s, &statement{text: call, pinned: true})
}

// stepMap goes through the keys in order, because a run must be repeatable.
func (g *generator) stepMap(s *scope) []*statement {
	first, second := g.task(s), g.task(s)
	steps := g.declare(s, "steps", "map[string]func() error", fmt.Sprintf(`map[string]func() error{"a": %s, "b": %s}`, first.declares, second.declares))
	block := []*statement{first, second, steps}
	if g.percent(25) {
		return append(block, g.runTask(s, fmt.Sprintf("%s[%q]()", steps.declares, pick(g, "a", "b")))...)
	}
	name := g.name("name", "string")
	keys := pick(g, fmt.Sprintf("slices.Sorted(maps.Keys(%s))", steps.declares), `[]string{"b", "a"}`)
	return append(block, &statement{form: loop, text: fmt.Sprintf("_, %s := range %s", name, keys), pinned: true,
		body: g.runTask(s.inner(), fmt.Sprintf("%s[%s]()", steps.declares, name))})
}

func (g *generator) iterate(s *scope) []*statement {
	if g.percent(35) {
		first, second, task := g.task(s), g.task(s), g.name("task", attemptType)
		head := fmt.Sprintf(pick(g, "_, %s := range slices.All(%s)", "_, %s := range slices.Backward(%s)", "%s := range slices.Values(%s)"),
			task, fmt.Sprintf("[]func() error{%s, %s}", first.declares, second.declares))
		return []*statement{first, second, {form: loop, text: head, pinned: true, body: g.runTask(s.inner(), task+"()")}}
	}
	inner := s.inner()
	return []*statement{{form: loop, body: append(g.step(inner), g.block(inner, 1)...), text: "range " + pick(g,
		"world.Times(w.Spec.Size)", "world.Times(w.Spec.Size)", "slices.All(make([]string, w.Spec.Size))",
		`slices.Backward([]string{"a", "b"})`, `maps.Keys(map[string]bool{"a": true, "b": true})`)}}
}

// collectErrors goes on after a failure, and looks at them all in the end.
func (g *generator) collectErrors(s *scope) []*statement {
	errs := g.declare(s, "errs", errorsType, pick(g, "[]error(nil)", "[]error{}", "make([]error, 0, 2)"))
	list, block, holdsNil := errs.declares, []*statement{errs}, g.percent(25)
	for range 1 + g.IntN(2) {
		step := &statement{text: fmt.Sprintf("%s = append(%[1]s, %s)", list, g.stepCall()), pinned: true}
		if !holdsNil {
			step = g.passedOn(g.stepCall())
			add := &statement{text: fmt.Sprintf("%s = append(%[1]s, %s)", list, step.body[0].text), pinned: true}
			step.body = append(g.block(s.inner(), g.IntN(2)), add)
		}
		if g.percent(20) {
			step = &statement{form: loop, text: "range w.Spec.Size", body: []*statement{step}}
		}
		block = append(append(block, step), g.block(s, g.IntN(2))...)
	}
	joined := fmt.Sprintf(pick(g, "errors.Join(%s...)", "kerrors.NewAggregate(%s)"), list)
	if holdsNil || g.percent(50) {
		return append(block, g.checked(s, &statement{text: joined})...)
	}
	leave := &statement{form: returning, text: pick(g, joined, joined, list+"[0]"), fails: true}
	return append(block, &statement{form: branch, text: fmt.Sprintf("len(%s) > 0", list), handles: true, body: append(g.report(s.inner()), leave)})
}

// group runs one task at a time, so that the tasks do not race and a run is repeatable.
func (g *generator) group(s *scope) []*statement {
	var block []*statement
	for range 1 + g.IntN(2) {
		block = append(block, g.task(s))
	}
	group := g.declare(s, "group", "*errgroup.Group", "new(errgroup.Group)")
	if g.percent(40) {
		group.text = group.declares + ", _ := errgroup.WithContext(ctx)"
	}
	tasks := block
	block = append(block, group)
	if len(tasks) > 1 {
		block = append(block, line("%s.SetLimit(1)", group.declares)...)
	}
	for _, task := range tasks {
		block = append(block, &statement{text: fmt.Sprintf("%s.Go(%s)", group.declares, task.declares), pinned: true})
	}
	return append(block, g.runTask(s, group.declares+".Wait()")...)
}

// provision tells of a step in a condition of its own, for which True is good news.
func (g *generator) provision(s *scope) []*statement {
	w := g.widget(s)
	step := g.step(s.inner())
	if test := step[len(step)-1]; g.percent(75) {
		test.body = append(g.tracked(s, line("%s", setCondition(w, provisioned, "False", "Failed"))), test.body...)
	}
	step = append(step, g.tracked(s, line("%s", setCondition(w, provisioned, "True", "Done")))...)
	isTrue := fmt.Sprintf("meta.IsStatusConditionTrue(%s.Status.Conditions, %q)", w, provisioned)
	switch n := g.IntN(100); {
	case n < 20:
		return []*statement{{form: branch, text: "!" + isTrue, body: step}}
	case n < 35:
		return append(step, &statement{form: branch, text: "!" + isTrue, body: append(g.report(s.inner()), requeue())})
	}
	return step
}

// isStep reports whether a line calls the world's Do, under any name.
func isStep(text string) bool { return strings.Contains(text, `ctx, "step `) }

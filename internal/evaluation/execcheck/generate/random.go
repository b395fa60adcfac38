package generate

import (
	"fmt"
	"math/rand/v2"
	"slices"
)

// New returns the program of a number in the series of a seed.
func New(seed uint64, number int) *Program { return newGenerator(seed, number).program() }

// NewWide is [New] for another series, whose programs also use up to three of the [Idioms].
func NewWide(seed uint64, number int) *Program {
	g := newGenerator(seed, number)
	g.Wide = true
	g.chooseIdioms()
	return g.program()
}

func newGenerator(seed uint64, number int) *generator {
	return &generator{
		Rand:    rand.New(rand.NewPCG(seed, uint64(number))),
		Program: &Program{Seed: seed, Number: number, types: map[string]goType{"w": widgetType, "req": requestType, "retErr": errorType}},
	}
}

func (g *generator) program() *Program {
	// Sizes vary so that a fault usually shows in some program that is short enough to read.
	g.budget = 1 + g.IntN(14)
	g.root = &function{name: "Reconcile", method: true, params: []string{"req"}, results: resultAndError, named: g.percent(50)}
	s := &scope{fn: g.root, results: resultAndError, variables: []string{"req", "w"}}
	body := []*statement{
		{text: "w := &api.Widget{}", declares: "w"},
		{form: branch, init: "err := $client.Get(ctx, req.NamespacedName, w)", text: "err != nil",
			body: []*statement{{form: returning, text: "client.IgnoreNotFound(err)"}}},
	}

	// What every reconciler does goes in among the random statements, mostly in a sensible order.
	duties := []maker{(*generator).raise, (*generator).setGeneration, (*generator).write}
	if g.percent(50) {
		duties[0], duties[1] = duties[1], duties[0]
	}
	if g.percent(10) {
		g.Shuffle(len(duties), func(i, j int) { duties[i], duties[j] = duties[j], duties[i] })
	}
	if g.percent(50) || slices.Contains(g.allowed, ShallowCopy) {
		body = append(body, g.snapshot(s)...)
	}
	body = append(body, g.declareTracker(s)...)
	if g.percent(30) {
		body = append(body, g.deferral(s)...)
	}
	for _, m := range g.idiomMakers() {
		duties = slices.Insert(duties, g.IntN(3), m)
	}
	for _, duty := range duties {
		body = append(body, g.block(s, g.IntN(4))...)
		if g.percent(25) {
			body = append(body, g.helperWith(s, duty)...)
		} else {
			body = append(body, duty(g, s)...)
		}
	}
	body = append(body, g.block(s, g.IntN(2))...)
	g.root.body = append(body, g.finish(s)...)

	for _, f := range g.functions() {
		for s := range walk(f.body) {
			s.id = g.nextID()
		}
	}
	return g.Program
}

type generator struct {
	*rand.Rand
	*Program
	budget  int // random statements left
	allowed []Idiom
}

// A scope is the place for which statements are being made.
type scope struct {
	fn        *function
	results   results // of the innermost function or closure
	variables []string
	depth     int
	inClosure bool
	inDefer   bool
}

// A maker returns statements, and adds what they declare to the scope.
type maker func(*generator, *scope) []*statement

func (s *scope) inner(variables ...string) *scope {
	inner := *s
	inner.variables, inner.depth = slices.Concat(s.variables, variables), s.depth+1
	return &inner
}

func (g *generator) percent(n int) bool { return g.IntN(100) < n }

func pick[T any](g *generator, options ...T) T { return options[g.IntN(len(options))] }

func (g *generator) name(stem string, typ goType) string {
	name := fmt.Sprint(stem, g.nextID())
	g.types[name] = typ
	return name
}

func (g *generator) declare(s *scope, stem string, typ goType, value string) *statement {
	name := g.name(stem, typ)
	s.variables = append(s.variables, name)
	return &statement{text: name + " := " + value, declares: name}
}

// variable returns one of a type, usually the latest, or "" if there is none.
func (g *generator) variable(s *scope, typ goType) string {
	all := slices.DeleteFunc(slices.Clone(s.variables), func(name string) bool { return g.types[name] != typ })
	switch {
	case len(all) == 0:
		return ""
	case g.percent(80):
		return all[len(all)-1]
	}
	return pick(g, all...)
}

func (g *generator) widget(s *scope) string { return g.variable(s, widgetType) }

func line(format string, operands ...any) []*statement {
	return []*statement{{text: fmt.Sprintf(format, operands...)}}
}

func (g *generator) block(s *scope, length int) []*statement {
	var block []*statement
	for ; length > 0 && g.budget > 0; length-- {
		g.budget--
		block = append(block, g.choose(s)(g, s)...)
	}
	return block
}

func (g *generator) choose(s *scope) maker {
	type option struct {
		weight int
		maker  maker
	}
	options := []option{
		{8, (*generator).setGeneration}, {4, (*generator).raise}, {8, (*generator).lower}, {5, (*generator).edit},
		{8, (*generator).write}, {4, (*generator).snapshot}, {3, (*generator).copy}, {3, (*generator).flag},
	}
	if s.depth < 3 {
		options = append(options, []option{
			{22, (*generator).step}, {4, (*generator).keptError}, {4, (*generator).refetch}, {4, (*generator).plainWrite},
			{9, (*generator).branch}, {10, (*generator).helper}, {4, (*generator).await}, {2, (*generator).retry},
			{1, (*generator).loop},
		}...)
		for _, m := range g.idiomMakers() {
			options = append(options, option{3, m})
		}
		if !s.inClosure {
			options = append(options, option{4, (*generator).deferral})
		}
	}
	total := 0
	for _, o := range options {
		total += o.weight
	}
	n := g.IntN(total)
	for n >= options[0].weight {
		n, options = n-options[0].weight, options[1:]
	}
	return options[0].maker
}

package generate

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
)

// Rename gives every variable and helper a name that says nothing of its purpose.
func (p *Program) Rename() { p.renamed = true }

// UseSwitches turns every if statement into a switch.
func (p *Program) UseSwitches() { p.switches = true }

// MoveHelpers turns every helper into a function of another package.
func (p *Program) MoveHelpers() { p.moved = true }

// DropObservedGeneration removes every assignment of that field. Unlike the others, it changes behaviour.
func (p *Program) DropObservedGeneration() {
	for _, f := range p.functions() {
		for s := range walk(f.body) {
			if s.observes {
				s.text = "_ = func() { " + s.text + " }"
			} else if w, rest, _ := strings.Cut(s.text, "."); s.setsGeneration() {
				s.text = "_ = []any{" + w + ", " + strings.TrimPrefix(strings.Replace(rest, "Observe()", "nil", 1), "Status.ObservedGeneration = ") + "}"
			}
		}
	}
}

func (s *statement) setsGeneration() bool {
	_, rest, _ := strings.Cut(s.text, ".")
	return s.observes || strings.HasPrefix(rest, "Status.ObservedGeneration = ") || rest == "Observe()"
}

func (p *Program) rename(word string) string {
	dot := word[:len(word)-len(strings.TrimPrefix(word, "."))]
	name := word[len(dot):]
	_, isVariable := p.types[word]
	if isVariable || slices.Contains([]string{"r", "c", "ctx", "err", "res", "outside"}, word) ||
		slices.ContainsFunc(p.helpers, func(f *function) bool { return f.name == name }) {
		return fmt.Sprintf("%sv%x", dot, name)
	}
	return word
}

// A span is a run of statements in a block.
type span struct {
	in       *function
	block    *[]*statement
	from, to int
}

// Extract moves a run of statements, chosen by the seed, into a new helper.
func (p *Program) Extract() {
	var spans []span
	for _, f := range p.functions() {
		spans = append(spans, movableSpans(f, &f.body)...)
	}
	spans = slices.DeleteFunc(spans, p.showsIntent)
	if len(spans) == 0 {
		return
	}
	chosen := spans[rand.New(rand.NewPCG(p.Seed, uint64(p.Number))).IntN(len(spans))]
	body := slices.Clone((*chosen.block)[chosen.from:chosen.to])
	f := &function{name: fmt.Sprintf("extracted%dx%d", p.Number, p.nextID()), method: chosen.in.method, params: p.freeVariables(body), body: body}
	call := &statement{id: p.nextID(), text: "$call", callee: f, args: f.params}
	if slices.ContainsFunc(slices.Collect(walk(body)), func(s *statement) bool { return s.form == returning }) {
		f.results = justError
		f.body = append(f.body, &statement{id: p.nextID(), form: returning, text: "nil"})
		call.form, call.init, call.text = branch, "err := $call", "err != nil"
		call.body = []*statement{{id: p.nextID(), form: returning, text: "err", fails: true}}
	}
	*chosen.block = slices.Replace(*chosen.block, chosen.from, chosen.to, call)
	p.helpers = append(p.helpers, f)
}

// showsIntent reports whether a span would become a helper that is handed an error and may set
// observedGeneration. By the rules that says that only success is to be recorded, which the same
// statements in line do not.
func (p *Program) showsIntent(s span) bool {
	body := (*s.block)[s.from:s.to]
	return slices.ContainsFunc(p.freeVariables(body), func(name string) bool { return p.types[name] == errorType }) &&
		slices.ContainsFunc(slices.Collect(walk(body)), func(s *statement) bool { return s.callee != nil || s.setsGeneration() })
}

func movableSpans(f *function, block *[]*statement) []span {
	var spans []span
	statements := *block
	for from, s := range statements {
		for to := from + 1; to <= len(statements) && movable(f, statements[to-1]); to++ {
			later := mentions(statements[to:])
			if !slices.ContainsFunc(statements[from:to], func(s *statement) bool { return slices.Contains(later, s.declares) }) {
				spans = append(spans, span{f, block, from, to})
			}
		}
		if s.form == branch || s.form == loop {
			spans = slices.Concat(spans, movableSpans(f, &s.body), movableSpans(f, &s.orElse))
		}
	}
	return spans
}

// movable reports whether a statement means the same in a helper whose error the caller returns.
func movable(f *function, outer *statement) bool {
	for s := range walk([]*statement{outer}) {
		leaves := s.form == returning && (s == outer || !s.fails || f.results == nothing)
		if leaves || s.pinned || s.form == deferred || s.form == closure {
			return false
		}
	}
	return true
}

func (p *Program) freeVariables(block []*statement) []string {
	var bound, free []string
	for s := range walk(block) {
		declared, _, _ := strings.Cut(s.init, " := ")
		bound = append(append(bound, s.declares), strings.Split(declared, ", ")...)
	}
	for _, name := range mentions(block) {
		if _, isVariable := p.types[name]; isVariable && !slices.Contains(bound, name) && !slices.Contains(free, name) {
			free = append(free, name)
		}
	}
	return free
}

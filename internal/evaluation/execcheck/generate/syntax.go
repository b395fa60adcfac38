// Package generate makes random controller-runtime reconcilers, and refactors them.
//
// The programs compile in the module testdata/generated. They are not meant to be correct: most have
// several status bugs.
package generate

import (
	"iter"
	"regexp"
	"slices"
)

// A Program is one reconciler with its helpers.
type Program struct {
	Seed   uint64
	Number int
	// Wide is set for a program of [NewWide], and Idioms are those that it uses.
	Wide   bool
	Idioms []Idiom

	root    *function
	helpers []*function
	// types has the type of each variable. No name is declared twice with different types.
	types map[string]goType
	ids   int

	// These are refactorings that only change how the program is printed.
	renamed, switches, moved bool
	spellings                map[string]string // of quoted strings and selectors
	api                      string            // the directory of a copy of that package
}

type goType string

const (
	widgetType  goType = "*api.Widget"
	partType    goType = "*api.Part"
	statusType  goType = "*api.WidgetStatus"
	shallowType goType = "api.WidgetStatus"
	errorsType  goType = "[]error"
	patchType   goType = "client.Patch"
	requestType goType = "reconcile.Request"
	resultType  goType = "reconcile.Result"
	errorType   goType = "error"
	boolType    goType = "bool"
	attemptType goType = "func() error"
)

// results is what a function returns.
type results uint8

const (
	nothing results = iota
	justError
	resultAndError
)

// A function also gets a context, and the client and the world as fields or as parameters.
type function struct {
	name    string
	method  bool
	params  []string
	results results
	named   bool // its error is the named result retErr
	body    []*statement
}

type form uint8

const (
	simple    form = iota // text
	branch                // if init; text { body } else { orElse }
	loop                  // for text { body }
	deferred              // defer func() { body }()
	closure               // text func() error { body }
	returning             // return result, text
)

// A statement's texts are Go, with $client and $world for those two, $callee for callee as a value,
// and $call for a call of it.
type statement struct {
	id           int // survives refactoring
	form         form
	init, text   string
	body, orElse []*statement

	callee *function
	args   []string
	// The call may go through a variable that holds callee, or be that of a method expression.
	through      string
	byExpression bool

	handles  bool // a branch for an error that does not compare it with nil
	observes bool // it sets observedGeneration, although its text does not show that

	declares string // for the rest of the block
	pinned   bool   // it assigns a variable, reads a named result or defers, so it cannot move to another function

	result string // of a return; empty for the zero Result
	fails  bool   // a return whose error is never nil
	// untested marks a return of an error that may be nil, as in "return step()".
	untested bool
}

var identifier = regexp.MustCompile(`"[^"]*"|[$.]?\b[A-Za-z]\w*`)

// walk visits statements and all that they contain.
func walk(block []*statement) iter.Seq[*statement] {
	return func(yield func(*statement) bool) {
		for _, s := range block {
			if !yield(s) {
				return
			}
			for inner := range walk(slices.Concat(s.body, s.orElse)) {
				if !yield(inner) {
					return
				}
			}
		}
	}
}

// mentions returns the identifiers in a block, with repeats.
func mentions(block []*statement) []string {
	var names []string
	for s := range walk(block) {
		names = append(names, identifier.FindAllString(s.init+" "+s.text+" "+s.result, -1)...)
		names = append(names, s.args...)
		if s.through != "" {
			names = append(names, s.through)
		}
	}
	return names
}

func (p *Program) functions() []*function { return append([]*function{p.root}, p.helpers...) }

func (p *Program) nextID() int {
	p.ids++
	return p.ids
}

// Mentions reports whether the program uses a field or method, such as "Size".
func (p *Program) Mentions(selector string) bool {
	return slices.ContainsFunc(p.functions(), func(f *function) bool { return slices.Contains(mentions(f.body), "."+selector) })
}

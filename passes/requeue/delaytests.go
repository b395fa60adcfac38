package requeue

import (
	"go/ast"
	"go/types"
	"path/filepath"
	"slices"
	"strings"

	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
	"github.com/reconcilelint/reconcilelint/internal/engine/model"
	"github.com/reconcilelint/reconcilelint/internal/report/fix"
)

// A testSuite is what has been read of the tests in the package's directory, so that a fix does not break one. Which
// return a test comes to is not known, so one that is about another may cost a fix.
type testSuite struct {
	// scenarios holds those whose file has a word.
	scenarios map[string][]*scenario
	// helpers holds the tests' functions and the types of their variables, by name.
	helpers map[string]ast.Node
}

// A scenario is a declaration in a test file that expects an error.
type scenario struct {
	file string
	decl ast.Decl
	// delays holds its assertions of a RequeueAfter beside an error.
	delays []ast.Node
	// names holds those that it uses, itself or through the helpers.
	names map[string]bool
}

// pinsDelay reports whether a test may assert the delay of a return beside its error.
func (d *delayFixer) pinsDelay(src *fix.Source, ret *ast.ReturnStmt) bool {
	// A delay is known by a constant's name, or by the last name of r.Timers.OnError.
	isNamedIn := func(assertion ast.Node) bool {
		return fix.Has(ret, func(id *ast.Ident) bool {
			obj := d.Info.Uses[id]
			return obj != nil && model.Is(obj.Type(), "time", "Duration") && obj.Pkg().Path() != "time" &&
				id.Name != delayField && d.Variable(id) == nil && fix.MentionsName(assertion, id.Name)
		})
	}
	return slices.ContainsFunc(d.scenarios(src, delayField), func(s *scenario) bool {
		return len(s.delays) > 0 && (slices.ContainsFunc(s.delays, isNamedIn) || d.exercises(s, src, ret))
	})
}

// pinsError reports whether a test may assert the error of a return.
func (d *delayFixer) pinsError(src *fix.Source, ret *ast.ReturnStmt) bool {
	return slices.ContainsFunc(d.scenarios(src, ""), func(s *scenario) bool { return d.exercises(s, src, ret) })
}

func (d *delayFixer) scenarios(src *fix.Source, word string) []*scenario {
	if found, ok := d.tests.scenarios[word]; ok {
		return found
	}
	var found []*scenario
	for _, file := range d.testFiles(src, word) {
		for _, decl := range file.Syntax.Decls {
			if word != "" && !fix.Has(decl, func(id *ast.Ident) bool { return strings.HasSuffix(id.Name, word) }) {
				continue
			}
			if all := assertionsIn(decl); slices.ContainsFunc(all, func(a assertion) bool { return a.demand == anError }) {
				found = append(found, &scenario{file: file.Name, decl: decl, delays: delaysBesideErrors(all)})
			}
		}
	}
	if d.tests.scenarios == nil {
		d.tests.scenarios = map[string][]*scenario{}
	}
	d.tests.scenarios[word] = found
	return found
}

func (d *delayFixer) testFiles(src *fix.Source, word string) []*fix.Neighbour {
	return slices.DeleteFunc(d.Neighbours(src, word), func(n *fix.Neighbour) bool { return !ir.IsTestFile(n.Name) })
}

// exercises reports whether a scenario names a function that leads to a return. Every reconciler has a Reconcile, so
// for a method it must also name the type, or be the test of its file.
func (d *delayFixer) exercises(s *scenario, src *fix.Source, ret *ast.ReturnStmt) bool {
	if s.names == nil {
		s.names = map[string]bool{}
		s.collect(s.decl, d.testHelpers(src))
	}
	for _, file := range d.Pass.Files {
		isOwnTest := strings.TrimSuffix(filepath.Base(d.Pass.Fset.Position(file.Package).Filename), ".go")+"_test.go" == s.file
		for _, decl := range file.Decls {
			fn, ok := decl.(*ast.FuncDecl)
			if !ok || fn.Body == nil || !s.names[fn.Name.Name] || d.InTest(fn.Pos()) || !d.DeclLeadsTo(fn, ret.Pos()) {
				continue
			}
			if fn.Recv == nil || isOwnTest || fix.Has(fn.Recv, func(id *ast.Ident) bool {
				_, isType := d.Info.Uses[id].(*types.TypeName)
				return isType && (s.names[id.Name] || s.names["New"+id.Name])
			}) {
				return true
			}
		}
	}
	return false
}

func (s *scenario) collect(n ast.Node, helpers map[string]ast.Node) {
	for id := range fix.All[*ast.Ident](n) {
		if s.names[id.Name] {
			continue
		}
		s.names[id.Name] = true
		if helper := helpers[id.Name]; helper != nil {
			s.collect(helper, helpers)
		}
	}
}

func (d *delayFixer) testHelpers(src *fix.Source) map[string]ast.Node {
	if d.tests.helpers != nil {
		return d.tests.helpers
	}
	d.tests.helpers = map[string]ast.Node{}
	for _, file := range d.testFiles(src, "") {
		for _, decl := range file.Syntax.Decls {
			if fn, ok := decl.(*ast.FuncDecl); ok {
				d.tests.helpers[fn.Name.Name] = fn
				continue
			}
			for spec := range fix.All[*ast.ValueSpec](decl) {
				if spec.Type != nil { // var reconciler *Reconciler
					d.tests.helpers[spec.Names[0].Name] = spec.Type
				}
			}
		}
	}
	return d.tests.helpers
}

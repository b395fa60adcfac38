package engine

import (
	"go/ast"
	"go/token"
	"sort"
	"sync"

	"github.com/reconcilelint/reconcilelint/internal/engine/declname"

	"golang.org/x/tools/go/analysis"

	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
)

// A locator finds the syntax behind the instructions of the package being analyzed. SSA puts a call
// at its parenthesis and an assignment at its selector; a reader looks for where they start.
type locator struct {
	fset   *token.FileSet
	files  map[string]*ast.File
	mu     sync.Mutex // rules run concurrently
	places map[instruction]trace.Place
}

type instruction struct {
	pos ir.Pos
	op  ir.Op
}

func newLocator(pass *analysis.Pass) *locator {
	l := &locator{fset: pass.Fset, files: map[string]*ast.File{}, places: map[instruction]trace.Place{}}
	for _, f := range pass.Files {
		l.files[pass.Fset.File(f.FileStart).Name()] = f
	}
	return l
}

func (l *locator) locate(name string, at ir.Pos, op ir.Op) trace.Place {
	l.mu.Lock()
	defer l.mu.Unlock()
	key := instruction{at, op}
	place, ok := l.places[key]
	if syntax := l.files[name]; !ok && syntax != nil {
		file := l.fset.File(syntax.FileStart)
		pos := file.LineStart(int(at.Line)) + token.Pos(at.Col-1)
		path := enclosing(syntax, pos)
		pos = start(file, path, pos, op)
		place = trace.Place{Pos: pos, Position: l.fset.Position(pos)}
		if len(path) > 0 {
			if fn, ok := path[0].(*ast.FuncDecl); ok {
				place.Func = declname.Func(fn)
			}
		}
		l.places[key] = place
	}
	return place
}

// enclosing returns the nodes that hold a position, outermost first.
func enclosing(file *ast.File, pos token.Pos) []ast.Node {
	i := sort.Search(len(file.Decls), func(i int) bool { return pos < file.Decls[i].End() })
	if i == len(file.Decls) {
		return nil
	}
	var path []ast.Node
	ast.Inspect(file.Decls[i], func(n ast.Node) bool {
		inside := n != nil && n.Pos() <= pos && pos < n.End()
		if inside {
			path = append(path, n)
		}
		return inside
	})
	return path
}

// start returns where the syntax of an instruction begins.
func start(file *token.File, path []ast.Node, pos token.Pos, op ir.Op) token.Pos {
	for i := len(path) - 1; i >= 0; i-- {
		switch n := path[i].(type) {
		case *ast.CallExpr:
			if op != ir.OpCall || n.Lparen != pos {
				continue
			}
			// In a chain of calls over several lines, each has its own line.
			if sel, ok := n.Fun.(*ast.SelectorExpr); ok && file.Line(n.Pos()) != file.Line(pos) {
				return sel.Sel.Pos()
			}
			return n.Pos()
		case *ast.CompositeLit:
			if op == ir.OpAlloc {
				return n.Pos()
			}
		case *ast.SelectorExpr, *ast.StarExpr:
			if op == ir.OpLoad || op == ir.OpFieldAddr || op == ir.OpField {
				return n.Pos()
			}
		case *ast.BinaryExpr:
			if op == ir.OpCompare {
				return n.Pos()
			}
		case *ast.KeyValueExpr, *ast.AssignStmt, *ast.IncDecStmt:
			if op == ir.OpStore {
				return n.Pos()
			}
		case *ast.IfStmt, *ast.CaseClause, *ast.ForStmt:
			if op == ir.OpIf {
				return n.Pos()
			}
		case *ast.BlockStmt:
			return pos
		}
	}
	return pos
}

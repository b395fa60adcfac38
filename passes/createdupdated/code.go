package createdupdated

import (
	"go/ast"
	"go/token"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/ast/astutil"

	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
	"github.com/reconcilelint/reconcilelint/internal/engine/model"
	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
)

// code is the package being analyzed, as graphs and as syntax.
type code struct {
	*trace.Package
	pass *analysis.Pass
}

// enclosing returns the nodes that hold a position, innermost first. There are none in another package.
func (c *code) enclosing(pos token.Pos) []ast.Node {
	for _, file := range c.pass.Files {
		if file.FileStart <= pos && pos < file.FileEnd {
			path, _ := astutil.PathEnclosingInterval(file, pos, pos)
			return path
		}
	}
	return nil
}

// selection returns the type and the field of a selector that the graph has left unknown, as it does for most
// fields of Kubernetes' own kinds.
func (c *code) selection(v value) (owner, field string) {
	def := v.definition()
	if def == nil || def.Op != ir.OpUnknown {
		return "", ""
	}
	for _, n := range c.enclosing(c.Source.PlaceIn(v.frame.fn, def.Pos).Pos) {
		if sel, ok := n.(*ast.SelectorExpr); ok && c.pass.TypesInfo.Selections[sel] != nil {
			if named := model.Named(c.pass.TypesInfo.TypeOf(sel.X)); named != nil {
				return named.Obj().Name(), sel.Sel.Name
			}
			break
		}
	}
	return "", ""
}

// callAt returns the innermost call that holds a position, or nil.
func (c *code) callAt(pos token.Pos) *ast.CallExpr {
	for _, n := range c.enclosing(pos) {
		if call, ok := n.(*ast.CallExpr); ok {
			return call
		}
	}
	return nil
}

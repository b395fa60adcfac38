package fix

import (
	"go/ast"
	"go/types"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/tools/go/analysis"

	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
)

// Respell makes a read name the condition that is written. Only a string literal is taken for a slip:
// a constant was declared on purpose, and names that differ in a digit, as IPv4Ready and IPv6Ready
// do, are two conditions.
func (m *Mender) Respell(read trace.Read, written string) []analysis.SuggestedFix {
	src := m.sourceAt(read.At.Pos)
	if src == nil || digits(read.Condition) != digits(written) {
		return nil
	}
	var found []*ast.BasicLit
	for _, n := range src.pathTo(read.At.Pos) {
		found = slices.DeleteFunc(slices.Collect(all[*ast.BasicLit](n)), func(lit *ast.BasicLit) bool {
			text, ok := m.stringOf(lit)
			return !ok || text != read.Condition
		})
		if _, isStatement := n.(ast.Stmt); isStatement || len(found) > 0 {
			break
		}
	}
	if len(found) != 1 || innermost[*ast.CaseClause](src.pathOf(found[0])[:2]) != nil {
		return nil // a switch may have a case for the other spelling already
	}
	d, text := m.newDraft(nil, src), strconv.Quote(written)
	if c := m.usedConstant(written, m.typeOf(found[0])); c != nil {
		text = d.name(c, found[0].Pos())
	}
	d.replace(found[0], text)
	return d.fix("Read the condition " + written)
}

func digits(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsDigit(r) {
			return r
		}
		return -1
	}, name)
}

// usedConstant returns the one package-level constant with a value that this package uses and that
// fits a type, or nil.
func (m *Mender) usedConstant(value string, t types.Type) *types.Const {
	var found *types.Const
	for _, obj := range m.info.Uses {
		c, ok := obj.(*types.Const)
		if !ok || c == found || c.Pkg() == nil || c.Parent() != c.Pkg().Scope() {
			continue
		}
		// A reason often has the same value as a type.
		if text, _ := stringValue(c.Val()); text != value || namesReason(c) || !types.AssignableTo(c.Type(), t) || m.inTest(c.Pos()) {
			continue
		}
		if found != nil {
			return nil
		}
		found = c
	}
	return found
}

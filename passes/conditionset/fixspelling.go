package conditionset

import (
	"go/ast"
	"go/types"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/tools/go/analysis"

	"github.com/reconcilelint/reconcilelint/internal/report/fix"
)

// fixSpelling makes a read name the condition that is written. Only a string literal is taken for a slip:
// a constant was declared on purpose, and names that differ in a digit, as IPv4Ready and IPv6Ready
// do, are two conditions.
//
//	meta.IsStatusConditionTrue(w.Status.Conditions, "Raedy")
func fixSpelling(f *fix.Fixer, read read, written string) []analysis.SuggestedFix {
	src := f.SourceAt(read.at.Pos)
	if src == nil || digits(read.conditionType) != digits(written) {
		return nil
	}
	var found []*ast.BasicLit
	for _, n := range src.PathTo(read.at.Pos) {
		found = slices.DeleteFunc(slices.Collect(fix.All[*ast.BasicLit](n)), func(lit *ast.BasicLit) bool {
			text, ok := f.StringOf(lit)
			return !ok || text != read.conditionType
		})
		if _, isStatement := n.(ast.Stmt); isStatement || len(found) > 0 {
			break
		}
	}
	if len(found) != 1 || fix.Innermost[*ast.CaseClause](src.PathOf(found[0])[:2]) != nil {
		return nil // a switch may have a case for the other spelling already
	}
	d, text := f.NewDraft(nil, src), strconv.Quote(written)
	if c := usedConstant(f, written, f.TypeOf(found[0])); c != nil {
		text = d.Name(c, found[0].Pos())
	}
	d.Replace(found[0], text)
	return d.Fix("Read the condition " + written)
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
func usedConstant(f *fix.Fixer, value string, t types.Type) *types.Const {
	var found *types.Const
	for _, obj := range f.Info.Uses {
		c, ok := obj.(*types.Const)
		if !ok || c == found || c.Pkg() == nil || c.Parent() != c.Pkg().Scope() {
			continue
		}
		// A reason often has the same value as a type.
		if text, _ := fix.StringValue(c.Val()); text != value || fix.NamesReason(c) || !types.AssignableTo(c.Type(), t) || f.InTest(c.Pos()) {
			continue
		}
		if found != nil {
			return nil
		}
		found = c
	}
	return found
}

package statusvalue

import (
	"go/ast"
	"go/token"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/tools/go/analysis"

	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
	"github.com/reconcilelint/reconcilelint/internal/report/fix"
)

// maxReasonWords is how many words a text may have and still be meant as a reason. A longer one is a message in
// the wrong place.
const maxReasonWords = 4

// fixReason writes a constant reason as one word. No object can have been stored with the old one, so nothing
// outside the program depends on it.
//
//	Reason: "not ready" // becomes "NotReady"
//
// A named constant is changed where it is declared, if that is in the same file and it is used nowhere else.
func fixReason(f *fix.Fixer, at trace.Place, reason string) []analysis.SuggestedFix {
	word, src := camelCase(reason), f.SourceAt(at.Pos)
	if word == "" || src == nil {
		return nil
	}
	uses := spellings(f, src, at.Pos, reason)
	if len(uses) != 1 {
		return nil // it may be the message too
	}
	literal, ok := uses[0].(*ast.BasicLit)
	if !ok {
		literal = soleDeclaration(f, src, uses[0])
	}
	if literal == nil || isSpelledElsewhere(f, literal, reason) {
		return nil
	}
	d := f.NewDraft(nil, src)
	d.Replace(literal, strconv.Quote(word))
	return d.Fix("Write the reason as " + word)
}

// isOnlyReason reports whether an assignment stores a constant, and the helpers that pass that on use it for nothing
// else, such as the condition's type or message.
func isOnlyReason(fill trace.Site) bool {
	last, arg := passed(fill, 1)
	op := fill.Instruction().Args[1]
	for at := fill; at != last; {
		fn, reads := at.Context.Func, 0
		for in := range fn.Instrs {
			if slices.Contains(in.Args, op) {
				reads++
			}
		}
		// What goes into a message is not in the graph.
		printed := slices.ContainsFunc(fn.Taints.Uses, func(use ir.Use) bool {
			return slices.ContainsFunc(use.Taints, func(t ir.Taint) bool { return t.Param == int32(op) && t.Flat })
		})
		if reads != 1 || printed {
			return false
		}
		next, _ := at.Context.Argument(int(op) - 1)
		at = at.Context.Caller
		op = at.Instruction().Args[next]
	}
	return last.Instruction().Args[arg] < 0 && last.Context.IsOwn()
}

// camelCase returns a few words as one, or "" if that is no reason.
func camelCase(text string) string {
	words := strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune(" -./", r) })
	for i, w := range words {
		words[i] = string(unicode.ToUpper(rune(w[0]))) + w[1:]
	}
	if word := strings.Join(words, ""); len(words) <= maxReasonWords && wellFormed.MatchString(word) {
		return word
	}
	return ""
}

// spellings returns the literals and the named constants of a value in the call, literal or statement at a position.
func spellings(f *fix.Fixer, src *fix.Source, pos token.Pos, value string) []ast.Expr {
	for _, n := range src.PathTo(pos) {
		var found []ast.Expr
		for e := range fix.All[ast.Expr](n) {
			switch e.(type) {
			case *ast.BasicLit, *ast.Ident:
				if text, ok := f.StringOf(e); ok && text == value {
					found = append(found, e)
				}
			}
		}
		if _, isStatement := n.(ast.Stmt); isStatement || found != nil {
			return found
		}
	}
	return nil
}

// soleDeclaration returns the literal that declares a constant which has no other use, or nil.
func soleDeclaration(f *fix.Fixer, src *fix.Source, use ast.Expr) *ast.BasicLit {
	c := f.ConstantOf(use)
	if c == nil || c.Exported() || !fix.Holds(src.Syntax, c.Pos()) {
		return nil
	}
	for id, obj := range f.Info.Uses {
		if obj == c && id != use && !f.InTest(id.Pos()) {
			return nil
		}
	}
	spec := fix.Innermost[*ast.ValueSpec](src.PathTo(c.Pos()))
	if spec == nil || len(spec.Values) != len(spec.Names) {
		return nil
	}
	literal, _ := spec.Values[slices.IndexFunc(spec.Names, func(id *ast.Ident) bool { return id.Pos() == c.Pos() })].(*ast.BasicLit)
	return literal
}

// isSpelledElsewhere reports whether the package compares something with the same text, which the fix would
// make fail.
func isSpelledElsewhere(f *fix.Fixer, literal *ast.BasicLit, value string) bool {
	spells := func(e ast.Expr) bool {
		text, ok := f.StringOf(e)
		return ok && text == value && e != literal
	}
	return slices.ContainsFunc(f.Pass.Files, func(file *ast.File) bool {
		return !f.InTest(file.Pos()) && (fix.Has(file, func(e *ast.BinaryExpr) bool { return spells(e.X) || spells(e.Y) }) ||
			fix.Has(file, func(c *ast.CaseClause) bool { return slices.ContainsFunc(c.List, spells) }))
	})
}

// isElement reports whether the assignment at a place is an element of a composite literal.
func isElement(f *fix.Fixer, at trace.Place) bool {
	for _, file := range f.Pass.Files {
		if fix.Holds(file, at.Pos) {
			return fix.Has(file, func(kv *ast.KeyValueExpr) bool { return kv.Pos() == at.Pos })
		}
	}
	return false
}

package fix

import (
	"go/ast"

	"honnef.co/go/tools/pattern"
)

// Bindings holds what the names in a pattern have matched. It is nil if the pattern did not match.
type Bindings pattern.State

// Match compares a node with a pattern in Staticcheck's notation, which sees through parentheses.
func (f *Fixer) Match(q pattern.Pattern, n ast.Node) Bindings {
	if matcher := (pattern.Matcher{TypesInfo: f.Info}); n != nil && matcher.Match(q, n) {
		return matcher.State
	}
	return nil
}

// Expr returns the expression that a name has matched, or nil.
func (b Bindings) Expr(name string) ast.Expr {
	e, _ := b[name].(ast.Expr)
	return e
}

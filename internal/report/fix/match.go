package fix

import (
	"go/ast"

	"honnef.co/go/tools/pattern"
)

// bindings holds what the names in a pattern have matched. It is nil if the pattern did not match.
type bindings pattern.State

// match compares a node with a pattern in Staticcheck's notation, which sees through parentheses.
func (m *Mender) match(q pattern.Pattern, n ast.Node) bindings {
	if matcher := (pattern.Matcher{TypesInfo: m.info}); n != nil && matcher.Match(q, n) {
		return matcher.State
	}
	return nil
}

// expr returns the expression that a name has matched, or nil.
func (b bindings) expr(name string) ast.Expr {
	e, _ := b[name].(ast.Expr)
	return e
}

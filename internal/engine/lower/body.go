package lower

import (
	"go/ast"
	"go/token"

	"golang.org/x/tools/go/ssa"
)

// isBody reports whether a block starts the body of an if, an else or a case.
func isBody(b *ssa.BasicBlock) bool {
	switch b.Comment {
	case "if.then", "if.else", "switch.body", "typeswitch.body":
		return true
	case "switch.next", "typeswitch.next":
		// What follows a case that did not match is fused with it, be that the default, which is
		// like an else, or the code after the switch. Only the syntax tells them apart:
		//
		//	switch { case a: return; default: f() }
		//	switch { case a: return }; f()
		return len(b.Preds) == 1 && len(b.Preds[0].Succs) == 2 &&
			inSiblingClauses(b.Parent().Syntax(), casePos(b.Preds[0]), firstPos(b))
	}
	return false
}

// casePos returns a position in the clause that a block tests.
func casePos(test *ssa.BasicBlock) token.Pos {
	if matched := test.Succs[0]; matched.Comment == "switch.body" || matched.Comment == "typeswitch.body" {
		if pos := firstPos(matched); pos.IsValid() {
			return pos
		}
	}
	return nearestPos(test, len(test.Instrs)-1)
}

// firstPos returns the first position in a block or, failing that, in those that it dominates.
func firstPos(b *ssa.BasicBlock) token.Pos {
	for _, instr := range b.Instrs {
		if _, phi := instr.(*ssa.Phi); !phi && instr.Pos().IsValid() {
			return instr.Pos()
		}
	}
	for _, next := range b.Dominees() {
		if pos := firstPos(next); pos.IsValid() {
			return pos
		}
	}
	return token.NoPos
}

// inSiblingClauses reports whether two positions are in different clauses of one switch. It
// descends only into the nodes that hold them; an inspector.Cursor would first index the whole file.
func inSiblingClauses(syntax ast.Node, a, b token.Pos) bool {
	if syntax == nil {
		return false
	}
	var innermost ast.Node
	ast.Inspect(syntax, func(n ast.Node) bool {
		holds := n != nil && n.Pos() <= min(a, b) && max(a, b) < n.End()
		if holds {
			innermost = n
		}
		return holds
	})
	block, ok := innermost.(*ast.BlockStmt)
	if !ok || len(block.List) == 0 {
		return false
	}
	_, ok = block.List[0].(*ast.CaseClause)
	return ok
}

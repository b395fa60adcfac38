package accept

import (
	"crypto/sha256"
	"fmt"
	"go/ast"
	"go/token"
	"slices"
	"strings"
)

// A Branch is a hash of what decides that a block runs. Most exits are the same line, and it is the branch that
// tells them apart:
//
//	if err := r.Get(ctx, key, &secret); err != nil {
//		return ctrl.Result{}, err
//	}
//
// A variable of the function counts as what was last assigned to it, so its name does not matter, and neither does
// whether the call is in the if statement or before it. Baselines hold these hashes: a change to how they are made
// needs a new version of the file.
type Branch string

// Unconditional is the branch of code that is under no test.
const Unconditional Branch = "none"

// maxHops is how far variables are followed: from err to the call, and from its arguments to their values.
const maxHops = 2

// A Function is the syntax of a function, which is indexed when it is first needed.
type Function struct {
	Name string // "Type.Method" or "Func"

	decl   *ast.FuncDecl
	values map[string][]value // by the name of the variable, in the order of the source
	blocks []block            // outer ones first
}

// A value is what a variable is given, or its type if it is given none. It holds from one position up to another.
type value struct {
	expr     ast.Expr
	from, to token.Pos
	// last is set for the last variable of an assignment, which gets the error if there is one.
	last bool
}

type block struct {
	ast.Node
	tests   []ast.Expr
	branch  Branch
	objects string
}

// Has reports whether the function has a branch.
func (f *Function) Has(b Branch) bool {
	f.index()
	return slices.ContainsFunc(f.blocks, func(in block) bool { return in.branch == b })
}

// around returns the innermost branch that holds pos, the objects that it is about, and the other branches.
func (f *Function) around(pos token.Pos) (inner Branch, objects string, outer []Branch) {
	f.index()
	inner = Unconditional
	for _, b := range f.blocks {
		if b.Pos() <= pos && pos < b.End() {
			inner, objects, outer = b.branch, b.objects, append(outer, inner)
		}
	}
	return inner, objects, outer
}

func (f *Function) index() {
	if f.values != nil {
		return
	}
	f.values = map[string][]value{}
	ast.PreorderStack(f.decl, nil, func(n ast.Node, stack []ast.Node) bool {
		f.addValues(n, stack)
		return true
	})
	ast.PreorderStack(f.decl, nil, func(n ast.Node, stack []ast.Node) bool {
		switch n := n.(type) {
		case *ast.IfStmt:
			f.addBlock(n.Body, "if", n.Cond)
			if other, ok := n.Else.(*ast.BlockStmt); ok {
				f.addBlock(other, "else", n.Cond)
			}
		case *ast.CaseClause:
			tests := slices.Clone(n.List)
			if s, ok := stack[len(stack)-2].(*ast.SwitchStmt); ok && s.Tag != nil {
				tests = append(tests, s.Tag)
			}
			f.addBlock(n, "if", tests...)
		}
		return true
	})
}

// addValues records what a node gives to variables. It goes by the order of the source, not by the flow of control.
func (f *Function) addValues(n ast.Node, stack []ast.Node) {
	add := func(variable, expr ast.Expr, from token.Pos, within ast.Node) {
		name, ok := variable.(*ast.Ident)
		if !ok || expr == nil {
			return
		}
		to := within.End()
		assign, assigned := n.(*ast.AssignStmt)
		if assigned && assign.Tok != token.DEFINE {
			to = max(to, f.lookUp(name).to)
		}
		f.values[name.Name] = append(f.values[name.Name], value{expr, from, to, assigned && variable == assign.Lhs[len(assign.Lhs)-1]})
	}
	switch n := n.(type) {
	case *ast.AssignStmt:
		for i, variable := range n.Lhs {
			add(variable, n.Rhs[min(i, len(n.Rhs)-1)], n.End(), scope(stack))
		}
	case *ast.ValueSpec:
		for i, variable := range n.Names {
			if add(variable, n.Type, n.End(), scope(stack)); len(n.Values) > 0 {
				add(variable, n.Values[min(i, len(n.Values)-1)], n.End(), scope(stack))
			}
		}
	case *ast.RangeStmt:
		add(n.Key, n.X, n.X.End(), n)
		add(n.Value, n.X, n.X.End(), n)
	case *ast.Field:
		for _, variable := range n.Names {
			if f.decl.Recv != nil && slices.Contains(f.decl.Recv.List, n) {
				add(variable, &ast.BadExpr{}, n.End(), f.decl) // renaming its type changes no branch
			} else if _, ok := stack[len(stack)-2].(*ast.FuncType); ok {
				add(variable, n.Type, n.End(), stack[len(stack)-3])
			}
		}
	}
}

// scope returns the innermost node that ends the life of a variable declared in it.
func scope(stack []ast.Node) ast.Node {
	for _, n := range slices.Backward(stack) {
		switch n.(type) {
		case *ast.BlockStmt, *ast.IfStmt, *ast.SwitchStmt, *ast.TypeSwitchStmt, *ast.ForStmt, *ast.CaseClause, *ast.CommClause:
			return n
		}
	}
	return stack[0]
}

// valueOf returns nil for a name that is no variable of the function.
func (f *Function) valueOf(variable *ast.Ident) ast.Expr { return f.lookUp(variable).expr }

func (f *Function) lookUp(variable *ast.Ident) value {
	for _, v := range slices.Backward(f.values[variable.Name]) {
		if v.from <= variable.Pos() && variable.Pos() < v.to {
			return v
		}
	}
	return value{}
}

func (f *Function) addBlock(body ast.Node, edge string, tests ...ast.Expr) {
	d := &description{function: f, words: []string{edge}}
	for _, test := range tests {
		d.add(test, 0)
	}
	sum := sha256.Sum256([]byte(strings.Join(d.words, " ")))
	slices.Sort(d.objects)
	f.blocks = append(f.blocks, block{body, tests, Branch(fmt.Sprintf("%x", sum[:4])), strings.Join(slices.Compact(d.objects), " ")})
}

// A description is a test in words, without its layout and the names of its variables.
type description struct {
	function       *Function
	words, objects []string
}

func (d *description) add(expr ast.Expr, hops int) {
	ast.Inspect(expr, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.FuncLit:
			return false
		case *ast.SelectorExpr:
			// What is selected from is left out unless it is a variable, so the name of an import does not matter.
			if x, ok := n.X.(*ast.Ident); !ok || d.function.valueOf(x) != nil {
				d.add(n.X, hops)
			}
			d.words = append(d.words, n.Sel.Name)
			return false
		case *ast.KeyValueExpr:
			d.add(n.Value, hops)
			return false
		case *ast.Ident:
			if v := d.function.valueOf(n); v == nil {
				d.words = append(d.words, n.Name)
			} else if hops < maxHops {
				d.add(v, hops+1)
			}
		case *ast.CallExpr:
			for _, arg := range n.Args {
				if name := d.objectType(arg, false, 0); name != "" && hops < maxHops {
					d.objects = append(d.objects, name)
				}
			}
		case *ast.BasicLit:
			d.words = append(d.words, n.Value)
		case *ast.BinaryExpr:
			d.words = append(d.words, n.Op.String())
		case *ast.UnaryExpr:
			if n.Op != token.AND {
				d.words = append(d.words, n.Op.String())
			}
		}
		return true
	})
}

// objectType returns T for an argument that is visibly a *pkg.T, as API objects are, or else "".
func (d *description) objectType(arg ast.Expr, pointer bool, hops int) string {
	switch e := arg.(type) {
	case *ast.UnaryExpr:
		return d.objectType(e.X, e.Op == token.AND, hops)
	case *ast.StarExpr:
		return d.objectType(e.X, true, hops)
	case *ast.CompositeLit:
		return d.objectType(e.Type, pointer, hops)
	case *ast.CallExpr:
		if fun, ok := e.Fun.(*ast.Ident); ok && fun.Name == "new" && len(e.Args) == 1 {
			return d.objectType(e.Args[0], true, hops)
		}
	case *ast.Ident:
		if hops < maxHops {
			return d.objectType(d.function.valueOf(e), pointer, hops+1)
		}
	case *ast.SelectorExpr:
		if pkg, ok := e.X.(*ast.Ident); ok && pointer && d.function.valueOf(pkg) == nil {
			return e.Sel.Name
		}
	}
	return ""
}

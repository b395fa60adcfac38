package lower

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"testing"

	"golang.org/x/tools/go/ssa"
	"golang.org/x/tools/go/ssa/ssautil"
)

func TestBodies(t *testing.T) {
	const source = `package p
func inside()
func after()
func ifElse(n int)      { if n > 0 { inside(); return } else { inside() } }
func ifAlone(n int)     { if n > 0 { inside(); return }; after() }
func withDefault(n int) { switch { case n > 0: inside(); return; default: inside() } }
func defaultFirst(n int) { switch n { default: inside(); case 1: inside(); return } }
func noDefault(n int)   { switch { case n > 0: inside(); return }; after() }
func twoInARow(n int)   { switch { case n > 0: return }; after(); switch { case n < 0: inside() } }
func byType(v any)      { switch v.(type) { case int: inside(); return; default: inside() } }
func nested(n int)      { switch { case n > 0: inside(); switch { case n > 1: return }; after(); default: inside() } }
`
	fset := token.NewFileSet()
	file, err := parser.ParseFile(fset, "p.go", source, 0)
	if err != nil {
		t.Fatal(err)
	}
	pkg, _, err := ssautil.BuildPackage(&types.Config{}, fset, types.NewPackage("p", "p"), []*ast.File{file}, 0)
	if err != nil {
		t.Fatal(err)
	}
	calls := 0
	for _, decl := range file.Decls {
		fn := pkg.Func(decl.(*ast.FuncDecl).Name.Name)
		for instr := range Instructions(fn) {
			if call, ok := instr.(*ssa.Call); ok {
				calls++
				if callee := call.Call.StaticCallee().Name(); isBody(call.Block()) != (callee == "inside") {
					t.Errorf("%s: the block that calls %s has isBody = %t", fn.Name(), callee, isBody(call.Block()))
				}
			}
		}
	}
	if calls != 17 {
		t.Errorf("saw %d calls, want 17", calls)
	}
}

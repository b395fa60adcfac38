package lower_test

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/reconcilelint/reconcilelint/internal/engine/entry"
	"github.com/reconcilelint/reconcilelint/internal/engine/index"
	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
	"github.com/reconcilelint/reconcilelint/internal/engine/lower"
)

// stubs has the source of the packages that a test may import.
var stubs = map[string]string{
	"fmt": `package fmt
type Stringer interface{ String() string }
func Sprint(...any) string
func Println(...any)`,
	"io": `package io
type Closer interface{ Close() error }`,
	"context": `package context
type Context interface{ Err() error }`,
	"time": `package time
func ParseDuration(string) (int64, error)`,
	"sigs.k8s.io/controller-runtime/pkg/reconcile": `package reconcile
type Request struct{ Name string }
type Result struct{}
type Func func(Request) (Result, error)`,
}

type stubImporter struct{ fset *token.FileSet }

func (i stubImporter) Import(path string) (*types.Package, error) {
	file, err := parser.ParseFile(i.fset, path, stubs[path], 0)
	if err != nil {
		return nil, err
	}
	return new(types.Config).Check(path, i.fset, []*ast.File{file}, nil)
}

// lowerFiles lowers the package p, given the text of its files after the package clause.
func lowerFiles(t *testing.T, files map[string]string) *ir.Package {
	t.Helper()
	src := lower.Source{Fset: token.NewFileSet(), Own: true, Imports: ir.NewProgram(nil), Info: &types.Info{
		Types: map[ast.Expr]types.TypeAndValue{}, Defs: map[*ast.Ident]types.Object{}, Uses: map[*ast.Ident]types.Object{},
		Implicits: map[ast.Node]types.Object{}, Instances: map[*ast.Ident]types.Instance{}, Scopes: map[ast.Node]*types.Scope{},
		Selections: map[*ast.SelectorExpr]*types.Selection{}, FileVersions: map[*ast.File]string{},
	}}
	for _, name := range slices.Sorted(maps.Keys(files)) {
		file, err := parser.ParseFile(src.Fset, name, "package p\n"+files[name], parser.ParseComments)
		if err != nil {
			t.Fatal(err)
		}
		src.Files = append(src.Files, file)
	}
	var err error
	if src.Types, err = (&types.Config{Importer: stubImporter{src.Fset}}).Check("p", src.Fset, src.Files, src.Info); err != nil {
		t.Fatal(err)
	}
	return lower.Package(src, index.Add, entry.Find)
}

// lowerReconcile lowers a body as that of a reconciler, which is never dropped for being inert.
// The parameter x is register 2.
func lowerReconcile(t *testing.T, typeOfX, body string) *ir.Func {
	t.Helper()
	pkg := lowerFiles(t, map[string]string{"p.go": `
import ("context"; "fmt"; "io"; "sigs.k8s.io/controller-runtime/pkg/reconcile")
var (_ context.Context; _ fmt.Stringer; _ io.Closer)
type Own interface{ Name() string }
type Embeds interface{ fmt.Stringer; Own }
type R struct{}
func next() bool
func (*R) Reconcile(x ` + typeOfX + `) (_ reconcile.Result, _ error) {` + body + `; return }`})
	i := slices.IndexFunc(pkg.Funcs, func(f *ir.Func) bool { return f.Name == "p.R.Reconcile" })
	if i < 0 || pkg.Funcs[i].Blocks == nil {
		t.Fatalf("no body was kept for:\n%s", body)
	}
	return pkg.Funcs[i]
}

func calls(f *ir.Func) []ir.Instr {
	var all []ir.Instr
	for _, b := range f.Blocks {
		for _, in := range b.Instrs {
			if in.Call != nil {
				all = append(all, in)
			}
		}
	}
	return all
}

// The receiver decides which body runs, even where the interface is from a package whose functions
// lose their arguments.
func TestACallThroughAnInterfaceKeepsItsReceiver(t *testing.T) {
	for _, test := range []struct{ typ, body string }{
		{"Own", `if x.Name() == "" { return }`},
		{"Own", `defer x.Name()`},
		{"Own", `go x.Name()`},
		{"Own", `name := x.Name; if name() == "" { return }`},
		{"fmt.Stringer", `if x.String() == "" { return }`},
		{"Embeds", `if x.String() == "" { return }`},
		{"interface{ String() string }", `if x.String() == "" { return }`},
		{"io.Closer", `if x.Close() != nil { return }`},
		{"context.Context", `if x.Err() != nil { return }`},
	} {
		all := calls(lowerReconcile(t, test.typ, test.body))
		if len(all) == 0 || all[0].Call.Method == "" || !all[0].Call.Receiver || len(all[0].Args) == 0 || all[0].Args[0] != 2 {
			t.Errorf("%s, on a %s: the calls are %+v", test.body, test.typ, all)
		}
	}
}

// A model that reads no argument stands for every body, so here even a receiver goes.
func TestWhatIsOnlyPrintedIsSlicedAway(t *testing.T) {
	for _, test := range []struct {
		typ, body string
		want      ir.Effect
	}{
		{"int", `fmt.Println(fmt.Sprint(x*2), x+1)`, ir.Log},
		{"interface{ Info(int); Debug(int) }", `x.Info(1)`, ir.Log},
		{"error", `if x.Error() == "" { return }`, ir.Message},
	} {
		all := calls(lowerReconcile(t, test.typ, test.body))
		if len(all) != 1 || all[0].Call.Model.Effect != test.want || all[0].Args != nil {
			t.Errorf("%s: the calls are %+v", test.body, all)
		}
	}
}

func TestReconcilersAreFoundByType(t *testing.T) {
	pkg := lowerFiles(t, map[string]string{"p.go": `
import "sigs.k8s.io/controller-runtime/pkg/reconcile"
type (Plain struct{}; Singleton struct{}; Namesake struct{})
func (*Plain) Reconcile(reconcile.Request) (_ reconcile.Result, _ error) { return }
func (*Plain) step(reconcile.Request) (_ reconcile.Result, _ error)      { return }
func (Singleton) Reconcile() (_ reconcile.Result, _ error)               { return }
func (Namesake) Reconcile(string) (_ int, _ error)                       { return }
func adapted(reconcile.Request) (_ reconcile.Result, _ error)            { return }
var Registered = reconcile.Func(adapted)`})
	want := []ir.Entry{
		{Func: "p.Plain.Reconcile", Kind: ir.RequestEntry, Param: 1, Receiver: ir.Type{Name: "p.Plain", Pointer: true}},
		{Func: "p.Singleton.Reconcile", Kind: ir.SingletonEntry, Param: -1, Receiver: ir.Type{Name: "p.Singleton"}},
		{Func: "p.adapted", Kind: ir.RequestEntry, Registered: true},
	}
	if !slices.Equal(pkg.Entries, want) {
		t.Errorf("got  %+v\nwant %+v", pkg.Entries, want)
	}
}

func TestTestFilesBindNoFields(t *testing.T) {
	pkg := lowerFiles(t, map[string]string{
		"p.go": `
type R struct{ Cloud any }
type Real struct{}
func New(cloud any) *R { return &R{Cloud: cloud} }
func Main()            { New(&Real{}) }`,
		"p_test.go": `
type Fake struct{}
func setUp() { New(Fake{}).Cloud = Fake{} }`,
	})
	want := []ir.Binding{{Field: "p.R.Cloud", Target: ir.Target{Type: ir.Type{Name: "p.Real", Pointer: true}}}}
	if !slices.Equal(pkg.Bindings, want) {
		t.Errorf("got %+v, want %+v", pkg.Bindings, want)
	}
}

func TestDroppedBodyKeepsThatItFailsOnConstants(t *testing.T) {
	pkg := lowerFiles(t, map[string]string{"p.go": `
import "time"
func fixed(n int, s string) error   { for range n { n-- }; _, err := time.ParseDuration("90s"); return err }
func varying(n int, s string) error { for range n { n-- }; _, err := time.ParseDuration(s); return err }`})
	var got []string
	for _, f := range pkg.Funcs {
		if f.Blocks == nil {
			got = append(got, fmt.Sprint(f.Short, " ", f.FailsOnFixed))
		}
	}
	if want := []string{"fixed true", "varying false"}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func randomStatements(r *rand.Rand, depth int, inLoop bool) string {
	var b strings.Builder
	for range r.IntN(3) + 1 {
		switch n := r.IntN(8); {
		case depth > 0 && n < 2:
			fmt.Fprintf(&b, "if next() {\n%s} else {\n%s}\n", randomStatements(r, depth-1, inLoop), randomStatements(r, depth-1, inLoop))
		case depth > 0 && n < 4:
			fmt.Fprintf(&b, "for next() {\n%s}\n", randomStatements(r, depth-1, true))
		case inLoop && n < 6:
			fmt.Fprintf(&b, "if next() { %s }\n", []string{"break", "continue"}[n%2])
		case n == 6:
			b.WriteString("if next() { return }\n")
		default:
			b.WriteString("x++; if x > 9 { next() }\n")
		}
	}
	return b.String()
}

// [ir.Flow] and the interpreter rely on this order, and check none of it.
func TestBlocksAreOrdered(t *testing.T) {
	for seed := range uint64(100) {
		body := randomStatements(rand.New(rand.NewPCG(seed, 0)), 3, false)
		f := lowerReconcile(t, "int", body)
		for i, block := range f.Blocks {
			b, head := int32(i), false
			for _, pred := range block.Preds {
				head = head || pred >= b
				if !slices.Contains(f.Blocks[pred].Succs, b) || pred >= b && !f.Flow().Dominates(b, pred) {
					t.Fatalf("seed %d: the edge from %d to %d is one-sided, or goes back but closes no loop:\n%s", seed, pred, b, body)
				}
			}
			if b > 0 && block.Idom >= b || block.LoopHead != head {
				t.Fatalf("seed %d: block %d has Idom %d and LoopHead %t:\n%s", seed, b, block.Idom, block.LoopHead, body)
			}
			// An inner loop that ends the body of an outer one leaves by a back edge.
			if block.LoopTest && slices.Min(block.Succs) > b && slices.Max(block.Preds) > slices.Max(block.Succs) {
				t.Fatalf("seed %d: the loop at block %d ends after what follows it:\n%s", seed, b, body)
			}
		}
	}
}

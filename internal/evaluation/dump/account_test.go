package main

import (
	"cmp"
	"go/ast"
	"go/token"
	"go/types"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/types/typeutil"

	"github.com/reconcilelint/reconcilelint/internal/command/driver"
	"github.com/reconcilelint/reconcilelint/internal/command/load"
	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
	"github.com/reconcilelint/reconcilelint/internal/report"
	"github.com/reconcilelint/reconcilelint/internal/report/suite"
	"github.com/reconcilelint/reconcilelint/internal/settings"
)

// TestEverythingIsAccountedFor takes the returns, status writes and controllers of every fixture from its
// syntax, which the engine does not read, and looks each up in the record.
func TestEverythingIsAccountedFor(t *testing.T) {
	if testing.Short() {
		t.Skip("needs the Kubernetes modules")
	}
	var returns, writes, controllers atomic.Int64
	// A provider is listed in the package that declares its connector, which need not be the one that registers it.
	var providers, connectors sync.Map
	check := func(pass *analysis.Pass, pkg *trace.Package) {
		for _, file := range pass.Files {
			for n := range ast.Preorder(file) {
				if call, ok := n.(*ast.CallExpr); ok && isMethod(pass, call, "/pkg/builder", "Complete") {
					controllers.Add(1)
					if other := connectorElsewhere(pass, file, call); other != nil {
						connectors.Store(pass.Fset.Position(call.Pos()), other.Path())
					} else if !accountsForController(pass, pkg, call) {
						t.Errorf("%s: the controller is neither explored nor a gap", pass.Fset.Position(call.Pos()))
					}
				}
			}
		}
		for _, r := range pkg.Reconcilers {
			if r.Framework == trace.Crossplane {
				providers.Store(pass.Pkg.Path(), true)
			}
			body := bodyAt(pass, r.At.Pos)
			if body == nil || r.Shape == nil {
				continue
			}
			returned, written := accounted(r)
			deferred := map[*ast.CallExpr]ast.Node{} // such a call has the place of its keyword
			ast.Inspect(body, func(n ast.Node) bool {
				switch n := n.(type) {
				case *ast.DeferStmt:
					deferred[n.Call] = n
				case *ast.ReturnStmt:
					if returns.Add(1); !covers(returned, n) && !hasGap(r, trace.GapLimit) {
						t.Errorf("%s: the return is not explored, ruled out or a gap", pass.Fset.Position(n.Pos()))
					}
				case *ast.CallExpr:
					if isStatusWrite(pass, n) {
						if writes.Add(1); !covers(written, cmp.Or[ast.Node](deferred[n], n)) && len(r.Gaps) == 0 {
							t.Errorf("%s: the status write is not explored, ruled out or a gap", pass.Fset.Position(n.Pos()))
						}
					}
				case *ast.RangeStmt: // the body of a range-over-func loop is a function of its own
					_, iterator := pass.TypesInfo.TypeOf(n.X).Underlying().(*types.Signature)
					return !iterator
				}
				_, literal := n.(*ast.FuncLit)
				return !literal
			})
			for _, e := range r.Exits {
				unknown := e.Unknown || e.Stored.Generation == trace.GenerationUnknown || e.Stored.Ready == trace.ReadyUnknown && r.Ready != ""
				if unknown && e.Exempt == trace.NotExempt && r.WritesStatus && len(r.Gaps) == 0 {
					t.Errorf("%s: the exit is not known, and there is no gap", e.At.Position)
				}
			}
		}
	}
	tapped := func(source settings.Source, options *report.Options) *suite.Suite {
		s := suite.New(source, options)
		run := s.Engine.Run
		s.Engine.Run = func(pass *analysis.Pass) (any, error) {
			result, err := run(pass)
			if pkg, ok := result.(*trace.Package); ok {
				check(pass, pkg)
			}
			return result, err
		}
		return s
	}
	dir, err := filepath.Abs(casesDir)
	if err != nil {
		t.Fatal(err)
	}
	run, err := driver.Run(t.Context(), driver.Options{Load: load.Config{Dir: dir}, Patterns: []string{"./..."}, Settings: settings.Nearest, NewSuite: tapped})
	if err != nil || run.Failed() {
		t.Fatalf("%v %+v", err, run)
	}
	for at, path := range connectors.Range {
		if _, listed := providers.Load(path); !listed {
			t.Errorf("%s: the controller's connector is in %s, which lists no provider", at, path)
		}
	}
	if returns.Load() == 0 || writes.Load() == 0 || controllers.Load() == 0 {
		t.Errorf("only %d returns, %d writes and %d controllers were checked", returns.Load(), writes.Load(), controllers.Load())
	}
	t.Logf("%d returns, %d status writes, %d controllers", returns.Load(), writes.Load(), controllers.Load())
}

func bodyAt(pass *analysis.Pass, name token.Pos) *ast.BlockStmt {
	for _, file := range pass.Files {
		for _, decl := range file.Decls {
			if fn, ok := decl.(*ast.FuncDecl); ok && fn.Name.Pos() == name {
				return fn.Body
			}
		}
	}
	return nil
}

// accounted returns the places of the returns and of the writes that were explored or ruled out.
func accounted(r *trace.Reconciler) (returns, writes []trace.Place) {
	for _, e := range r.Exits {
		returns = append(returns, e.Return)
	}
	if r.Framework == trace.Crossplane {
		// The exits are the managed reconciler's. The provider's method is a call on the way to them.
		for _, ctx := range r.Contexts {
			for b, block := range ctx.Blocks {
				if block.Returned {
					last := len(ctx.Func.Blocks[b].Instrs) - 1
					returns = append(returns, trace.Site{Context: ctx, Block: int32(b), Index: int32(last)}.Place())
				}
			}
		}
	}
	for _, e := range r.Events {
		switch e.What.(type) {
		case trace.WriteStatus, trace.Write, trace.Fail:
			writes = append(writes, e.At.Place())
		}
	}
	for _, ruled := range r.RuledOut {
		if ruled.Write {
			writes = append(writes, ruled.At)
		} else {
			returns = append(returns, ruled.At)
		}
	}
	return returns, writes
}

func covers(places []trace.Place, n ast.Node) bool {
	for _, at := range places {
		if n.Pos() <= at.Pos && at.Pos < n.End() {
			return true
		}
	}
	return false
}

func hasGap(r *trace.Reconciler, kind trace.GapKind) bool {
	for _, gap := range r.Gaps {
		if gap.Kind == kind {
			return true
		}
	}
	return false
}

func isMethod(pass *analysis.Pass, call *ast.CallExpr, pkgSuffix, name string) bool {
	fn, ok := typeutil.Callee(pass.TypesInfo, call).(*types.Func)
	return ok && fn.Name() == name && fn.Pkg() != nil && strings.HasSuffix(fn.Pkg().Path(), pkgSuffix)
}

// isStatusWrite matches r.Status().Update(...) and its like.
func isStatusWrite(pass *analysis.Pass, call *ast.CallExpr) bool {
	method, ok := call.Fun.(*ast.SelectorExpr)
	if !ok || len(call.Args) == 0 {
		return false
	}
	writer, ok := method.X.(*ast.CallExpr)
	dryRun := strings.Contains(types.ExprString(call.Args[len(call.Args)-1]), "DryRun")
	return ok && !dryRun && isMethod(pass, writer, "/pkg/client", "Status")
}

// connectorElsewhere returns the other package whose connector a file gives to Crossplane's managed reconciler,
// if that is what a call of Complete registers.
func connectorElsewhere(pass *analysis.Pass, file *ast.File, complete *ast.CallExpr) *types.Package {
	const managed = "/pkg/reconciler/managed"
	if !strings.HasSuffix(pass.TypesInfo.TypeOf(complete.Args[0]).String(), managed+".Reconciler") {
		return nil
	}
	for n := range ast.Preorder(file) {
		if call, ok := n.(*ast.CallExpr); ok && isMethod(pass, call, managed, "WithTypedExternalConnector") {
			if connector, ok := pass.TypesInfo.TypeOf(call.Args[0]).(*types.Named); ok && connector.Obj().Pkg() != pass.Pkg {
				return connector.Obj().Pkg()
			}
		}
	}
	return nil
}

func accountsForController(pass *analysis.Pass, pkg *trace.Package, call *ast.CallExpr) bool {
	method, _, _ := types.LookupFieldOrMethod(pass.TypesInfo.TypeOf(call.Args[0]), true, pass.Pkg, "Reconcile")
	if types.IsInterface(pass.TypesInfo.TypeOf(call.Args[0])) {
		if _, named := call.Args[0].(*ast.Ident); named {
			return true // it is handed in, and is explored where it is declared
		}
	}
	if method == nil || method.Pkg() != pass.Pkg {
		return len(pkg.Reconcilers) > 0 || method != nil && strings.HasPrefix(method.Pkg().Path(), casesModule)
	}
	for _, r := range pkg.Reconcilers {
		if r.At.Pos == method.Pos() {
			return true
		}
	}
	return false
}

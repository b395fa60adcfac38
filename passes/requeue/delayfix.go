package requeue

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/analysis"
	"honnef.co/go/tools/analysis/edit"

	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
	"github.com/reconcilelint/reconcilelint/internal/report/fix"
)

// A delayFixer takes ignored delays away. A file may have a hundred, so it does not have each fix type-checked.
// It only removes code, and sees to it that no variable or import is left unused, even by all its fixes together.
type delayFixer struct {
	*fix.Fixer
	// fates holds the returns that reconcilers come to, and entered the functions that they enter.
	fates   map[returnKey]returnFate
	entered map[*ir.Func]bool
	// kept holds, for each file, what it uses other than in a first result beside an error.
	kept map[*ast.File]map[types.Object]bool
}

type returnKey struct {
	fn  *ir.Func
	pos ir.Pos
}

type returnFate struct {
	// isOutermost is set for a reconciler's own return.
	isOutermost bool
	// matters is set if some pass goes on from it to no error, or to code that goes by its Result.
	matters bool
}

// dropDelay empties the Result of a return. That changes nothing but controller-runtime's warning, provided that
// the return always has an error, and that this gets to controller-runtime.
func (d *delayFixer) dropDelay(at trace.Site) []analysis.SuggestedFix {
	pos := at.Place().Pos
	src := d.SourceAt(pos)
	if src == nil || !at.Context.IsOwn() || !d.alwaysFails(at) {
		return nil
	}
	ret := fix.Innermost[*ast.ReturnStmt](src.PathTo(pos))
	if ret == nil || len(ret.Results) != 2 || !isResult(d.TypeOf(ret.Results[0])) {
		return nil
	}
	path, result := src.PathOf(ret), ast.Unparen(ret.Results[0])
	if !isFailure(d.Fixer, path, ret.Results[1]) || !d.OnlyReads(result) || len(src.CommentsIn(result)) > 0 || !d.isRemovable(src.Syntax, result) {
		return nil
	}
	signature, _ := path.Function()
	typ := signature.Results.List[0].Type
	if lit, ok := result.(*ast.CompositeLit); ok && len(lit.Elts) == 0 {
		return nil
	} else if ok {
		typ = lit.Type
	}
	name, _ := typ.(*ast.Ident)
	if sel, ok := typ.(*ast.SelectorExpr); ok {
		name, _ = sel.X.(*ast.Ident)
	}
	if name == nil || d.Lookup(name.Name, pos) != d.Info.Uses[name] {
		return nil
	}
	return []analysis.SuggestedFix{edit.Fix("Return an empty Result beside the error", edit.ReplaceWithString(result, src.Of(typ)+"{}"))}
}

// isFailure reports whether an expression is certainly an error, where a path leads to it.
func isFailure(fixer *fix.Fixer, path fix.Path, e ast.Expr) bool {
	if call, ok := ast.Unparen(e).(*ast.CallExpr); ok {
		// Some libraries' Wrap returns nil for nil.
		failed, name := fixer.FailedAt(path), fixer.Callee(call).Package
		return fixer.Does(call, ir.NewError, ir.JoinErrors) &&
			(failed != nil && fixer.Mentions(call, failed) || fixer.Does(call, ir.NewError) && (name == "fmt" || name == "errors"))
	}
	v := fixer.Variable(e)
	return v != nil && v == fixer.FailedAt(path)
}

// alwaysFails reports whether, in every reconciler, a return leads to one with an error. Otherwise some caller
// may go by the delay.
func (d *delayFixer) alwaysFails(ret trace.Site) bool {
	if d.fates == nil {
		d.findFates()
	}
	fn := ret.Context.Func
	if fate := d.fates[returnKey{fn, ret.Instruction().Pos}]; fate.matters || fate.isOutermost {
		return !fate.matters
	}
	// Callers that no reconciler enters, or that are in other packages, have not been seen.
	return !token.IsExported(ir.TypeName(fn.Name).Short()) && !slices.ContainsFunc(fn.Package().Funcs, func(caller *ir.Func) bool {
		return !d.entered[caller] && !caller.InTest() && slices.Contains(slices.Collect(caller.References), fn.Name)
	})
}

func (d *delayFixer) findFates() {
	d.fates, d.entered = map[returnKey]returnFate{}, map[*ir.Func]bool{}
	for _, r := range d.Engine.Reconcilers {
		succeeds := r.Before(func(e *trace.Event) bool {
			end, ok := e.What.(trace.End)
			return ok && end.Err == nil
		}, func(*trace.Event) bool { return false })
		consulted := consultedResults(r)
		for e, ret := range trace.All[trace.Return](&r.Trace) {
			if len(ret.Results) == 2 {
				key := returnKey{e.At.Context.Func, e.At.Instruction().Pos}
				fate := d.fates[key]
				d.fates[key] = returnFate{fate.isOutermost || e.At.Context.Depth == 0, fate.matters || succeeds.Has(e) || consulted[e.At.Context]}
			}
		}
		for _, ctx := range r.Contexts {
			d.entered[ctx.Func] = true
		}
	}
}

// consultedResults returns the calls whose Result a deferred call may use, or a caller may read beside an error.
func consultedResults(r *trace.Reconciler) map[*trace.Context]bool {
	consulted := map[*trace.Context]bool{}
	for _, ctx := range r.Contexts {
		if !ctx.Deferred || !slices.ContainsFunc(ctx.Func.Blocks, func(b ir.Block) bool { return slices.ContainsFunc(b.Instrs, usesResult) }) {
			continue
		}
		for call := range ctx.Caller.Stack {
			consulted[call.Context] = consulted[call.Context] || call.IsDefer()
		}
	}
	for _, ctx := range r.Contexts { // callers come first
		if call := ctx.Caller; call.IsValid() && ctx.Func.Fallible {
			consulted[ctx] = consulted[ctx] || consulted[call.Context] || readsResultFirst(call)
		}
	}
	return consulted
}

// readsResultFirst reports whether a function looks at a Result after a call, before it has tested an error:
//
//	result, err := r.publish(ctx, w)
//	if result.RequeueAfter > 0 || err != nil {
func readsResultFirst(call trace.Site) bool {
	ctx := call.Context
	for b, from := call.Block, call.Index; ; from = 0 {
		block, branch := ctx.Func.Blocks[b], ctx.Blocks[b].Branch
		switch {
		case slices.ContainsFunc(block.Instrs[from:], usesResult) && len(block.Succs) > 0:
			return true
		case branch != nil && branch.TestsError || len(block.Succs) == 0 || slices.Max(block.Succs) <= b:
			return false
		}
		b = slices.Max(block.Succs)
	}
}

func usesResult(in ir.Instr) bool {
	return selectsDelay(&in) || in.Call != nil && in.Call.Name == ir.FuncName(resultType)+".IsZero"
}

// isRemovable reports whether a file can do without an expression that gives a Result. One that sets Priority
// cannot, since that is honoured beside an error.
func (d *delayFixer) isRemovable(file *ast.File, result ast.Expr) bool {
	if d.kept == nil {
		d.kept = map[*ast.File]map[types.Object]bool{}
	}
	if d.kept[file] == nil {
		d.kept[file] = d.findKept(file)
	}
	kept := d.kept[file]
	if _, isLiteral := result.(*ast.CompositeLit); !isLiteral {
		priority := d.Field(d.TypeOf(result), "Priority")
		if priority != nil && kept[priority] {
			return false
		}
	}
	return !fix.Has(result, func(id *ast.Ident) bool {
		switch obj := d.Info.Uses[id].(type) {
		case *types.PkgName:
			return !kept[obj]
		case *types.Var:
			return obj.Kind() == types.LocalVar && !kept[obj] || isResultField(obj, "Priority")
		}
		return false
	})
}

func (d *delayFixer) findKept(file *ast.File) map[types.Object]bool {
	kept, skipped := map[types.Object]bool{}, map[ast.Node]bool{}
	ast.Inspect(file, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.ReturnStmt:
			if len(n.Results) == 2 && !d.IsNil(n.Results[1]) {
				skipped[n.Results[0]] = true
			}
		case *ast.AssignStmt:
			for _, to := range n.Lhs {
				_, skipped[to] = to.(*ast.Ident) // to assign a variable is not to use it
			}
		case *ast.Ident:
			if !skipped[n] {
				kept[d.Info.Uses[n]] = true
			}
		}
		return !skipped[n]
	})
	return kept
}

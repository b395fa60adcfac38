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

// A delayFixer mends ignored delays. A file may have a hundred, so a fix that only removes code is not type-checked.
// The fixer sees to it that nothing is left unused, even by all its fixes together.
type delayFixer struct {
	*fix.Fixer
	// fates holds the returns that reconcilers come to, and entered the functions that they enter.
	fates   map[returnKey]returnFate
	entered map[*ir.Func]bool
	// failing holds the package's returns at which a reconciler has an error. No other is reported.
	failing map[token.Pos]trace.Site
	// prioritizes is set if a function that they enter gives a Result a Priority, which is honoured beside an error.
	prioritizes bool
	usages      map[types.Object]usage
	tests       testSuite
	mends       map[token.Pos]mend
}

type returnKey struct {
	fn  *ir.Func
	pos ir.Pos
}

func keyOf(ret trace.Site) returnKey { return returnKey{ret.Context.Func, ret.Instruction().Pos} }

type returnFate struct {
	// isOutermost is set for a reconciler's own return.
	isOutermost bool
	// matters is set if some pass goes on from it to no error, or to code that goes by its Result.
	matters bool
	// isTerminal is set if its error may be one that asks for no retry.
	isTerminal bool
}

// A mend is the fix for a finding, with the unreported returns that it changes too.
type mend struct {
	fixes []analysis.SuggestedFix
	twins []token.Pos
}

const emptyTitle = "Return an empty Result beside the error"

// mend returns the fix for a pair. Many paths may share its place.
func (d *delayFixer) mend(p pair) mend {
	pos := p.at.Place().Pos
	if d.fates == nil {
		d.findFates()
	}
	if _, ok := d.mends[pos]; !ok {
		d.mends[pos] = d.choose(p, pos)
	}
	return d.mends[pos]
}

// choose keeps what the reconciler does today, unless the code shows that the delay was meant and is ready for it.
func (d *delayFixer) choose(p pair, pos token.Pos) mend {
	src := d.SourceAt(pos)
	if src == nil {
		return mend{}
	}
	path := src.PathTo(pos)
	ret := fix.Innermost[*ast.ReturnStmt](path)
	if !p.at.Context.IsOwn() {
		call := path.Call(pos)
		switch {
		case call == nil || d.prioritizes:
			return mend{}
		case ret != nil && len(ret.Results) == 1 && ret.Results[0] == call:
			return mend{fixes: d.splitReturn(src, ret)}
		}
		if ret = d.returnAfter(path, call); ret == nil || !d.failing[ret.Pos()].IsValid() || !d.alwaysFails(d.failing[ret.Pos()]) {
			return mend{}
		}
		return d.dropDelay(src, ret)
	}
	if ret == nil || !d.alwaysFails(p.at) {
		return mend{}
	}
	if !p.incidental && !d.fates[keyOf(p.at)].isTerminal {
		if fixes := d.keepDelay(src, ret); fixes != nil {
			return mend{fixes: fixes}
		}
	}
	return d.dropDelay(src, ret)
}

// dropDelay empties the Result of a return. That changes nothing but controller-runtime's warning, provided that
// the return always has an error, and that this gets to controller-runtime.
func (d *delayFixer) dropDelay(src *fix.Source, ret *ast.ReturnStmt) mend {
	emptied := d.empty(src, ret)
	if emptied == nil || d.pinsDelay(src, ret) {
		return mend{}
	}
	title := emptyTitle
	edits, ok := d.tidyAfter(src, d.ignoredResult(ret))
	if !ok {
		var name string
		if edits, name = d.removeDeclaration(src, d.ignoredResult(ret)); edits == nil {
			return mend{}
		}
		title += ", and remove " + name
	}
	twins, alike := d.emptyTwins(src, ret)
	return mend{[]analysis.SuggestedFix{edit.Fix(title, slices.Concat(edits, emptied, alike)...)}, twins}
}

// emptyTwins empties the returns of a function that are like a reported one, and have no finding because the engine
// never lets their step fail, as with a status write. No later round would come back to them, so they are left if
// a declaration or an import could be left unused.
func (d *delayFixer) emptyTwins(src *fix.Source, ret *ast.ReturnStmt) (twins []token.Pos, edits []analysis.TextEdit) {
	_, body := src.PathOf(ret).Function()
	last := len(ret.Results) - 1
	for twin := range fix.All[*ast.ReturnStmt](body) {
		if d.failing[twin.Pos()].IsValid() || len(twin.Results) != len(ret.Results) ||
			!slices.EqualFunc(twin.Results[:last], ret.Results[:last], func(a, b ast.Expr) bool { return src.Of(a) == src.Of(b) }) {
			continue
		}
		if _, own := src.PathOf(twin).Function(); own != body {
			continue
		}
		if emptied := d.empty(src, twin); emptied != nil && d.leavesAllUsed(d.ignoredResult(twin)) {
			twins, edits = append(twins, twin.Pos()), append(edits, emptied...)
		}
	}
	return twins, edits
}

// empty returns the edit that empties the Result of a return, or nil if the return may have no error or the code shows
// that its delay was meant.
func (d *delayFixer) empty(src *fix.Source, ret *ast.ReturnStmt) []analysis.TextEdit {
	result := d.ignoredResult(ret)
	if result == nil || !d.OnlyReads(result) || len(src.CommentsIn(result)) > 0 || isExplained(src, ret) {
		return nil
	}
	emptied, ok := d.emptied(src, ret, result)
	if !ok || isOnlyDifference(src, ret, emptied) {
		return nil
	}
	return []analysis.TextEdit{emptied}
}

// emptied returns the edit that puts an empty Result for that of a return, if it is not one and its type can be named.
func (d *delayFixer) emptied(src *fix.Source, ret *ast.ReturnStmt, result ast.Expr) (analysis.TextEdit, bool) {
	signature, _ := src.PathOf(ret).Function()
	i := slices.IndexFunc(signature.Results.List, func(field *ast.Field) bool { return isResult(d.TypeOf(field.Type)) })
	if i < 0 {
		return analysis.TextEdit{}, false
	}
	typ := signature.Results.List[i].Type
	if lit, ok := result.(*ast.CompositeLit); ok && len(lit.Elts) == 0 {
		return analysis.TextEdit{}, false
	} else if ok {
		typ = lit.Type
	}
	name, _ := typ.(*ast.Ident)
	if sel, ok := typ.(*ast.SelectorExpr); ok {
		name, _ = sel.X.(*ast.Ident)
	}
	if name == nil || d.Lookup(name.Name, ret.Pos()) != d.Info.Uses[name] {
		return analysis.TextEdit{}, false
	}
	return edit.ReplaceWithString(result, src.Of(typ)+"{}"), true
}

// ignoredResult returns the Result of a return that certainly has an error, or nil.
func (d *delayFixer) ignoredResult(ret *ast.ReturnStmt) ast.Expr {
	if ret == nil {
		return nil
	}
	results := slices.DeleteFunc(slices.Clone(ret.Results), func(e ast.Expr) bool { return !isResult(d.TypeOf(e)) })
	if len(results) != 1 || !d.IsFailure(ret.Results[len(ret.Results)-1]) {
		return nil
	}
	return ast.Unparen(results[0])
}

// alwaysFails reports whether, in every reconciler, a return leads to one with an error. Otherwise some caller
// may go by the delay.
func (d *delayFixer) alwaysFails(ret trace.Site) bool {
	fn := ret.Context.Func
	if fate := d.fates[keyOf(ret)]; fate.matters || fate.isOutermost {
		return !fate.matters
	}
	// Callers that no reconciler enters, or that are in other packages, have not been seen.
	return !token.IsExported(ir.TypeName(fn.Name).Short()) && !slices.ContainsFunc(fn.Package().Funcs, func(caller *ir.Func) bool {
		return !d.entered[caller] && !caller.InTest() && slices.Contains(slices.Collect(caller.References), fn.Name)
	})
}

func (d *delayFixer) findFates() {
	d.fates, d.entered = map[returnKey]returnFate{}, map[*ir.Func]bool{}
	d.failing, d.mends = map[token.Pos]trace.Site{}, map[token.Pos]mend{}
	for _, r := range d.Engine.Reconcilers {
		succeeds := r.Before(func(e *trace.Event) bool {
			end, ok := e.What.(trace.End)
			return ok && end.Err == nil
		}, func(*trace.Event) bool { return false })
		consulted := consultedResults(r)
		for e, ret := range trace.All[trace.Return](&r.Trace) {
			if len(ret.Results) >= 2 {
				err := ret.Results[len(ret.Results)-1].Err()
				if e.At.Context.IsOwn() && err != nil {
					d.failing[e.At.Place().Pos] = e.At
				}
				fate := d.fates[keyOf(e.At)]
				d.fates[keyOf(e.At)] = returnFate{
					isOutermost: fate.isOutermost || e.At.Context.Depth == 0,
					matters:     fate.matters || succeeds.Has(e) || consulted[e.At.Context],
					isTerminal:  fate.isTerminal || err != nil && err.Terminal,
				}
			}
		}
		for _, ctx := range r.Contexts {
			if !d.entered[ctx.Func] {
				d.entered[ctx.Func] = true
				d.prioritizes = d.prioritizes || slices.ContainsFunc(ctx.Func.Blocks, func(b ir.Block) bool { return slices.ContainsFunc(b.Instrs, selectsPriority) })
			}
		}
	}
}

func selectsPriority(in ir.Instr) bool {
	return in.Field != nil && in.Field.Owner == resultType && in.Field.Name == "Priority"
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

package entry

import (
	"cmp"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
	"github.com/reconcilelint/reconcilelint/internal/engine/lower"
	"github.com/reconcilelint/reconcilelint/internal/engine/model"
)

// findHandlers adds an entry for each function that the package registers with a controller of wrangler's:
//
//	widgets.OnChange(ctx, "widgets", h.onChange)
//	widgetcontrollers.RegisterWidgetStatusHandler(ctx, widgets, "Ready", "widgets", h.sync)
func (l *finder) findHandlers() {
	for _, fn := range l.Funcs {
		// The generated code registers functions of its own, which stand for the handler that it is given.
		if l.InTest(fn) || statusHandlerParam(fn.Signature) >= 0 {
			continue
		}
		for instr := range lower.Instructions(fn) {
			call, ok := instr.(*ssa.Call)
			if !ok || lower.CalleeObject(call.Common()) == nil {
				continue
			}
			if entry, handler := l.handlerEntry(call.Common()); handler != nil {
				l.addHandler(entry, handler)
			}
		}
	}
	l.mentionConds()
}

// handlerEntry returns the handler that a call registers, if any, and what the call says of it.
func (l *finder) handlerEntry(c *ssa.CallCommon) (ir.Entry, ssa.Value) {
	sig := c.Signature()
	args := c.Args[max(0, len(c.Args)-sig.Params().Len()):]
	if i := statusHandlerParam(sig); i >= 0 {
		cond := slices.IndexFunc(args, func(v ssa.Value) bool { return model.IsWranglerCondition(v.Type()) })
		return ir.Entry{Kind: ir.StatusEntry, Condition: conditionOf(args[cond])}, args[i]
	}
	kind, registers := map[string]ir.EntryKind{"OnChange": ir.ChangeEntry, "OnRemove": ir.RemoveEntry}[lower.CalleeObject(c).Name()]
	if !registers || len(args) != 3 {
		return ir.Entry{}, nil
	}
	handler, ok := args[2].Type().Underlying().(*types.Signature)
	if !ok || handler.Params().Len() != 2 || handler.Results().Len() != 2 || !isKey(handler.Params().At(0).Type()) ||
		!types.Identical(handler.Params().At(1).Type(), handler.Results().At(0).Type()) {
		return ir.Entry{}, nil
	}
	return ir.Entry{Kind: kind}, args[2]
}

// statusHandlerParam returns the position of the handler among the parameters of a generated
// Register…StatusHandler or Register…GeneratingHandler, or -1 for any other function.
func statusHandlerParam(sig *types.Signature) int {
	params := slices.Collect(sig.Params().Variables())
	has := func(is func(types.Type) bool) bool {
		return slices.ContainsFunc(params, func(p *types.Var) bool { return is(p.Type()) })
	}
	if !has(model.IsWranglerCondition) || !has(model.IsWranglerController) {
		return -1
	}
	return slices.IndexFunc(params, func(p *types.Var) bool {
		handler, ok := p.Type().Underlying().(*types.Signature)
		return ok && handler.Params().Len() == 2 && handler.Results().Len() >= 2 &&
			types.Identical(handler.Params().At(1).Type(), handler.Results().At(handler.Results().Len()-2).Type())
	})
}

func conditionOf(v ssa.Value) ir.Condition {
	switch v := lower.Unconverted(v).(type) {
	case *ssa.Const:
		if c, ok := lower.ConstOf(v); ok {
			return ir.Condition{Text: c.Text}
		}
	case *ssa.UnOp:
		if global, ok := v.X.(*ssa.Global); ok && v.Op == token.MUL && global.Object() != nil {
			return ir.Condition{Variable: lower.Qualified(global.Object())}
		}
	}
	return ir.Condition{Unknown: true}
}

// addHandler adds an entry for each function of this package that a handler may be.
func (l *finder) addHandler(e ir.Entry, handler ssa.Value) {
	for _, target := range l.FunctionTargets(handler) {
		i := slices.IndexFunc(l.Funcs, func(fn *ssa.Function) bool { return l.Lowered[fn].Name == target.Func })
		if i < 0 || len(l.Funcs[i].Params) < 2 || slices.ContainsFunc(l.Out.Entries, func(other ir.Entry) bool { return other.Func == target.Func }) {
			continue
		}
		fn := l.Funcs[i]
		e.Func, e.Registered, e.Param, e.Receiver = target.Func, true, int32(len(fn.Params)-1), ir.Type{}
		if e.Kind == ir.StatusEntry {
			e.Param--
		}
		if recv := fn.Signature.Recv(); recv != nil {
			e.Receiver = l.TypeOf(recv.Type())
		}
		if object := fn.Params[e.Param].Type(); model.IsObject(object) {
			e.Object = l.TypeOf(object).Name
			l.Out.Entries = append(l.Out.Entries, e)
		}
	}
}

// mentionConds adds the constants of type condition.Cond that the package does more with than read.
func (l *finder) mentionConds() {
	for _, fn := range l.Funcs {
		for instr := range lower.Instructions(fn) {
			call, ok := instr.(*ssa.Call)
			if !ok || l.InTest(fn) || lower.CalleeObject(call.Common()) == nil {
				continue
			}
			for _, arg := range call.Call.Args {
				if text, ok := lower.Identifier(arg); ok && model.IsWranglerCondition(arg.Type()) {
					if callee, _ := l.Call(call.Common()); callee.Model.Effect.Traits()&ir.ReadsConditions == 0 {
						l.Out.Mentions = append(l.Out.Mentions, ir.Mention{Text: text})
					}
				}
			}
		}
	}
	slices.SortFunc(l.Out.Mentions, func(a, b ir.Mention) int { return cmp.Or(cmp.Compare(a.Text, b.Text), cmp.Compare(a.Owner, b.Owner)) })
	l.Out.Mentions = slices.Compact(l.Out.Mentions)
}

package entry

import (
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
	"github.com/reconcilelint/reconcilelint/internal/engine/lower"
	"github.com/reconcilelint/reconcilelint/internal/engine/model"
)

// uses is how the package hands its functions and types to others.
type uses struct {
	values   map[ir.FuncName]bool // used as a value
	adapted  map[ir.FuncName]bool // converted to reconcile.Func
	worked   map[ir.FuncName]bool // called by a function that takes items off a queue
	degraded map[ir.FuncName]bool // used as a value beside WithSyncDegradedOnError
	objects  map[ir.TypeName]bool // converted to an ObjectReconciler
	observer map[ir.TypeName]bool // built beside SkipStatusUpdates: true
	boxed    []*ssa.MakeInterface
}

// findEntries lists the functions whose types make them reconcilers, or candidates.
func (l *finder) findEntries() {
	u := l.findUses()
	for _, fn := range l.Funcs {
		if entry, ok := l.entry(fn, u); ok {
			l.Out.Entries = append(l.Out.Entries, entry)
		}
	}
	l.findWorkers()
	l.findProviders()
	l.findHandlers()
}

// findWorkers adds an entry for each worker that handles one item, and leaves that to no sync function.
//
//	key, quit := c.queue.Get()
//	item, exists, err := c.indexer.GetByKey(key)
//	err = c.sync(ctx, item.(*v1.Widget))
func (l *finder) findWorkers() {
	var leadsToEntry func(f *ir.Func, seen map[*ir.Func]bool) bool
	leadsToEntry = func(f *ir.Func, seen map[*ir.Func]bool) bool {
		if f == nil || seen[f] {
			return false
		}
		seen[f] = true
		return slices.ContainsFunc(l.Out.Entries, func(e ir.Entry) bool { return e.Func == f.Name }) ||
			slices.ContainsFunc(slices.Collect(f.References), func(name ir.FuncName) bool { return leadsToEntry(l.ByName[name], seen) })
	}
	for _, fn := range l.Funcs {
		f := l.Lowered[fn]
		if f.Traits&syncs != syncs || l.InTest(fn) || !dequeuesOnce(f) || leadsToEntry(f, map[*ir.Func]bool{}) {
			continue
		}
		e := ir.Entry{Func: f.Name, Kind: ir.KeyEntry, Param: -1, Registered: true}
		if recv := fn.Signature.Recv(); recv != nil {
			e.Receiver = l.TypeOf(recv.Type())
		}
		l.Out.Entries = append(l.Out.Entries, e)
	}
}

// syncs are the traits of a function that fetches an object and writes a status.
const syncs = ir.GetsObject | ir.WritesStatus

// dequeuesOnce reports whether a function takes an item off a queue, ahead of any loop: in one, each turn is a pass.
func dequeuesOnce(f *ir.Func) bool {
	for _, block := range f.Blocks {
		if block.LoopHead {
			return false
		}
		if slices.ContainsFunc(block.Instrs, func(in ir.Instr) bool { return in.Op == ir.OpCall && in.Call.Model.Effect == ir.Dequeue }) {
			return true
		}
	}
	return false
}

func (l *finder) findUses() uses {
	u := uses{
		values: map[ir.FuncName]bool{}, adapted: map[ir.FuncName]bool{}, worked: map[ir.FuncName]bool{},
		degraded: map[ir.FuncName]bool{}, objects: map[ir.TypeName]bool{}, observer: map[ir.TypeName]bool{},
	}
	for _, fn := range slices.DeleteFunc(slices.Clone(l.Funcs), l.InTest) {
		for instr := range lower.Instructions(fn) {
			switch v := instr.(type) {
			case *ssa.MakeClosure:
				u.values[l.FuncName(v.Fn.(*ssa.Function))] = true
			case *ssa.ChangeType:
				for _, target := range l.FunctionTargets(v.X) {
					u.values[target.Func] = true
					u.adapted[target.Func] = u.adapted[target.Func] || model.IsReconcileFunc(v.Type())
				}
			case *ssa.MakeInterface:
				u.boxed = append(u.boxed, v)
				if lower.TypeString(v.Type()) == "ObjectReconciler" {
					u.objects[l.TypeOf(v.X.Type()).Name] = true
				}
			case *ssa.Call:
				if l.takesFromQueue(v.Common()) {
					l.markCallees(fn, u.worked)
				}
				if reportsSyncErrors(v.Common()) {
					l.markSyncs(fn, u.degraded)
				}
			case *ssa.Store:
				if l.skipsStatusUpdates(v) {
					l.markConverted(lower.Outermost(fn), u.observer)
				}
			}
		}
	}
	return u
}

// takesFromQueue matches the first call of a worker, whose other callees may then be reconcilers:
//
//	key, quit := c.queue.Get()
//	err := c.sync(ctx, key)
func (l *finder) takesFromQueue(c *ssa.CallCommon) bool {
	if lower.CalleeObject(c) == nil {
		return false
	}
	callee, _ := l.Call(c)
	return callee.Model.Effect == ir.Dequeue
}

func (l *finder) markCallees(fn *ssa.Function, set map[ir.FuncName]bool) {
	for instr := range lower.Instructions(fn) {
		if call, ok := instr.(*ssa.Call); ok && lower.StaticCallee(call.Common()) != nil {
			set[l.FuncName(lower.StaticCallee(call.Common()))] = true
		}
	}
	for _, anon := range fn.AnonFuncs {
		l.markCallees(anon, set)
	}
}

// skipsStatusUpdates matches the option below. A value that is not constant counts as true.
//
//	widgetreconciler.NewImpl(ctx, r, func(*controller.Impl) controller.Options {
//		return controller.Options{SkipStatusUpdates: true}
//	})
func (l *finder) skipsStatusUpdates(store *ssa.Store) bool {
	addr, ok := store.Addr.(*ssa.FieldAddr)
	if !ok || !model.IsKnativeOptions(addr.X.Type()) || l.Field(addr.X.Type(), addr.Field).Name != "SkipStatusUpdates" {
		return false
	}
	c, constant := store.Val.(*ssa.Const)
	return !constant || c.Value.String() == "true"
}

// markConverted marks the reconcilers that a constructor hands over, or if it shows none, all.
func (l *finder) markConverted(fn *ssa.Function, set map[ir.TypeName]bool) {
	found := false
	for instr := range lower.Instructions(fn) {
		if v, ok := instr.(*ssa.MakeInterface); ok && model.HasMethod(v.Type(), "ReconcileKind") {
			set[l.TypeOf(v.X.Type()).Name], found = true, true
		}
	}
	set[""] = set[""] || !found
}

// reportsSyncErrors matches the last call below.
//
//	factory.New().
//		WithSync(c.sync).
//		WithSyncDegradedOnError(c.operatorClient)
func reportsSyncErrors(c *ssa.CallCommon) bool {
	if callee := lower.StaticCallee(c); callee != nil {
		fn, ok := callee.Object().(*types.Func)
		return ok && model.ReportsSyncErrors(fn)
	}
	return false
}

// markSyncs marks the sync functions that a constructor hands over, or if it shows none, all.
func (l *finder) markSyncs(fn *ssa.Function, set map[ir.FuncName]bool) {
	found := false
	for instr := range lower.Instructions(fn) {
		if v, ok := instr.(*ssa.ChangeType); ok && lower.TypeString(v.Type()) == "SyncFunc" {
			for _, target := range l.FunctionTargets(v.X) {
				set[target.Func], found = true, true
			}
		}
	}
	set[""] = set[""] || !found
}

func (l *finder) entry(fn *ssa.Function, u uses) (ir.Entry, bool) {
	sig := fn.Signature
	e := ir.Entry{Func: l.Lowered[fn].Name, Param: int32(len(fn.Params) - 1)}
	if sig.Recv() != nil {
		e.Receiver = l.TypeOf(sig.Recv().Type())
	}
	if key, ok := l.syncKey(fn, u); ok {
		e.Kind, e.Param, e.Registered = ir.KeyEntry, key, true
		return e, true
	}
	var inputs []types.Type
	for p := range sig.Params().Variables() {
		if !model.Is(p.Type(), "context", "Context") {
			inputs = append(inputs, p.Type())
		}
	}
	results := sig.Results()
	if results.Len() == 0 || results.Len() > 2 || !model.IsError(results.At(results.Len()-1).Type()) {
		return e, false
	}
	named := func(name string) bool { return sig.Recv() != nil && fn.Name() == name }
	if first := results.At(0).Type(); model.IsReconcileResult(first) || model.IsOperatorPkgResult(first) {
		e.Registered = u.adapted[e.Func] || u.objects[e.Receiver.Name]
		e.Object = l.typeArgument(fn)
		switch {
		case len(inputs) == 0:
			e.Kind, e.Param = ir.SingletonEntry, -1
		case model.IsObjectLike(inputs[0]):
			e.Kind = ir.ObjectEntry
			if concrete := l.ConcreteType(inputs[0]).Name; concrete != "" {
				e.Object = concrete
			}
		}
		return e, len(inputs) <= 1 && (named("Reconcile") || u.adapted[e.Func])
	}
	if len(inputs) != 1 {
		return e, false
	}
	switch input := inputs[0]; {
	case named("ReconcileKind") && model.IsKnativeEvent(results.At(0).Type()), named("ReconcileKind") && model.IsObject(input):
		e.Kind, e.Object = ir.KnativeEntry, l.ConcreteType(input).Name
		e.SkipsStatus = u.observer[e.Receiver.Name] || u.observer[""]
		return e, true
	case model.IsSyncContext(input):
		e.Kind, e.Param, e.ReportsErrors = ir.SyncEntry, -1, u.degraded[e.Func] || u.degraded[""]
		return e, results.Len() == 1 && (u.values[e.Func] || len(l.Callers[fn]) == 0)
	case isKey(input) && l.Lowered[fn].Traits&ir.GetsObject != 0 && len(l.Out.Wrappers) == 0:
		e.Kind = ir.KeyEntry
		e.Registered = u.worked[e.Func] || u.values[e.Func] && fn.Parent() == nil
		return e, results.Len() == 1 && (e.Registered || l.maySyncForOthers(fn, u)) || u.worked[e.Func]
	}
	return e, false
}

// maySyncForOthers reports whether a function that takes a key is a method that another package may call for each
// item of its queue. One that writes nothing must be handed over in an interface, or it is a mere query:
//
//	func (c *Cluster) WaitUntilReady(ctx context.Context, key client.ObjectKey) error
func (l *finder) maySyncForOthers(fn *ssa.Function, u uses) bool {
	recv := fn.Signature.Recv()
	if recv == nil || len(l.Callers[fn]) > 0 {
		return false
	}
	return l.Lowered[fn].Traits&(ir.WritesAPI|ir.WritesStatus) != 0 || slices.ContainsFunc(u.boxed, func(v *ssa.MakeInterface) bool {
		return model.HasMethod(v.Type(), fn.Name()) && l.TypeOf(v.X.Type()).Name == l.TypeOf(recv.Type()).Name
	})
}

// syncKey returns the position of the key in a sync function of any signature. One that is not of the usual
// form must write a status, and be called by a worker or handed over as a value.
//
//	func (c *Controller) sync(ctx context.Context, log logr.Logger, namespace, name string) (time.Duration, error)
func (l *finder) syncKey(fn *ssa.Function, u uses) (position int32, ok bool) {
	f, results := l.Lowered[fn], fn.Signature.Results()
	if f.Traits&syncs != syncs || len(l.Out.Wrappers) > 0 || !u.worked[f.Name] && (!u.values[f.Name] || fn.Parent() != nil) {
		return 0, false
	}
	for result := range results.Variables() {
		if t := result.Type(); model.IsObjectLike(t) || model.IsReconcileResult(t) || model.IsOperatorPkgResult(t) {
			return 0, false
		}
	}
	position, hasNamespace := -1, false
	for i := len(fn.Params) - fn.Signature.Params().Len(); i < len(fn.Params); i++ {
		switch p := fn.Params[i]; {
		case model.IsObjectLike(p.Type()), model.IsError(p.Type()), model.IsSyncContext(p.Type()):
			return 0, false // it is a step, or records how another went
		case model.Is(p.Type(), "github.com/go-logr/logr", "Logger"), !isKey(p.Type()) && lower.IsDynamic(p.Type()):
		case model.NamesNamespace(p.Name()) && !hasNamespace:
			hasNamespace = true
		case isKey(p.Type()) && position < 0:
			position = int32(i)
		case model.Struct(p.Type()) == nil:
			return 0, false
		}
	}
	// A value that returns no error is mostly an event handler.
	return position, position >= 0 && (u.worked[f.Name] || results.Len() > 0 && model.IsError(results.At(results.Len()-1).Type()))
}

// isKey reports whether a type could be an item of a work queue.
func isKey(t types.Type) bool {
	switch u := t.Underlying().(type) {
	case *types.Basic:
		return u.Info()&types.IsString != 0
	case *types.Interface:
		return u.Empty()
	}
	return model.Struct(t) != nil && !model.IsObject(t)
}

// typeArgument returns the first object type with which the package instantiates a generic
// reconciler. The paths are the same for any other.
func (l *finder) typeArgument(fn *ssa.Function) ir.TypeName {
	if fn.Signature.Recv() == nil {
		return ""
	}
	generic := model.Named(fn.Signature.Recv().Type())
	if generic == nil || generic.TypeArgs().Len()+generic.TypeParams().Len() == 0 {
		return ""
	}
	var names []ir.TypeName
	for _, instance := range l.Info.Instances {
		if named := model.Named(instance.Type); named != nil && named.Obj() == generic.Obj() {
			for arg := range instance.TypeArgs.Types() {
				if !types.IsInterface(arg) && model.IsObject(arg) {
					names = append(names, l.TypeOf(arg).Name)
				}
			}
		}
	}
	if len(names) == 0 {
		return ""
	}
	return slices.MinFunc(names, func(a, b ir.TypeName) int { return strings.Compare(string(a), string(b)) })
}

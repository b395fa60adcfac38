package entry

import (
	"go/types"

	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
	"github.com/reconcilelint/reconcilelint/internal/engine/lower"
	"github.com/reconcilelint/reconcilelint/internal/engine/model"
)

// A managedPass builds what Crossplane's managed reconciler does with a provider. The library's own body is not
// used: nearly all of it goes through interfaces that options can replace.
//
// It has the passes that get as far as the provider's code, under the default management policy. The library's
// own steps, such as resolving references, succeed.
type managedPass struct {
	*graph
	l *finder
	provider
	external, resource ir.Operand
}

// managedReconciler adds the graph of a pass for one kind of managed resource, and returns its entry.
func (l *finder) managedReconciler(p provider, kind ir.TypeName) ir.Entry {
	first := l.Lowered[p.first]
	named := first
	if observe := l.clientMethod(p, "Observe"); l.ByName[observe.Name] == observe {
		named = observe
	}
	f := &ir.Func{
		Name: first.Name + "$" + ir.FuncName(kind.Short()), Short: named.Short, Pos: named.Pos, Params: 2, FreeVars: first.FreeVars,
		Traits: first.Traits & ir.Transitive, Weight: first.Weight,
	}
	m := &managedPass{graph: newGraph(f), l: l, provider: p, external: 1, resource: 2}
	if p.connects {
		m.connect(first)
	}
	m.reconcile()
	l.Out.Funcs = append(l.Out.Funcs, f)

	entry := ir.Entry{Func: f.Name, Kind: ir.ManagedEntry, Param: 1, Object: kind, Registered: true, ReportsErrors: true}
	if recv := p.first.Signature.Recv(); recv != nil {
		entry.Receiver = l.TypeOf(recv.Type())
	}
	return entry
}

// clientMethod returns a method of the provider's client, or else the function that the pass begins with.
func (l *finder) clientMethod(p provider, name string) *ir.Func {
	if len(p.clients) == 1 {
		if fn := l.Resolve(ir.FuncName(string(p.clients[0]) + "." + name)); fn != nil {
			return fn
		}
	}
	return l.Lowered[p.first]
}

func (m *managedPass) connect(fn *ir.Func) {
	m.pos = fn.Pos
	closure := []ir.Operand{m.constant(ir.Const{Kind: ir.ConstFunc, Text: string(fn.Name)})}
	for i := range fn.FreeVars {
		closure = append(closure, ir.Operand(m.f.Params+i+1))
	}
	args := []ir.Operand{m.value(ir.Instr{Op: ir.OpClosure, Args: closure})}
	if m.first.Signature.Recv() != nil {
		args = append(args, 1)
	}
	results := m.call(m.l.CallSignature(m.first.Signature, len(args)), append(args, 0, m.resource)...)
	m.leaveIfFailed(results)
	m.external = results[0]
}

func (m *managedPass) reconcile() {
	observation := m.invoke("Observe")
	m.leaveIfFailed(observation)
	observed := func(name string) ir.Operand {
		return m.value(ir.Instr{Op: ir.OpField, Sort: ir.SortBool, Field: &ir.Field{Name: name}, Args: observation[:1]})
	}
	// A pass that fills in the spec loses its edits, and is left out: the next one repeats them, unless it does the same.
	// The write really comes after the next two branches, of which one is exempt and the other loses the edits too.
	if m.l.alwaysLateInitializes(m.l.clientMethod(m.provider, "Observe")) {
		m.update("Update")
	}
	deleted := &ir.Call{Name: m.named("WasDeleted"), Model: ir.Model{Effect: ir.Deleted}, Results: []ir.Sort{ir.SortBool}, Harmless: true}
	m.when(m.call(deleted, m.resource)[0], func() {
		m.when(observed("ResourceExists"), func() {
			results := m.invoke("Delete")
			m.mark(model.ManagedReady, ir.False) // Deleting
			m.leaveIfFailed(results)
			m.requeue(ir.True)
		})
		m.finish(m.constant(ir.Const{}))
	})
	m.when(m.not(observed("ResourceExists")), func() {
		results := m.invoke("Create")
		if m.l.revertsAfterCreate(m.library) {
			m.update("UpdateCriticalAnnotations")
		}
		m.mark(model.ManagedReady, ir.False) // Creating
		m.leaveIfFailed(results)
		m.requeue(ir.True)
	})
	m.when(m.not(observed("ResourceUpToDate")), func() { m.leaveIfFailed(m.invoke("Update")) })
	// The poll that follows is a resync, and no retry that the provider has asked for.
	m.store(ir.True)
	m.finish(m.constant(ir.Const{}))
}

// update is a plain write of the resource, whose reply replaces the status in memory.
func (m *managedPass) update(name string) {
	m.effect(m.named(name), ir.Model{Effect: ir.Update}, m.resource)
}

// invoke calls a method of the client. Up to the end of the block, what the library does is placed at that method.
func (m *managedPass) invoke(name string) []ir.Operand {
	fn := m.l.clientMethod(m.provider, name)
	if m.l.ByName[fn.Name] == fn {
		m.pos = fn.Pos
	}
	m.f.Traits, m.f.Weight = m.f.Traits|fn.Traits&ir.Transitive, min(lower.MaxWeight, m.f.Weight+fn.Weight)
	method, _, _ := types.LookupFieldOrMethod(m.client, true, nil, name)
	callee := m.l.CallSignature(method.Type().(*types.Signature), 1)
	callee.Name, callee.Method, callee.Receiver, callee.Siblings = m.named(name), name, true, model.ExternalMethods
	return m.call(callee, m.external, 0, m.resource)
}

// when is [graph.when], after which instructions are placed as they were before.
func (m *managedPass) when(condition ir.Operand, body func()) {
	pos := m.pos
	m.graph.when(condition, body)
	m.pos = pos
}

func (m *managedPass) named(name string) ir.FuncName {
	return ir.FuncName(model.Canonical(m.library.Path()) + "." + name)
}

func (m *managedPass) mark(conditionType string, state ir.States) {
	mark := ir.Model{Effect: ir.MarkCondition, Text: conditionType, States: state, Stamps: model.StampsConditions(m.library)}
	m.effect(m.named("MarkConditions"), mark, m.resource)
}

func (m *managedPass) leaveIfFailed(results []ir.Operand) {
	m.when(m.failed(results), func() { m.requeue(ir.False) })
}

func (m *managedPass) store(synced ir.States) {
	m.mark(model.ManagedSynced, synced)
	m.effect(m.named("UpdateStatus"), ir.Model{Effect: ir.SubUpdate}, m.resource)
}

// finish returns a result, and no error: the provider's is in Synced.
func (m *managedPass) finish(result ir.Operand) {
	m.do(ir.Instr{Op: ir.OpReturn, Args: []ir.Operand{result, m.constant(ir.Const{})}})
}

// requeue stores the status, and asks for another pass at once.
func (m *managedPass) requeue(synced ir.States) {
	m.store(synced)
	result := m.value(ir.Instr{Op: ir.OpAlloc})
	requeue := &ir.Field{Name: "Requeue"}
	addr := m.value(ir.Instr{Op: ir.OpFieldAddr, Field: requeue, Args: []ir.Operand{result}})
	m.do(ir.Instr{Op: ir.OpStore, Field: requeue, Args: []ir.Operand{addr, m.constant(ir.Const{Kind: ir.ConstBool, Int: 1})}})
	m.finish(m.value(ir.Instr{Op: ir.OpLoad, Args: []ir.Operand{result}}))
}

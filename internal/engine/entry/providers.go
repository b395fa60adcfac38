package entry

import (
	"go/constant"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
	"github.com/reconcilelint/reconcilelint/internal/engine/lower"
	"github.com/reconcilelint/reconcilelint/internal/engine/model"
)

// A provider is the code that Crossplane's managed reconciler calls for one controller.
type provider struct {
	// first is the function that a pass begins with: Connect if connects is set, and otherwise Observe.
	first    *ssa.Function
	connects bool
	// client has the methods that are called, and clients lists the concrete types that it is known to hold.
	client  types.Type
	clients []ir.TypeName
	// library is the managed reconciler's package, in the version that is used.
	library *types.Package
}

// findProviders adds an entry for each connector, and for each client that is connected elsewhere. They are
// found by their types, as the call of managed.NewReconciler is often in a helper that all controllers share.
func (l *finder) findProviders() {
	var connectors, clients []provider
	for _, fn := range l.Funcs {
		sig := fn.Signature
		if l.InTest(fn) || sig.Params().Len() != 2 || sig.Results().Len() != 2 {
			continue
		}
		switch result := sig.Results().At(0).Type(); {
		case model.IsExternalClient(result) && model.IsObjectLike(sig.Params().At(1).Type()) && (fn.Name() == "Connect" || len(l.Callers[fn]) == 0):
			p := provider{first: fn, connects: true, client: result, library: model.Named(result).Obj().Pkg()}
			for _, target := range l.Lowered[fn].Yields {
				if target.Type.Name != "" {
					p.clients = append(p.clients, target.Type.Name)
				}
			}
			connectors = append(connectors, p)
		case model.IsExternalObservation(result) && fn.Name() == "Observe" && sig.Recv() != nil && model.HasExternalMethods(sig.Recv().Type()):
			recv := sig.Recv().Type()
			clients = append(clients, provider{first: fn, client: recv, clients: []ir.TypeName{l.TypeOf(recv).Name}, library: model.Named(result).Obj().Pkg()})
		}
	}
	connected := map[ir.TypeName]bool{}
	for _, p := range append(connectors, clients...) {
		for _, kind := range l.managedKinds(p) {
			// A client that another wraps, or that a connector gets from a factory, is a step of that one's pass.
			if p.connects && !l.listedElsewhere(p, kind) || !p.connects && !connected[kind] {
				l.Out.Entries = append(l.Out.Entries, l.managedReconciler(p, kind))
			}
			connected[kind] = connected[kind] || p.connects
		}
	}
}

// listedElsewhere reports whether a connector only returns clients that their own packages list, where a finding
// can be placed in the method that must be mended.
func (l *finder) listedElsewhere(p provider, kind ir.TypeName) bool {
	return p.clients != nil && l.Lowered[p.first].Traits&ir.EditsStatus == 0 && !slices.ContainsFunc(p.clients, func(client ir.TypeName) bool {
		pkg := l.Imports.Declaring(string(client))
		return pkg == nil || !slices.ContainsFunc(pkg.Entries, func(e ir.Entry) bool { return e.Kind == ir.ManagedEntry && e.Object == kind })
	})
}

// managedKinds returns the managed resources that a provider is for. Any of these tells, the first best:
//
//	func (c *connector) Connect(ctx context.Context, b *v1.Bucket) (managed.TypedExternalClient[*v1.Bucket], error)
//	b, ok := mg.(*v1.Bucket)
//	ctrl.NewControllerManagedBy(mgr).For(&v1.Bucket{}) // beside &connector{}
func (l *finder) managedKinds(p provider) []ir.TypeName {
	kinds := l.assertedKinds(p.first.Params[len(p.first.Params)-1], 0)
	for _, fn := range l.Funcs {
		if recv := fn.Signature.Recv(); kinds == nil && recv != nil && len(fn.Params) == 3 &&
			slices.Contains(model.ExternalMethods, fn.Name()) && slices.Contains(p.clients, l.TypeOf(recv.Type()).Name) {
			kinds = l.assertedKinds(fn.Params[2], 0)
		}
	}
	if kinds == nil && p.connects {
		kinds = l.watchedKinds(p.first)
	}
	slices.Sort(kinds)
	return slices.Compact(kinds)
}

// assertedKinds returns the type of an object or, for an interface, those that it is asserted to have.
func (l *finder) assertedKinds(v ssa.Value, depth int) []ir.TypeName {
	const maxDepth = 2
	if !types.IsInterface(v.Type()) && model.IsObject(v.Type()) {
		return []ir.TypeName{l.TypeOf(v.Type()).Name}
	}
	var kinds []ir.TypeName
	for _, user := range *v.Referrers() {
		switch u := user.(type) {
		case *ssa.TypeAssert:
			if !types.IsInterface(u.AssertedType) && model.IsObject(u.AssertedType) {
				kinds = append(kinds, l.TypeOf(u.AssertedType).Name)
			}
		case *ssa.Call:
			callee, i := lower.StaticCallee(u.Common()), slices.Index(u.Call.Args, v)
			if depth < maxDepth && l.Lowered[callee] != nil && i >= 0 && i < len(callee.Params) {
				kinds = append(kinds, l.assertedKinds(callee.Params[i], depth+1)...)
			}
		}
	}
	return kinds
}

// watchedKinds returns the primaries of the controllers that are built where a connector is handed over.
func (l *finder) watchedKinds(connect *ssa.Function) []ir.TypeName {
	var kinds []ir.TypeName
	for _, fn := range slices.DeleteFunc(slices.Clone(l.Funcs), l.InTest) {
		var watched []ir.TypeName
		handed := false
		for instr := range lower.Instructions(fn) {
			call, ok := instr.(*ssa.Call)
			if !ok || lower.CalleeObject(call.Common()) == nil {
				continue
			}
			if connector := connectorOption(call.Common()); connector != nil {
				handed = handed || l.isConnector(connector, connect)
			} else if callee, args := l.Call(call.Common()); callee.Model.Effect == ir.WatchPrimary && len(args) > 1 {
				if kind := lower.Unconverted(args[1]).Type(); !types.IsInterface(kind) && model.IsObject(kind) {
					watched = append(watched, l.TypeOf(kind).Name)
				}
			}
		}
		if handed && len(watched) == 1 {
			kinds = append(kinds, watched[0])
		}
	}
	return kinds
}

// connectorOption returns the connector in managed.WithExternalConnector(c), or nil for any other call.
func connectorOption(c *ssa.CallCommon) ssa.Value {
	if fn, ok := lower.CalleeObject(c).(*types.Func); !ok || !model.SetsConnector(fn) || len(c.Args) != 1 {
		return nil
	}
	return unwrapped(c.Args[0], "Connect")
}

// isConnector reports whether connecting through a value runs a function.
func (l *finder) isConnector(v ssa.Value, connect *ssa.Function) bool {
	var receiver ir.TypeName
	if recv := connect.Signature.Recv(); recv != nil {
		receiver = l.TypeOf(recv.Type()).Name
	}
	return receiver != "" && l.TypeOf(v.Type()).Name == receiver || slices.ContainsFunc(l.Targets(v, map[ssa.Value]bool{}), func(t ir.Target) bool {
		return t.Func == l.FuncName(connect) || receiver != "" && t.Type.Name == receiver
	})
}

// foreignConnector returns the package of the connector that a function hands to the managed reconciler, if
// that is certainly another module's. Found says whether it hands over any.
//
//	managed.WithExternalConnector(tjcontroller.NewConnector(mgr.GetClient(), store, setup, config))
func (l *finder) foreignConnector(fn *ssa.Function) (path string, found bool) {
	for instr := range lower.Instructions(fn) {
		if call, ok := instr.(*ssa.Call); ok {
			if connector := connectorOption(call.Common()); connector != nil {
				if path = l.foreignPackage(connector, "Connect"); path == "" || model.IsConnectorFns(connector.Type()) {
					return "", true
				}
			}
		}
	}
	return path, path != ""
}

// revertsAfterCreate reports whether the managed reconciler writes its annotations with a plain Update once
// Create has returned. Old versions do not, and a provider may replace that step with one that keeps the status.
func (l *finder) revertsAfterCreate(library *types.Package) bool {
	option := library.Scope().Lookup(model.AnnotationUpdaterOption)
	for _, fn := range l.Funcs {
		for instr := range lower.Instructions(fn) {
			if call, ok := instr.(*ssa.Call); ok && !l.InTest(fn) && lower.CalleeObject(call.Common()) == option {
				return false
			}
		}
	}
	return option != nil
}

// alwaysLateInitializes reports whether an Observe of this package claims that whenever it finds the resource:
//
//	return managed.ExternalObservation{ResourceExists: true, ResourceLateInitialized: true}, nil
func (l *finder) alwaysLateInitializes(observe *ir.Func) bool {
	i := slices.IndexFunc(l.Funcs, func(fn *ssa.Function) bool { return l.Lowered[fn] == observe })
	if i < 0 {
		return false
	}
	claims := false
	for instr := range lower.Instructions(l.Funcs[i]) {
		ret, ok := instr.(*ssa.Return)
		if !ok {
			continue
		}
		fields, known := literalFields(ret.Results[0])
		late := isBool(fields["ResourceLateInitialized"], true)
		if exists := fields["ResourceExists"]; !known || exists != nil && !isBool(exists, false) && !late {
			return false
		}
		claims = claims || late
	}
	return claims
}

// literalFields returns the fields that a struct literal sets, and whether a value is one.
func literalFields(v ssa.Value) (map[string]ssa.Value, bool) {
	load, ok := v.(*ssa.UnOp)
	if !ok {
		_, zero := v.(*ssa.Const)
		return nil, zero
	}
	literal, ok := load.X.(*ssa.Alloc)
	if !ok || literal.Comment != "complit" {
		return nil, false
	}
	fields := map[string]ssa.Value{}
	for _, user := range *literal.Referrers() {
		if addr, ok := user.(*ssa.FieldAddr); ok {
			for _, user := range *addr.Referrers() {
				if store, ok := user.(*ssa.Store); ok {
					fields[model.Struct(literal.Type()).Field(addr.Field).Name()] = store.Val
				}
			}
		}
	}
	return fields, true
}

func isBool(v ssa.Value, want bool) bool {
	c, ok := v.(*ssa.Const)
	return ok && c.Value != nil && c.Value.Kind() == constant.Bool && constant.BoolVal(c.Value) == want
}

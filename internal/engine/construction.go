package engine

import (
	"cmp"
	"slices"
	"strings"

	"github.com/reconcilelint/reconcilelint/internal/engine/interp"
	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
)

// candidates returns what is to be explored. A reconciler that the package makes in several ways is explored for
// each. So is one of an import's, if it is made with code of this package:
//
//	Complete(generic.New[*v1.Widget](mgr.GetClient(), &widgetHandler{}))
func (e *explorer) candidates() []*candidate {
	var all []*candidate
	for _, entry := range e.pkg.Entries {
		if ways := e.constructionsOf(entry); len(ways) > 1 {
			all = append(all, ways...)
		} else {
			all = append(all, &candidate{explorer: e, entry: entry, fn: e.code.Func(entry.Func)})
		}
	}
	var imported []*ir.Package
	for _, c := range e.pkg.Constructions {
		if pkg := e.out.Program.Declaring(string(c.Type)); pkg != nil && pkg != e.pkg {
			imported = trace.With(imported, pkg)
		}
	}
	for _, pkg := range imported {
		for _, entry := range pkg.Entries {
			all = append(all, trace.Without(e.constructionsOf(entry), func(c *candidate) bool { return !slices.ContainsFunc(c.built.Bindings, e.handles) })...)
		}
	}
	return all
}

// handles reports whether a field is given code of this package's that touches a status.
func (e *explorer) handles(b ir.Binding) bool {
	return slices.ContainsFunc(e.pkg.Funcs, func(fn *ir.Func) bool {
		declared := fn.Name == b.Target.Func || b.Target.Type.Name != "" && strings.HasPrefix(string(fn.Name), string(b.Target.Type.Name)+".")
		return declared && fn.Traits&(ir.EditsStatus|ir.WritesStatus|ir.WritesAPI) != 0
	})
}

// constructionsOf returns a candidate for each way in which the package makes an entry's receiver.
func (e *explorer) constructionsOf(entry ir.Entry) []*candidate {
	var ways []*candidate
	for i, c := range e.pkg.Constructions {
		same := func(way *candidate) bool {
			return way.built.Object == c.Object && slices.Equal(way.built.Bindings, c.Bindings)
		}
		if c.Type == entry.Receiver.Name && (c.Object != "" || c.Bindings != nil) && !slices.ContainsFunc(ways, same) && !slices.ContainsFunc(c.Bindings, e.isReconciler) {
			way := &candidate{explorer: e, entry: entry, fn: e.code.Func(entry.Func), built: e.pkg.Constructions[i]}
			way.entry.Object = cmp.Or(c.Object, entry.Object)
			ways = append(ways, way)
		}
	}
	return ways
}

// isImported reports whether the function is another package's.
func (c *candidate) isImported() bool { return c.fn.Package() != c.pkg }

// place returns where the reconciler is listed.
func (c *candidate) place() trace.Place {
	if c.isImported() {
		return c.out.Source.PlaceIn(c.code.Func(c.built.In), c.built.Pos)
	}
	return c.out.Source.PlaceOf(c.fn)
}

// anchor has the construction stand for the code of another package, as a call does for a helper's.
func (c *candidate) anchor(m *interp.Machine) {
	maker := c.code.Func(c.built.In)
	outside := &ir.Func{Short: maker.Short, Blocks: []ir.Block{{Instrs: []ir.Instr{{Op: ir.OpCall, Pos: c.built.Pos, Call: interp.CallbackCallee}}}}}
	(&ir.Package{Path: c.pkg.Path, Files: c.pkg.Files, Funcs: []*ir.Func{outside}}).Link()
	m.Context(trace.Site{}, c.fn).Caller = trace.Site{Context: m.Context(trace.Site{}, outside)}
}

// isReconciler reports whether a field is given a reconciler that takes the request. That is explored by itself,
// and what wraps it only limits, delays or logs.
func (e *explorer) isReconciler(b ir.Binding) bool {
	pkg := e.out.Program.Declaring(string(b.Target.Type.Name))
	return pkg != nil && slices.ContainsFunc(pkg.Entries, func(entry ir.Entry) bool {
		return entry.Kind == ir.RequestEntry && entry.Receiver.Name == b.Target.Type.Name
	})
}

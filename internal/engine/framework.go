package engine

import (
	"github.com/reconcilelint/reconcilelint/internal/engine/exit"
	"github.com/reconcilelint/reconcilelint/internal/engine/interp"
	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
	"github.com/reconcilelint/reconcilelint/internal/engine/kube"
	"github.com/reconcilelint/reconcilelint/internal/engine/model"
	"github.com/reconcilelint/reconcilelint/internal/engine/sym"
	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
)

var frameworks = map[ir.EntryKind]trace.Framework{
	ir.RequestEntry: trace.ControllerRuntime, ir.ObjectEntry: trace.ControllerRuntime, ir.KnativeEntry: trace.Knative,
	ir.KeyEntry: trace.ClientGo, ir.SyncEntry: trace.LibraryGo, ir.SingletonEntry: trace.OperatorPkg,
}

// run runs the function as its framework would.
func (c *candidate) run(k *exit.Classifier) []*interp.State {
	m, p, entry := k.Machine, k.Primary, c.entry
	s, param := m.Start(c.fn), ir.Operand(entry.Param+1)
	if entry.Receiver.Name != "" {
		p.Receiver = s.Register(1).Node
		s.SetRegister(1, s.Register(1).WithType(entry.Receiver))
	}
	switch {
	case entry.Kind == ir.RequestEntry || entry.Kind == ir.KeyEntry:
		p.Request = s.Register(param).Node
	case entry.Kind == ir.SyncEntry:
		k.Adopt(model.OperatorShape)
		kube.Of(s).Stored = p.Object.Symbol()
	case entry.Kind != ir.SingletonEntry && entry.Object != "":
		k.Adopt(k.ShapeOf(entry.Object))
		kube.Of(s).Stored = p.Object.Symbol()
		outside := c.frameworkSite(m)
		object := s.Allocate(outside, 0, ir.Type{Name: entry.Object, Pointer: true}, p.Object.Symbol())
		object.Node.Lasting = true
		if s.SetRegister(param, object); entry.Kind == ir.KnativeEntry {
			return c.runWrapped(k, s, object, outside)
		}
	}
	return m.Run(c.fn, s)
}

// frameworkSite returns a site for what the framework does around the function. Its place is the function's name.
func (c *candidate) frameworkSite(m *interp.Machine) trace.Site {
	outside := &ir.Func{Short: c.fn.Short, Blocks: []ir.Block{{Instrs: []ir.Instr{{Pos: c.fn.Pos, Call: interp.CallbackCallee}}}}}
	(&ir.Package{Path: c.fn.Package().Path, Files: c.fn.Package().Files, Funcs: []*ir.Func{outside}}).Link()
	ctx := m.Context(trace.Site{}, outside)
	ctx.Deferred = true
	return trace.Site{Context: ctx}
}

// runWrapped runs ReconcileKind inside the wrapper that Knative generates for it.
func (c *candidate) runWrapped(k *exit.Classifier, s *interp.State, object *sym.Value, outside trace.Site) []*interp.State {
	wrapper, ok := c.code.Program.Wrapper(c.entry.Object)
	if !ok {
		s.Escape(outside, "is written by a caller that is not Knative's generated wrapper")
	}
	k.Epilogue = wrapper.Writes && !c.entry.SkipsStatus
	states := []*interp.State{s}
	if wrapper.Processes && !c.entry.SkipsStatus {
		states = k.PreProcess(s, object, outside)
	}
	states = k.Machine.Run(c.fn, states...)
	for _, s := range states {
		if k.Epilogue && wrapper.Processes {
			k.PostProcess(s, object, outside)
		}
		if k.Epilogue {
			k.WriteBack(s, object, outside)
		}
	}
	return states
}

// listRegistered accounts for the controllers that the package registers without a reconciler of its module's.
func (e *explorer) listRegistered() {
	// Beside reconcilers of the package's own, a library's is mostly a wrapper around one of those.
	hasOwn := len(e.out.Reconcilers) > 0
	for _, r := range e.pkg.Registrations {
		fn := e.code.Func(r.In)
		at := e.out.Source.PlaceIn(fn, r.Pos)
		switch {
		case r.HandsOver:
			e.out.HandsOver = append(e.out.HandsOver, trace.Note{At: at, Text: r.Package})
		case !hasOwn:
			e.out.Reconcilers = append(e.out.Reconcilers, &trace.Reconciler{
				Name: fn.Short, At: at, Framework: trace.ControllerRuntime, MayWriteStatus: true,
				Gaps: []trace.Gap{{Kind: trace.GapFramework, Note: trace.Note{At: at, Text: "its reconciler is that of " + r.Package + ", which is not followed"}}},
			})
		}
	}
}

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
	ir.ManagedEntry: trace.Crossplane, ir.ChangeEntry: trace.Wrangler, ir.RemoveEntry: trace.Wrangler, ir.StatusEntry: trace.Wrangler,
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
	case entry.Kind == ir.KeyEntry && entry.Param < 0:
		p.Request = m.Table.NewRoot()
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
		switch s.SetRegister(param, object); entry.Kind {
		case ir.KnativeEntry:
			return c.runWrapped(k, s, object, outside)
		case ir.StatusEntry:
			return c.runStatusHandler(k, s, object, outside)
		case ir.RemoveEntry:
			p.Request, kube.Of(s).Deleting = s.Register(param-1).Node, trace.Yes
		case ir.ChangeEntry:
			p.Request = s.Register(param - 1).Node
		case ir.ManagedEntry:
			k.Subresource = true
			k.Withheld = trace.Note{At: c.found.At, Text: "the managed reconciler leaves it alone, and tells of each failure in Synced"}
			// Only Connect can tell which client is called, however little it has to do with status.
			m.Through = map[ir.FuncName]bool{}
			for name := range c.fn.References {
				m.Through[name] = true
			}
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

// runStatusHandler runs a function inside the handler that wrangler generates for it.
func (c *candidate) runStatusHandler(k *exit.Classifier, s *interp.State, object *sym.Value, outside trace.Site) []*interp.State {
	k.Epilogue, k.Subresource = true, true
	conditionType := c.entry.Condition.Text
	if variable := c.entry.Condition.Variable; variable != "" {
		conditionType = s.ConditionType(s.Variable(variable))
	} else if c.entry.Condition.Unknown {
		conditionType = trace.SomeType
	}
	s.SetRegister(ir.Operand(c.entry.Param+2), s.Load(object.Node.Status()))
	var out []*interp.State
	for _, s := range k.Machine.Run(c.fn, s) {
		out = append(out, k.StoreReturned(s, object, conditionType, outside)...)
	}
	return out
}

// listRegistered accounts for the controllers that the package registers without a reconciler of its module's.
func (e *explorer) listRegistered() {
	// Beside reconcilers of the package's own, a library's is mostly a wrapper around one of those.
	hasOwn := len(e.out.Reconcilers) > 0
	for _, r := range e.pkg.Registrations {
		fn := e.code.Func(r.In)
		at := e.out.Source.PlaceIn(fn, r.Pos)
		unfollowed := func(framework trace.Framework, part string) {
			e.out.Reconcilers = append(e.out.Reconcilers, &trace.Reconciler{
				Name: fn.Short, At: at, Framework: framework, MayWriteStatus: true,
				Gaps: []trace.Gap{{Kind: trace.GapFramework, Note: trace.Note{At: at, Text: "its " + part + " is that of " + r.Package + ", which is not followed"}}},
			})
		}
		switch {
		case r.HandsOver:
			e.out.HandsOver = append(e.out.HandsOver, trace.Note{At: at, Text: r.Package})
		case r.Connects:
			unfollowed(trace.Crossplane, "external client")
		case !hasOwn:
			unfollowed(trace.ControllerRuntime, "reconciler")
		}
	}
}

// Package watch runs the functions that set up controllers, and records their watches, predicates and handlers.
package watch

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/reconcilelint/reconcilelint/internal/engine/interp"
	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
	"github.com/reconcilelint/reconcilelint/internal/engine/kube"
	"github.com/reconcilelint/reconcilelint/internal/engine/model"
	"github.com/reconcilelint/reconcilelint/internal/engine/sym"
	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
)

// SetsUp reports whether a function builds a controller or adds a handler to an informer.
func SetsUp(fn *ir.Func) bool {
	return fn.Traits&ir.Watches != 0 && !fn.InTest() && slices.ContainsFunc(fn.Blocks, func(b ir.Block) bool {
		return slices.ContainsFunc(b.Instrs, func(in ir.Instr) bool {
			return in.Call != nil && slices.Contains([]ir.Effect{ir.NewBuilder, ir.Complete, ir.AddHandler}, in.Call.Model.Effect)
		})
	})
}

// Run runs such a function. It adds to the code's EventFields those that tell a create event from an update:
//
//	CreateFunc: func(event.CreateEvent) bool { r.isNew = true; return true },
//	UpdateFunc: func(event.UpdateEvent) bool { r.isNew = false; return true },
func Run(code *interp.Code, fn *ir.Func) *trace.Setup {
	m := interp.New(code, interp.Detail{Budget: interp.SmallBudget})
	r := &recorder{Model: kube.New(m, kube.Plan{}), stores: map[ir.FieldKey]map[event][]string{}, probed: map[probeKey]trace.Filter{}}
	m.Semantics = r
	start := m.Start(fn)
	for i := range fn.Params {
		r.parameters = append(r.parameters, start.Register(ir.Operand(i+1)).Node)
	}
	var ends []*interp.State
	if interp.Within(func() { ends = m.Run(fn, start) }) != nil {
		return &trace.Setup{Stopped: true}
	}
	for _, s := range ends {
		r.Kept(s, nil, cmp.Or(s.Result, sym.Zero))
		for variable, v := range s.Variables {
			if variable.Lasting {
				r.Kept(s, nil, v)
			}
		}
	}
	unseen := r.addsWatchesUnseen()
	for _, c := range r.controllers {
		c.Opaque = c.Opaque || unseen
		r.finish(c)
	}
	for field, by := range r.stores {
		if !slices.Equal(slices.Sorted(slices.Values(by[create])), slices.Sorted(slices.Values(by[update]))) {
			code.EventFields[field] = true
		}
	}
	return &r.setup
}

// An event is a kind of watch event, by the name of a handler's method.
type event string

const create, update event = "Create", "Update"

// A recorder is the [interp.Semantics] of such a run.
type recorder struct {
	*kube.Model
	setup trace.Setup
	// controllers has an element for each of the setup's.
	controllers []*controller
	// parameters name what the function that the run starts from was given.
	parameters []*sym.Node
	probed     map[probeKey]trace.Filter
	// changed names the parts that the update which is being probed has changed.
	changed []*sym.Node
	// stores holds the constants that the handlers of each event put in a field.
	stores map[ir.FieldKey]map[event][]string
}

// A pass knows the event whose handler its paths are in, if any.
type pass struct {
	kube.Object
	handling event
}

func (p *pass) Fork() interp.Pass { return new(*p) }

func (r *recorder) NewPass() interp.Pass { return &pass{} }

func handling(s *interp.State) event { return s.Pass.(*pass).handling }

// Inline enters what adds watches, what may return a handler, and the handlers themselves.
func (r *recorder) Inline(c *interp.Call) (inline, ok bool) {
	makesHandler := len(c.Func.Yields) > 0 || model.Handler(c.Callee.Result.Name) != model.NoHandler
	return c.Func.Traits&ir.Watches != 0 || c.Func.Weight <= r.Machine.Budget && (handling(c.State) != "" || makesHandler), true
}

// Kept gives up on a controller whose builder is kept for later or passed to unknown code, and notes a
// constant that a handler puts in one of the package's own fields.
func (r *recorder) Kept(s *interp.State, field *ir.Field, v *sym.Value) {
	switch {
	case v.IsHandle(sym.Builder):
		r.setup.Controllers[v.N].Opaque = true
	case v.Kind == sym.KindTuple, v.Kind == sym.KindSlice:
		for _, item := range v.Items {
			r.Kept(s, nil, item)
		}
	case handling(s) != "" && handling(s) != probing && field != nil && v.IsConstant() && !v.IsZero() && strings.HasPrefix(string(field.Owner)+".", r.Machine.Code.Source.Path+"."):
		if r.stores[field.Key()] == nil {
			r.stores[field.Key()] = map[event][]string{}
		}
		by := r.stores[field.Key()]
		by[handling(s)] = trace.With(by[handling(s)], fmt.Sprint(v.N, v.Text))
	}
}

func (r *recorder) Call(c *interp.Call) ([]*interp.State, bool) {
	switch builder, part := c.Arg(ir.Receiver), model.WatchPart(c.Callee.Name); {
	case handling(c.State) == probing:
		if out, ok := r.callInProbe(c); ok {
			return out, true
		}
	case part != "":
		made := c.State.Fresh(c.At, 0).Clone()
		made.Type, made.Items = ir.Type{Name: part}, c.Args
		return c.Succeed(made), true
	case c.Model().Effect == ir.NewSource:
		return c.State.Return(sym.NewHandle(sym.EventSource, c.Args[1:]...)), true
	case c.Model().Effect == ir.NewBuilder:
		return c.Succeed(r.begin(c)), true
	case c.Model().Effect == ir.AddHandler:
		r.setup.Informers = append(r.setup.Informers, trace.Watch{At: c.At.Place(), Handlers: []trace.Handler{r.handler(c, c.Object())}})
	case builder.IsHandle(sym.Builder) && r.extend(r.controllers[builder.N], c):
		return c.Succeed(builder), true
	}
	return r.Model.Call(c)
}

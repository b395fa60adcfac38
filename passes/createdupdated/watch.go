package createdupdated

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
	"github.com/reconcilelint/reconcilelint/internal/engine/model"
	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
	"github.com/reconcilelint/reconcilelint/internal/report"
	"github.com/reconcilelint/reconcilelint/internal/report/catalog"
)

// judgeSetups finds the watches that a restart catches out: it replays every object as a create event.
func judgeSetups(pkg *trace.Package) []report.Finding {
	var findings, informers []report.Finding
	// An informer does not show which controller it feeds, so any watch in the package may be another source.
	otherSources := false
	for _, setup := range pkg.Setups {
		otherSources = otherSources || setup.Stopped || len(setup.Controllers) > 0
		for _, c := range setup.Controllers {
			findings = slices.Concat(findings, judgeController(c), splitHandlers(pkg, c.Filters))
			for _, w := range c.Watches {
				findings = append(findings, splitHandlers(pkg, w.Handlers)...)
			}
		}
		for _, w := range setup.Informers {
			findings = append(findings, splitHandlers(pkg, w.Handlers)...)
			for _, h := range w.Handlers {
				d, drops := dropOf(h)
				if otherSources = otherSources || !drops; drops && h.Update != nil && h.Update.Traits&ir.Enqueues != 0 {
					informers = append(informers, d.finding(""))
				}
			}
		}
	}
	if !otherSources && len(informers) == 1 && pkg.Workqueue {
		findings = append(findings, informers...)
	}
	return findings
}

// judgeController reports a controller none of whose watches admits creates.
func judgeController(c *trace.Controller) []report.Finding {
	if !c.Complete || c.Opaque {
		return nil
	}
	var found []report.Finding
	for _, w := range c.Watches {
		d, drops := dropOf(slices.Concat(c.Filters, w.Handlers)...)
		if !drops {
			return nil
		}
		if w.Primary || len(c.Watches) == 1 {
			f := d.finding(w.Kind.Short())
			if f.Path = []trace.Note{{At: w.At, Text: "the watch"}}; !f.At.Pos.IsValid() {
				f.At = w.At
			}
			found = []report.Finding{f}
		}
	}
	return found
}

// A drop is where create events are lost, and how.
type drop struct {
	at  trace.Place
	how string
}

func (d drop) finding(kind string) report.Finding {
	return report.Finding{
		ID: catalog.CreatedUpdatedDroppedCreate, At: d.at, Subject: kind,
		Message: fmt.Sprintf("the watch on %s %s, so after a restart existing objects are not reconciled", cmp.Or(kind, "the reconciled objects"), d.how),
	}
}

// dropOf returns the last of some handlers and predicates that lets no create event through, if one does:
//
//	handler.Funcs{UpdateFunc: enqueue}
//	predicate.Funcs{CreateFunc: func(event.CreateEvent) bool { return false }}
//	predicate.Not(predicate.GenerationChangedPredicate{})
func dropOf(handlers ...trace.Handler) (drop, bool) {
	const rejects = "rejects every create event"
	for _, h := range slices.Backward(handlers) {
		switch {
		case h.NoCreate && h.Kind != model.PredicateFuncs && h.Literal.IsValid():
			return drop{h.Literal.Place(), "has no handler for create events"}, true
		case h.Create != nil && onlyReturns(h.Create, false):
			return drop{h.CreateAt, rejects}, true
		case h.Not != nil && admitCreates(h.Not):
			return drop{h.Literal.Place(), rejects}, true
		case h.AnyOf != nil && !slices.ContainsFunc(h.AnyOf, mayAdmitCreates):
			return dropOf(h.AnyOf[0]...)
		}
	}
	return drop{}, false
}

func mayAdmitCreates(predicates []trace.Handler) bool {
	_, drops := dropOf(predicates...)
	return !drops
}

// admitCreates reports whether some predicates certainly let every create event through.
func admitCreates(predicates []trace.Handler) bool {
	return !slices.ContainsFunc(predicates, func(h trace.Handler) bool {
		switch {
		case h.Create != nil:
			return !onlyReturns(h.Create, true)
		case h.Not != nil:
			return mayAdmitCreates(h.Not)
		case h.AnyOf != nil:
			return !slices.ContainsFunc(h.AnyOf, admitCreates)
		}
		return h.Kind != model.PredicateFuncs || !h.NoCreate
	})
}

// onlyReturns reports whether a predicate returns one answer and does nothing else.
func onlyReturns(fn *ir.Func, answer bool) bool {
	want := ir.Const{Kind: ir.ConstBool}
	if answer {
		want.Int = 1
	}
	for _, b := range fn.Blocks {
		for _, in := range b.Instrs {
			switch in.Op {
			case ir.OpReturn:
				if len(in.Args) != 1 || in.Args[0] >= 0 || fn.Consts[-in.Args[0]-1] != want {
					return false
				}
			case ir.OpCall, ir.OpGo, ir.OpDefer:
				if in.Call.Model.Effect.Traits()&^ir.Cosmetic != 0 || !in.Call.Harmless {
					return false
				}
			case ir.OpSend, ir.OpMapUpdate:
				return false
			}
		}
	}
	return fn.Blocks != nil
}

// splitHandlers reports handlers that write to the API server themselves, if that for updates makes a write
// which that for creates does not:
//
//	AddFunc:    func(obj any) { client.Create(ctx, childOf(obj)) },
//	UpdateFunc: func(_, obj any) { client.Update(ctx, childOf(obj)) },
func splitHandlers(pkg *trace.Package, handlers []trace.Handler) []report.Finding {
	var findings []report.Finding
	for _, h := range handlers {
		if h.Create == nil || h.Update == nil || !h.CreateAt.Pos.IsValid() {
			continue
		}
		if onCreate := writesOf(pkg.Program, h.Create); len(onCreate) > 0 && len(trace.Union(onCreate, writesOf(pkg.Program, h.Update))) > len(onCreate) {
			findings = append(findings, report.Finding{
				ID: catalog.CreatedUpdatedEventKind, At: h.CreateAt,
				Message: "the Add and Update handlers make different API writes, so an edit made while the controller is down, replayed as an Add, is never applied",
				Path:    []trace.Note{{At: pkg.Source.PlaceOf(h.Update), Text: "the handler for updates"}},
			})
		}
	}
	return findings
}

// writesOf returns the functions through which one writes to the API server, directly or not.
func writesOf(program *ir.Program, root *ir.Func) []ir.FuncName {
	var writes []ir.FuncName
	for queue, i := []*ir.Func{root}, 0; i < len(queue); i++ {
		for _, b := range queue[i].Blocks {
			for _, in := range b.Instrs {
				if in.Call != nil && in.Call.Model.Effect.Traits()&ir.WritesAPI != 0 {
					writes = trace.With(writes, in.Call.Name)
				}
			}
		}
		for name := range queue[i].References {
			if callee := program.Func(name); callee != nil && callee.Traits&ir.WritesAPI != 0 {
				queue = trace.With(queue, callee)
			}
		}
	}
	return writes
}

package explore

import (
	"slices"

	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
)

type dereference struct {
	at     site
	lookup *clue
}

// checkDereference notes the first use of the nil that a lookup of a condition returned.
func (r *run) checkDereference(p *value, at site) {
	lookup := p.clues.direct(cAbsent)
	if p.kind != kZero || lookup == nil {
		return
	}
	if !slices.ContainsFunc(r.dereferences, func(d dereference) bool { return d.lookup.at == lookup.at }) {
		r.dereferences = append(r.dereferences, dereference{at, lookup})
	}
}

func (r *run) listDereferences() []trace.Dereference {
	var out []trace.Dereference
	for _, d := range r.dereferences {
		// What a function of another package does all by itself is reported there.
		if _, alone := d.lookup.at.within(d.at.ctx); alone && !r.isOwn(d.at.ctx.fn) {
			continue
		}
		found := trace.Dereference{At: r.place(d.at), Lookup: r.placeAbout(d.lookup.at, d.lookup.text)}
		if isConstantType(d.lookup.text) {
			found.Condition = d.lookup.text
		}
		if found.At.IsValid() {
			out = append(out, found)
		}
	}
	return out
}

// maxCallers is how far up the calls of the package a dereference is looked at from.
const maxCallers = 3

// exploreDereferences runs the functions that dereference a condition and that no reconciler has
// entered. It starts from their callers, which may have made sure that the condition is there.
func (e *Explorer) exploreDereferences() {
	var pending []*ir.Func
	for _, fn := range e.pkg.Funcs {
		if fn.Traits&ir.Derefs != 0 && fn.Blocks != nil && !e.covered[fn.Name] {
			pending = append(pending, fn)
		}
	}
	if len(pending) == 0 {
		return
	}
	callers := map[ir.FuncName][]*ir.Func{}
	for _, fn := range e.pkg.Funcs {
		for name := range fn.References {
			if !inTest(fn) {
				callers[name] = appendNew(callers[name], fn)
			}
		}
	}
	through := map[ir.FuncName]bool{}
	var roots []*ir.Func
	var climb func(fn *ir.Func, height int)
	climb = func(fn *ir.Func, height int) {
		if through[fn.Name] {
			return
		}
		through[fn.Name] = true
		if len(callers[fn.Name]) == 0 || height == maxCallers {
			roots = append(roots, fn)
			return
		}
		for _, caller := range callers[fn.Name] {
			climb(caller, height+1)
		}
	}
	for _, fn := range pending {
		climb(fn, 0)
	}
	// A callback that is handed to unknown code is never entered from its parent.
	for _, fn := range append(roots, pending...) {
		if e.covered[fn.Name] {
			continue
		}
		e.protect(fn, func() {
			r := e.newRun(plan{purpose: forDereferences, budget: smallBudget, through: through})
			stopped := guarded(func() { r.execute(r.contextFor(site{}, fn), []*state{r.start(fn)}) })
			for name := range r.entered {
				e.covered[name] = true
			}
			if stopped == nil {
				e.out.Dereferences = append(e.out.Dereferences, r.listDereferences()...)
			}
		})
	}
}

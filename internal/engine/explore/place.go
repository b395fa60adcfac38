package explore

import (
	"cmp"
	"go/token"
	"slices"

	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
)

// A Locator turns the position of an instruction in the package being analyzed into the place of
// its syntax. It returns the zero place if there is none.
type Locator func(file string, pos ir.Pos, op ir.Op) trace.Place

func (e *Explorer) placeIn(fn *ir.Func, pos ir.Pos, op ir.Op) trace.Place {
	if pos.Line == 0 {
		return trace.Place{}
	}
	file := fn.Package().Files[pos.File]
	if e.isOwn(fn) {
		return e.locate(file, pos, op)
	}
	return trace.Place{Position: token.Position{Filename: file, Line: int(pos.Line), Column: int(pos.Col)}, Func: fn.Short}
}

func (e *Explorer) isOwn(fn *ir.Func) bool { return fn.Package().Path == e.pkg.Path }

func (e *Explorer) placeOfFunc(fn *ir.Func) trace.Place { return e.placeIn(fn, fn.Pos, ir.OpUnknown) }

// place returns where a site is or, if that is in another package, the call that led there.
func (e *Explorer) place(at site) trace.Place { return e.placeAbout(at, "") }

// placeAbout is like place, and also leaves any helper that was handed the given condition type.
func (e *Explorer) placeAbout(at site, condition string) trace.Place {
	for at.valid() && (!e.isOwn(at.ctx.fn) || at.ctx.depth > 0 && slices.Contains(at.ctx.handed, condition)) {
		at = at.ctx.call
	}
	if !at.valid() {
		return trace.Place{}
	}
	in := at.instruction()
	return e.placeIn(at.ctx.fn, in.Pos, in.Op)
}

// placeOfReturn is like place, and keeps apart the returns that one call stands for.
func (e *Explorer) placeOfReturn(at site) trace.Place {
	p := e.place(at)
	if !e.isOwn(at.ctx.fn) {
		p.Beyond = e.placeIn(at.ctx.fn, at.instruction().Pos, ir.OpReturn).Position
	}
	return p
}

func (e *Explorer) placeOf(at *site) trace.Place {
	if at == nil {
		return trace.Place{}
	}
	return e.place(*at)
}

// places returns the distinct places of some sites, in order.
func (e *Explorer) places(sites []site, condition string) []trace.Place {
	var out []trace.Place
	for _, at := range sites {
		if p := e.placeAbout(at, condition); p.IsValid() && !slices.Contains(out, p) {
			out = append(out, p)
		}
	}
	slices.SortFunc(out, comparePlaces)
	return out
}

func comparePlaces(a, b trace.Place) int {
	x, y := a.Position, b.Position
	return cmp.Or(cmp.Compare(x.Filename, y.Filename), cmp.Compare(x.Line, y.Line), cmp.Compare(x.Column, y.Column))
}

// calleeName names what is called at a site, as the user wrote it.
func calleeName(at site) string {
	in := at.instruction()
	switch {
	case in.Op == ir.OpSend:
		return "the send on a channel"
	case in.Call == nil || in.Call.Name == "":
		return "a call"
	}
	return ir.TypeName(in.Call.Name).Short()
}

// partName names a part of the primary's status.
func partName(part *node) string {
	if isElement(part.name) {
		return "condition " + elementType(part.name)
	}
	for part.name == "*" || part.name == arrayLength {
		part = part.parent
	}
	return part.String()
}

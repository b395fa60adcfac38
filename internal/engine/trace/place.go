package trace

import (
	"cmp"
	"go/token"
	"slices"

	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
)

// A Place is a position in the source of this package or of one that it imports.
type Place struct {
	Pos      token.Pos // valid only in the package being analyzed
	Position token.Position
	Func     string // the enclosing function, as "Type.Method" or "Func"
	// Beyond is set for a call that stands for a return in another package, and says which.
	Beyond token.Position
}

// IsValid reports whether there is a place at all.
func (p Place) IsValid() bool { return p.Position.IsValid() }

// Compare orders places by file, line and column.
func (p Place) Compare(other Place) int {
	x, y := p.Position, other.Position
	return cmp.Or(cmp.Compare(x.Filename, y.Filename), cmp.Compare(x.Line, y.Line), cmp.Compare(x.Column, y.Column))
}

// A Note is one step of an explanation.
type Note struct {
	At   Place
	Text string
}

// A Source is the package being analyzed, in which findings can be placed.
type Source struct {
	Path string
	// Locate returns the place of an instruction's syntax, or the zero place. It is safe for concurrent use.
	Locate func(file string, pos ir.Pos, op ir.Op) Place
}

// Declares reports whether a function is one of the package's own.
func (s *Source) Declares(fn *ir.Func) bool { return fn.Package().Path == s.Path }

// PlaceOf returns where a function is declared, in whichever package.
func (s *Source) PlaceOf(fn *ir.Func) Place { return s.place(fn, fn.Pos, ir.OpUnknown) }

// PlaceIn returns the place of a call in a function.
func (s *Source) PlaceIn(fn *ir.Func, pos ir.Pos) Place { return s.place(fn, pos, ir.OpCall) }

func (s *Source) place(fn *ir.Func, pos ir.Pos, op ir.Op) Place {
	if pos.Line == 0 {
		return Place{}
	}
	file := fn.Package().Files[pos.File]
	if s.Declares(fn) {
		return s.Locate(file, pos, op)
	}
	return Place{Position: token.Position{Filename: file, Line: int(pos.Line), Column: int(pos.Col)}, Func: fn.Short}
}

// Place returns where a site is or, if that is in another package, the call that led there.
func (at Site) Place() Place { return at.PlaceAbout("") }

// PlaceAbout is like Place, and also leaves any helper that was handed the given condition type:
//
//	setCondition(w, "Ready", metav1.ConditionTrue) // here, and not in setCondition
func (at Site) PlaceAbout(conditionType string) Place {
	for at.IsValid() && (!at.Context.IsOwn() || at.Context.Depth > 0 && slices.Contains(at.Context.Handed, conditionType)) {
		at = at.Context.Caller
	}
	if !at.IsValid() {
		return Place{}
	}
	in := at.Instruction()
	return at.Context.source.place(at.Context.Func, in.Pos, in.Op)
}

// PlaceOfReturn is like Place, and keeps apart the returns that one call stands for.
func (at Site) PlaceOfReturn() Place {
	p := at.Place()
	if ctx := at.Context; !ctx.IsOwn() {
		p.Beyond = ctx.source.place(ctx.Func, at.Instruction().Pos, ir.OpReturn).Position
	}
	return p
}

// Places returns the distinct places of some sites, in order, as [Site.PlaceAbout] gives them.
func Places(sites []Site, conditionType string) []Place {
	var out []Place
	for _, at := range sites {
		if p := at.PlaceAbout(conditionType); p.IsValid() {
			out = With(out, p)
		}
	}
	slices.SortFunc(out, Place.Compare)
	return out
}

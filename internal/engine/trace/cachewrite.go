package trace

import "github.com/reconcilelint/reconcilelint/internal/engine/ir"

// CacheWrites returns the package's writes to memory of an informer's objects, in any function outside tests.
func (p *Package) CacheWrites() []ir.CacheWrite {
	if p.Program == nil {
		return nil
	}
	return p.Program.Package(p.Source.Path).CacheWrites
}

// PlaceOfSpot returns the place of a spot, in whichever package, or the zero place.
func (p *Package) PlaceOfSpot(at ir.Spot) Place {
	fn := p.Program.Func(at.In)
	switch {
	case fn == nil:
		return Place{}
	case at.Call:
		return p.Source.place(fn, at.Pos, ir.OpCall)
	}
	return p.Source.place(fn, at.Pos, ir.OpStore)
}

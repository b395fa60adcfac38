package generate

import "slices"

// An Idiom is a way of writing Go that only wide programs have.
type Idiom string

// The idioms.
const (
	Counter        Idiom = "counter"
	BitMask        Idiom = "bit mask"
	FlagMap        Idiom = "map of flags"
	StepMap        Idiom = "map of steps"
	ErrorSlice     Idiom = "slice of errors"
	Iterator       Idiom = "iterator"
	MethodValue    Idiom = "method value"
	MethodExpr     Idiom = "method expression"
	ErrGroup       Idiom = "errgroup"
	ShallowCopy    Idiom = "shallow copy"
	Apply          Idiom = "server-side apply"
	OtherCondition Idiom = "second condition"
)

// Idioms lists them all.
var Idioms = []Idiom{Counter, BitMask, FlagMap, StepMap, ErrorSlice, Iterator, MethodValue, MethodExpr, ErrGroup, ShallowCopy, Apply, OtherCondition}

// chooseIdioms allows a program only a few, since one that the engine does not follow would silence the rest.
// Numbers take turns at the first, so that a small batch has them all.
func (g *generator) chooseIdioms() {
	g.allowed = []Idiom{Idioms[g.Number%len(Idioms)]}
	for range g.IntN(3) {
		g.allowed = append(g.allowed, pick(g, append([]Idiom{OtherCondition, OtherCondition}, Idioms...)...))
	}
}

// tries reports whether to use an idiom here. It draws no random number for one that is not allowed, which
// keeps the programs of [New] as they are.
func (g *generator) tries(idiom Idiom, percent int) bool {
	return slices.Contains(g.allowed, idiom) && g.percent(percent) && g.note(idiom)
}

func (g *generator) note(idiom Idiom) bool {
	if !slices.Contains(g.Idioms, idiom) {
		g.Idioms = append(g.Idioms, idiom)
	}
	return true
}

// idiomMakers holds the idioms that are statements of their own. The others are ways to spell a statement.
func (g *generator) idiomMakers() []maker {
	var makers []maker
	for _, idiom := range g.allowed {
		if m := map[Idiom]maker{
			StepMap: (*generator).stepMap, ErrorSlice: (*generator).collectErrors, Iterator: (*generator).iterate,
			ErrGroup: (*generator).group, OtherCondition: (*generator).provision,
		}[idiom]; m != nil {
			makers = append(makers, func(g *generator, s *scope) []*statement {
				g.note(idiom)
				return m(g, s)
			})
		}
	}
	return makers
}

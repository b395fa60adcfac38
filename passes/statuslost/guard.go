package statuslost

import (
	"fmt"
	"slices"
	"strings"

	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
)

// The engine forgets what a branch has shown once its arms have met, so the record holds paths on which two tests
// of one thing come out differently. No program takes those:
//
//	if relabel { r.Update(ctx, w) }
//	if relabel { w.Status.Endpoint = endpoint }
//
// This file tells which branches may be tied in that way.

// A guard is an edge of a branch that a site lies behind.
type guard struct {
	branch *trace.Branch
	edge   int
}

func (g guard) isLost() bool { return g.branch.Edges[g.edge].Provenance.Kinds()&trace.FromLost != 0 }

// guards finds the guards of sites, and what those test.
type guards struct {
	bySite   map[trace.Site][]guard
	subjects map[*trace.Branch]string
}

func newGuards() *guards {
	return &guards{bySite: map[trace.Site][]guard{}, subjects: map[*trace.Branch]string{}}
}

// of returns the guards of a site and of the calls that led there. Tests of errors are left out, since the engine
// keeps those paths apart.
func (gs *guards) of(at trace.Site) []guard {
	found, known := gs.bySite[at]
	if known || !at.IsValid() {
		return found
	}
	found = slices.Clone(gs.of(at.Context.Caller))
	for _, block := range at.Context.Blocks[:at.Block] {
		b := block.Branch
		if b == nil || b.TestsError || !b.Edges[0].Taken || !b.Edges[1].Taken {
			continue
		}
		for edge := range b.Edges {
			if b.IsExclusive(edge, at.Block) {
				found = append(found, guard{b, edge})
			}
		}
	}
	gs.bySite[at] = found
	return found
}

// apart returns the guards of a site that another does not have.
func (gs *guards) apart(at, other trace.Site) []guard {
	// Both lists begin at the reconciler's start, and in a long one most guards are common to them.
	mine, theirs := gs.of(at), gs.of(other)
	for len(mine) > 0 && len(theirs) > 0 && mine[0] == theirs[0] {
		mine, theirs = mine[1:], theirs[1:]
	}
	return trace.Without(mine, func(g guard) bool { return slices.Contains(theirs, g) })
}

// tied reports whether running one site may decide whether a later one runs: each is behind a branch of its own,
// and those test the same thing, or things that are both not followed.
func (gs *guards) tied(first, second trace.Site) bool {
	later := gs.apart(second, first)
	return slices.ContainsFunc(gs.apart(first, second), func(g guard) bool {
		return slices.ContainsFunc(later, func(h guard) bool {
			return g.branch != h.branch && (g.isLost() && h.isLost() || gs.subject(g.branch) == gs.subject(h.branch))
		})
	})
}

func (gs *guards) subject(b *trace.Branch) string {
	if _, known := gs.subjects[b]; !known {
		gs.subjects[b] = spell(b.At.Context, b.At.Instruction().Args[0], maxSpelled)
	}
	return gs.subjects[b]
}

// maxSpelled bounds the depth of an expression. What lies below that is taken to be alike.
const maxSpelled = 16

// spell names what an operand is computed from, so that two expressions about the same thing get the same name. It
// leaves out negation, length, the relation of a comparison and constants, which have the empty name.
func spell(ctx *trace.Context, op ir.Operand, depth int) string {
	switch {
	case op < 0:
		return ""
	case op == 0 || depth == 0:
		return "?"
	case int32(op) <= ctx.Func.Params && ctx.Depth > 0:
		if in := ctx.Caller.Instruction(); in.Call != nil && in.Call.Name == ctx.Func.Name && int(op) <= len(in.Args) {
			return spell(ctx.Caller.Context, in.Args[op-1], depth-1)
		}
	}
	in, block := definition(ctx.Func, op)
	if in == nil {
		return fmt.Sprint(ctx.ID, "#", op)
	} else if in.Op == ir.OpAlloc {
		name := fmt.Sprint(ctx.ID, "#", op)
		if i := slices.IndexFunc(block.Instrs, func(in ir.Instr) bool { return in.Op == ir.OpStore && in.Args[0] == op }); i >= 0 {
			name += "=" + spell(ctx, block.Instrs[i].Args[1], depth-1) // what the variable is declared with
		}
		return name
	}
	args := in.Args
	if in.Op == ir.OpCompare && block.LoopHead {
		args = args[1:] // a loop runs if there is anything to range over
	}
	var names []string
	for _, arg := range args {
		if name := spell(ctx, arg, depth-1); name != "" {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	switch from := strings.Join(names, ","); in.Op {
	case ir.OpCall:
		return fmt.Sprint(in.Call.Name, "(", from, ")")
	case ir.OpField, ir.OpFieldAddr:
		// Copies of an object have the same fields, so the variable is left out.
		return string(in.Field.Key())
	case ir.OpUnknown:
		return "?" + from
	default:
		return from
	}
}

// definition returns the instruction that sets a register, or nil for a parameter or a phi.
func definition(fn *ir.Func, register ir.Operand) (*ir.Instr, *ir.Block) {
	if def := fn.Definition(register); def.Instr != nil {
		return def.Instr, &fn.Blocks[def.Block]
	}
	return nil, nil
}

// guessesRound reports whether an edge is taken on a value that is not followed, and passes up one of some sites:
// only the other edge leads there, or it leads straight into the body that holds it, as an operand of || does.
func guessesRound(took trace.Took, sites []trace.Site) bool {
	if took.Provenance.Kinds()&trace.FromLost == 0 {
		return false
	}
	b, other := took.Branch, 1-took.Edge
	return slices.ContainsFunc(sites, func(at trace.Site) bool {
		in := at.In(b.At.Context)
		return in.IsValid() && (b.IsExclusive(other, in.Block) || b.IsBody(other) && b.At.Context.Flow.Dominates(b.Target(other), in.Block))
	})
}

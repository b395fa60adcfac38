package createdupdated

import (
	"cmp"
	"slices"
	"strings"

	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
)

// An absence is a finding that an object does not exist yet, with the Create that ends it.
type absence struct {
	// creates are alternatives: a path makes one.
	creates []*call
	// rest is the last turn of a loop, if the Create is an earlier one.
	rest *call
	// sides are the edges taken for that reason, in the order of the paths.
	sides []side
	// key is the name that is looked for.
	key name
	// byCreate is set if it is the Create that finds out, and so a path on which that fails may have found the object.
	byCreate bool
}

// A side is one edge of a branch.
type side struct {
	branch *trace.Branch
	edge   int
	// shown is the branch to report, which may be a more telling one within the other edge.
	shown *trace.Branch
}

// absences returns the ways in which a reconciler creates an object only if it is missing.
func (p *passes) absences() []absence {
	var found []absence
	for _, c := range p.calls {
		if c.does(ir.Get, ir.Fetch) && c.succeeded != nil {
			found = append(found, p.notFound(c))
		}
	}
	for _, b := range p.Branches {
		found = append(found, p.empty(b))
	}
	found = slices.DeleteFunc(found, func(a absence) bool { return a.creates == nil })
	for _, c := range p.creates {
		if !p.followsLookup(c) {
			found = append(found, p.alreadyExists(c))
		}
	}
	return found
}

// notFound matches a Create that only the failure of a Get leads to:
//
//	if err := r.Get(ctx, key, &found); apierrors.IsNotFound(err) {
//		err = r.Create(ctx, child)
func (p *passes) notFound(get *call) absence {
	var sides []side
	for _, took := range p.failures {
		if slices.ContainsFunc(took.Provenance, get.blamedBy) {
			sides = trace.With(sides, side{took.Branch, took.Edge, took.Branch})
		}
	}
	if !p.mayHaveSequel(sides, p.creates) {
		return absence{}
	}
	var creates []*call
	last := map[*call]*call{}
	for _, c := range p.creates {
		if !get.at.LeadsTo(c.at) {
			continue
		}
		turns := p.turns(c, get)
		for _, turn := range turns {
			if turn.kind == get.kind {
				creates, last[turn] = append(creates, turn), turns[len(turns)-1]
			}
		}
	}
	if len(creates) == 0 {
		return absence{}
	}
	getFails := func(e *trace.Event) bool { _, fails := e.What.(trace.Fail); return fails && get.made(e) }
	a := absence{key: p.nameFor(get), sides: sides}
	a.creates = p.ending(a.key, trace.Without(creates, func(c *call) bool { return p.graph.ComesTo(c.failed, getFails) }))
	if get.kind == "" && (a.creates == nil || p.nameFor(a.creates[0]).like(a.key) != same) {
		return absence{}
	}
	if len(a.creates) > 0 && !slices.Contains(a.creates, last[a.creates[0]]) {
		a.rest = last[a.creates[0]]
	}

	return a
}

// turns returns a Create once for each object, if it is in a loop over a slice literal and the Get is not.
func (p *passes) turns(create, get *call) []*call {
	var turns []*call
	if create.at.Repeats() && !get.at.Repeats() {
		for _, object := range elements(p.Program, create.object()) {
			turn := *create
			turn.kind, turn.element = cmp.Or(kindOf(p.Program, object), create.kind), &object
			turns = append(turns, &turn)
		}
	}
	if turns == nil {
		return []*call{create}
	}
	return turns
}

// ending picks, from the Creates of one kind, those of the object that was looked for. If names do not tell, it
// is taken to be the last, as what comes ahead of it is retried.
func (p *passes) ending(key name, creates []*call) []*call {
	var likest []*call
	best := undecided
	for _, c := range creates {
		if like := p.nameFor(c).like(key); like > best {
			best, likest = like, []*call{c}
		} else if like == best {
			likest = append(likest, c)
		}
	}
	return trace.Without(likest, func(c *call) bool {
		return slices.ContainsFunc(likest, func(later *call) bool { return c.at.LeadsTo(later.at) })
	})
}

// followsLookup reports whether a pass asks for an object of a kind before it creates one. AlreadyExists then
// means a stale cache, and it is the lookup that decides what later passes do.
func (p *passes) followsLookup(create *call) bool {
	return slices.ContainsFunc(p.calls, func(c *call) bool {
		if c.step.Kind != trace.ReadStep || !c.at.LeadsTo(create.at) {
			return false
		} else if c.does(ir.List) {
			f := frameOf(c.at.Context)
			return p.listedBy(f, c.at.Instruction()) == create.kind.Short()
		}
		return c.succeeded != nil && c.kind == create.kind && p.nameFor(create).like(p.nameFor(c)) != different
	})
}

// alreadyExists matches a Create whose own error says that the object is there:
//
//	if err := r.Create(ctx, child); err != nil {
//		return client.IgnoreAlreadyExists(err)
//	}
func (p *passes) alreadyExists(create *call) absence {
	var failing []side
	var singledOut *trace.Branch
	for _, took := range p.failures {
		if slices.ContainsFunc(took.Provenance, create.blamedBy) && took.Reasons&ir.AlreadyExists != 0 {
			failing = trace.With(failing, side{branch: took.Branch, edge: took.Edge})
			if singledOut == nil && took.Reasons == ir.AlreadyExists {
				singledOut = took.Branch
			}
		}
	}
	a := absence{creates: []*call{create}, byCreate: true}
	for _, s := range failing {
		switch other := 1 - s.edge; {
		case singledOut == nil && !ignoresAlreadyExists(s):
		case singledOut == nil, s.branch.IsBody(other):
			a.sides = append(a.sides, side{s.branch, other, s.branch})
		default:
			a.sides = append(a.sides, side{s.branch, other, singledOut})
		}
	}
	return a
}

func ignoresAlreadyExists(s side) bool {
	return slices.ContainsFunc(s.branch.Exclusive(s.edge), func(block int32) bool {
		return slices.ContainsFunc(s.branch.At.Context.Func.Blocks[block].Instrs, func(in ir.Instr) bool {
			return in.Call != nil && in.Call.Model.Effect == ir.IgnoreError && in.Call.Model.Reasons == ir.AlreadyExists
		})
	})
}

// empty matches a Create under a test for a list without items, or for a variable that a Get has left blank:
//
//	if len(pods.Items) == 0 {
//	if found.UID == "" {
func (p *passes) empty(b *trace.Branch) absence {
	if b.TestsError || !b.Edges[0].Taken || !b.Edges[1].Taken || !slices.ContainsFunc(p.creates, func(c *call) bool { return b.Controls(0, c.at) || b.Controls(1, c.at) }) {
		return absence{}
	}
	v, edge := tested(p.Program, b)
	a, kind := absence{sides: []side{{b, edge, b}}, key: name{vague: true}}, ""
	if def := v.definition(); def != nil && def.Op == ir.OpLen {
		kind = p.elementsOf(v.frame.value(def.Args[0]))
	} else if def != nil && len(v.fields) == 2 && slices.Contains(neverBlank, v.fields[1]) && p.filledBy(v) != nil {
		kind, a.key = def.Type.Name.Short(), p.nameIn(v.frame, p.filledBy(v), maxParts)
	} else if owner, field := p.selection(v); slices.Contains(neverBlank, field) {
		kind = owner
	}
	if kind == "" || !b.Alone(edge, 0) {
		return absence{}
	}
	a.creates = p.ending(a.key, trace.Without(p.creates, func(c *call) bool { return c.kind.Short() != kind || !b.Controls(edge, c.at) }))
	return a
}

// neverBlank are fields that every stored object has.
var neverBlank = []string{"Name", "UID", "ResourceVersion", "CreationTimestamp"}

// elementsOf returns the kind of the objects in a slice that a List has filled, or "".
func (p *passes) elementsOf(items value) string {
	items, ok := source(p.Program, items)
	if !ok || len(items.fields) > 0 && !slices.Equal(items.fields, []string{"Items"}) {
		return ""
	}
	if owner, field := p.selection(items); field == "Items" {
		return listed(ir.TypeName(owner))
	}
	if call := items.call(); call != nil && call.Call.Model.Effect == ir.List {
		return p.listedBy(items.frame, call)
	}
	if def := items.definition(); def != nil && def.Op == ir.OpAlloc {
		return listed(def.Type.Name)
	}
	return ""
}

// listedBy returns the kind that a List asks for, or "". A lister returns a bare slice, and is named for the kind.
func (p *passes) listedBy(f *frame, list *ir.Instr) string {
	if kind := listed(list.Call.Result.Name); kind != "" {
		return kind
	}
	if lister, ok := strings.CutSuffix(string(list.Call.Name), "Lister.List"); ok {
		return strings.TrimSuffix(ir.TypeName(lister).Short(), "Namespace")
	}
	into, _ := source(p.Program, f.argument(list, list.Call.Model.Object))
	if def := into.definition(); def != nil {
		return listed(def.Type.Name)
	}
	return ""
}

func listed(list ir.TypeName) string {
	if kind, ok := strings.CutSuffix(list.Short(), "List"); ok {
		return kind
	}
	return ""
}

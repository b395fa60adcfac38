package sym

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
)

// A generator makes values of a few Go types, since only values of one type are ever joined.
type generator struct {
	*rand.Rand
	*Table
	roots []*Node
}

func newGenerator(seed uint64) *generator {
	t := NewTable()
	return &generator{rand.New(rand.NewPCG(seed, 0)), t, []*Node{t.Primary.Object, t.NewRoot(), t.NewRoot()}}
}

var (
	texts          = []string{"", "a", "b", "c"}
	conditionTypes = []string{"Ready", "Synced", "Degraded"}
)

func (g *generator) root() *Node { return g.roots[g.IntN(len(g.roots))] }

func (g *generator) text() *Value {
	switch g.IntN(6) {
	case 0:
		return Unknown
	case 1:
		return g.root().Child("Text").Symbol()
	}
	return String(texts[g.IntN(len(texts))])
}

func (g *generator) structure() *Value {
	v := []*Value{Zero, g.root().Symbol()}[g.IntN(2)]
	for range 1 + g.IntN(2) {
		v = g.With(v, []string{"X", "Y"}[g.IntN(2)], g.text())
	}
	return v
}

func (g *generator) list() *Value {
	l := &List{Base: []*Node{nil, g.roots[0].Child("Conditions")}[g.IntN(2)], Open: g.IntN(8) == 0}
	for range g.IntN(3) {
		l = l.Set(trace.Condition{Type: conditionTypes[g.IntN(3)], Set: ir.Absent << g.IntN(4), Edited: &trace.Site{}})
	}
	return l.Value()
}

func (g *generator) slice() *Value {
	v := &Value{Kind: KindSlice, N: 1 + g.Int64N(2)}
	for range v.N {
		v.Items = append(v.Items, g.text())
	}
	return v
}

// covers reports whether all that w may be, v may be. It is written from the meaning of the kinds, and
// not from the join.
func (g *generator) covers(v, w *Value) bool {
	switch {
	case v.Kind == KindUnknown || v.Kind == KindSymbol && v.Node.IsOpaque():
		return true
	case v.Constants() != nil:
		return w.Constants() != nil && !slices.ContainsFunc(w.Constants(), func(c *Value) bool { return !slices.ContainsFunc(v.Constants(), c.SameConstant) })
	case v.Kind == KindSymbol:
		return w.Is(v.Node)
	case v.Kind == KindStruct:
		// The primary's unassigned fields are kept although the other side is a literal, so only the rest count.
		names := FieldNames(v, w)
		if !g.Primary.Owns(v.Node) {
			names = append(names, "Unassigned")
		}
		return !slices.ContainsFunc(names, func(name string) bool { return !g.covers(v.Field(name), w.Field(name)) })
	case v.Kind == KindList:
		return (v.List.Open || !w.List.Open) && !slices.ContainsFunc(conditionTypes, func(name string) bool {
			return w.List.Get(name).States()&^v.List.Get(name).States() != 0
		})
	case v.Partial:
		return v.N <= w.N
	}
	return !w.Partial && slices.EqualFunc(v.Items, w.Items, g.covers)
}

func (g *generator) join(a, b *Value) (*Value, bool) {
	j := (&Memory{Table: g.Table}).Joiner(&Memory{Table: g.Table})
	return j.Value(a, b), j.Grew
}

func show(v *Value) string {
	text := fmt.Sprintf("{kind %d %q n=%d", v.Kind, v.Text, v.N)
	if v.Node != nil {
		text += fmt.Sprint(" node ", v.Node.ID)
	}
	for _, f := range v.Fields {
		text += " " + f.Name + ":" + show(f.Value)
	}
	for _, item := range v.Items {
		text += " " + show(item)
	}
	if v.List != nil {
		text += fmt.Sprintf(" %v base=%t open=%t", v.List.Entries, v.List.Base != nil, v.List.Open)
	}
	return text + "}"
}

func TestJoinLaws(t *testing.T) {
	for name, random := range map[string]func(*generator) *Value{
		"string": (*generator).text, "struct": (*generator).structure, "list": (*generator).list, "slice": (*generator).slice,
	} {
		t.Run(name, func(t *testing.T) {
			for seed := range uint64(2000) {
				g := newGenerator(seed)
				a, b, c := random(g), random(g), random(g)
				fail := func(law string) {
					t.Fatalf("seed %d: %s\na = %s\nb = %s\nc = %s", seed, law, show(a), show(b), show(c))
				}
				ab, grew := g.join(a, b)
				ba, _ := g.join(b, a)
				abc, _ := g.join(ab, c)
				bc, _ := g.join(b, c)
				aBC, _ := g.join(a, bc)
				if same, grew := g.join(a, a); same != a || grew {
					fail("a value joined with itself changes")
				}
				if !g.covers(ab, a) || !g.covers(ab, b) || !g.covers(abc, a) || !g.covers(abc, c) {
					fail("the join does not cover an operand")
				}
				if !grew && !g.covers(a, b) {
					fail("the join does not say that it grew, so a loop would stop early")
				}
				if _, again := g.join(ab, b); again {
					fail("joining an operand again grows, so a loop would not end")
				}
				if !g.covers(ab, ba) || !g.covers(ba, ab) {
					fail("the join is not commutative")
				}
				// Which base a struct keeps decides what later joins say of its fields, so that is left out.
				if name != "struct" && (!g.covers(abc, aBC) || !g.covers(aBC, abc)) {
					fail("the join is not associative")
				}
			}
		})
	}
}

func (g *generator) memory() *Memory {
	m := &Memory{Table: g.Table}
	for range g.IntN(6) {
		switch n := g.root(); g.IntN(5) {
		case 0:
			m.LearnEqual(n.Child("Text"), String(texts[g.IntN(2)]))
		case 1:
			m.LearnDiffers(n.Child("Text"), String(texts[g.IntN(2)]))
		case 2:
			m.Narrow(n.Child("Conditions").Symbol(), "Ready", ir.True|ir.States(g.IntN(16)))
		case 3:
			m.LearnExamined(n)
		default:
			m.SetContent(n, g.text())
		}
	}
	return m
}

func TestJoinedMemoryKnowsWhatBothDid(t *testing.T) {
	for seed := range uint64(3000) {
		g := newGenerator(seed)
		for _, n := range g.roots {
			n.Initial = Zero
		}
		a, b := g.memory(), g.memory()
		a.Share()
		joined := *a
		j := joined.Joiner(b)
		j.Heap()
		j.Finish()
		if !slices.IsSortedFunc(joined.list, compareFacts) {
			t.Fatalf("seed %d: the facts are out of order", seed)
		}
		for _, n := range g.roots {
			text, ready := n.Child("Text"), n.Child("Conditions").Element("Ready")
			equal := a.Resolve(text.Symbol())
			if !g.Same(equal, b.Resolve(text.Symbol())) {
				equal = text.Symbol()
			}
			for law, holds := range map[string]bool{
				"equal on both sides":    g.Same(joined.Resolve(text.Symbol()), equal),
				"differs on both sides":  joined.Differs(text, Zero) == (a.Differs(text, Zero) && b.Differs(text, Zero)),
				"states of either side":  joined.BeganIn(ready) == a.BeganIn(ready)|b.BeganIn(ready),
				"examined on either":     joined.Examined(n) == (a.Examined(n) || b.Examined(n)),
				"content of either side": g.covers(joined.Content(n), a.Content(n)) && g.covers(joined.Content(n), b.Content(n)),
			} {
				if !holds {
					t.Fatalf("seed %d: not kept: %s", seed, law)
				}
			}
		}
	}
}

// A state is joined by its key at one level, so values that a coarser level tells apart must differ at
// every finer one.
func TestFinerKeysRefineCoarserOnes(t *testing.T) {
	apart := 0
	for seed := range uint64(2000) {
		g := newGenerator(seed)
		g.Primary.Ready = "Ready"
		random := func() Hash {
			return (&Memory{Table: g.Table}).Keyer(false).Value(Tuple(g.text(), Bool(g.IntN(2) == 0), g.list()))
		}
		a, b := random(), random()
		if a[Fine] == b[Fine] && a[Medium] != b[Medium] || a[Medium] == b[Medium] && a[Coarse] != b[Coarse] {
			t.Fatalf("seed %d: %v and %v", seed, a, b)
		}
		apart += int(Bit(a[Coarse] != b[Coarse]))
	}
	if apart == 0 {
		t.Error("no two values were told apart by their ready condition")
	}
}

package trace

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
)

// randomTrace records forks, joins and loops as the interpreter does. Each event that is no join is a
// ReadCondition, whose Type the tests use as an instruction.
func randomTrace(rng *rand.Rand) *Reconciler {
	r := &Reconciler{}
	live, heads := []*Event{r.Record(nil, Event{})}, []*Event(nil)
	for range 30 {
		i := rng.IntN(len(live))
		switch rng.IntN(7) {
		case 0, 1:
			live = append(live, live[i])
		case 2:
			live[i] = r.Join(live[i], live[rng.IntN(len(live))])
		case 3:
			live[i] = r.Record(live[i], Event{})
			heads = append(heads, live[i])
		case 4:
			if len(heads) > 0 {
				heads[rng.IntN(len(heads))].Admit(live[i])
			}
		default:
			live[i] = r.Record(live[i], Event{What: ReadCondition{Type: string(rune('a' + rng.IntN(4)))}})
		}
	}
	for _, last := range live {
		r.Exits = append(r.Exits, &Exit{Last: last})
	}
	return r
}

// next is an automaton that tells different orders of events apart.
func next(state int, e *Event) int {
	if read, ok := e.What.(ReadCondition); ok {
		return (3*state + int(read.Type[0])) % 11
	}
	return state
}

func TestFoldAgreesWithWalkingEveryPath(t *testing.T) {
	loops := 0
	for seed := range uint64(500) {
		r := randomTrace(rand.New(rand.NewPCG(seed, 0)))
		successors := map[*Event][]*Event{}
		for _, e := range r.Events {
			successors[e.prev] = append(successors[e.prev], e)
			if e.also != nil {
				for _, other := range *e.also {
					if successors[other] = append(successors[other], e); other.index > e.index {
						loops++
					}
				}
			}
		}
		want := map[*Event][]int{}
		var walk func(e *Event, state int)
		walk = func(e *Event, state int) {
			if state = next(state, e); !slices.Contains(want[e], state) {
				want[e] = append(want[e], state)
				for _, s := range successors[e] {
					walk(s, state)
				}
			}
		}
		walk(r.Events[0], 1)

		for exit, got := range Fold(r, []int{1}, func(states []int, e *Event) (out []int) {
			for _, s := range states {
				out = With(out, next(s, e))
			}
			return out
		}) {
			if !slices.Equal(slices.Sorted(slices.Values(got)), slices.Sorted(slices.Values(want[exit.Last]))) {
				t.Fatalf("seed %d: Fold gives %v, and the paths %v", seed, got, want[exit.Last])
			}
		}
	}
	if loops == 0 {
		t.Error("no trace had a loop")
	}
}

func TestSetsAreNotChangedInPlace(t *testing.T) {
	shared := append(make([]int, 0, 8), 1, 2)
	a, b, c := With(shared, 3), Union(shared, []int{2, 4}), Without(shared, func(n int) bool { return n == 1 })
	for _, test := range []struct{ got, want []int }{{shared, []int{1, 2}}, {a, []int{1, 2, 3}}, {b, []int{1, 2, 4}}, {c, []int{2}}} {
		if !slices.Equal(test.got, test.want) {
			t.Errorf("got %v, want %v", test.got, test.want)
		}
	}
}

func TestProvenanceJoinLaws(t *testing.T) {
	const concluded = OneOff | FromAbsent | FromFailure | FromRequest
	kinds := []OriginKind{FromFailure, FromAbsent, FromWrite, FromPause, FromOtherStatus, FromCondition}
	rng := rand.New(rand.NewPCG(1, 0))
	random := func() (p Provenance) {
		for range rng.IntN(4) {
			p = p.Union(Provenance{{Kind: kinds[rng.IntN(len(kinds))], States: ir.States(rng.IntN(2))}})
		}
		return p
	}
	for range 2000 {
		a, b, c := random(), random(), random()
		want := a.Kinds()&b.Kinds() | (a.Kinds()|b.Kinds())&^concluded
		switch {
		case !slices.Equal(a.Join(a), a):
			t.Fatalf("not idempotent on %b", a.Kinds())
		case a.Join(b).Kinds() != want || b.Join(a).Kinds() != want:
			t.Fatalf("%b and %b give %b and %b, not %b", a.Kinds(), b.Kinds(), a.Join(b).Kinds(), b.Join(a).Kinds(), want)
		case a.Join(b).Join(c).Kinds() != a.Join(b.Join(c)).Kinds():
			t.Fatalf("not associative on %b, %b and %b", a.Kinds(), b.Kinds(), c.Kinds())
		}
	}
}

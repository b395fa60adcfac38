package execcheck

import (
	"cmp"
	"flag"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/reconcilelint/reconcilelint/internal/evaluation/execcheck/generate"
	"github.com/reconcilelint/reconcilelint/internal/evaluation/execcheck/protocol"
	"github.com/reconcilelint/reconcilelint/internal/evaluation/execcheck/scratch"
)

var shown = flag.Int("show", 2, "how many programs to print for each kind of fault")

// A tally counts verdicts, and keeps one example of each fault in each program.
type tally struct {
	counts map[Verdict]int
	total  int
	// byIdiom counts again for each idiom of a program.
	byIdiom map[generate.Idiom]share
	// narrow and wide do so for the two series.
	narrow, wide share
	examples     map[Verdict]map[int]example
}

// A share is how many verdicts are of the two kinds that tell how much the engine claims.
type share struct{ confirmed, unknown, total int }

func (s share) with(v Verdict) share {
	return share{s.confirmed + count(v == Confirmed), s.unknown + count(v == Unknown), s.total + 1}
}

type example struct {
	sample
	text string
}

func newTally() *tally {
	return &tally{counts: map[Verdict]int{}, byIdiom: map[generate.Idiom]share{}, examples: map[Verdict]map[int]example{}}
}

func (t *tally) add(v Verdict, s sample, describe func() string) {
	t.counts[v]++
	t.total++
	if s.Wide {
		t.wide = t.wide.with(v)
	} else {
		t.narrow = t.narrow.with(v)
	}
	for _, idiom := range s.Idioms {
		t.byIdiom[idiom] = t.byIdiom[idiom].with(v)
	}
	if _, seen := t.examples[v][s.Number]; seen || !slices.Contains(Faults, v) {
		return
	}
	if t.examples[v] == nil {
		t.examples[v] = map[int]example{}
	}
	t.examples[v][s.Number] = example{s, describe()}
}

func (t *tally) table(verdicts ...Verdict) string {
	var b strings.Builder
	for _, v := range verdicts {
		fmt.Fprintf(&b, "\n%9d %s", t.counts[v], v)
		if n := len(t.examples[v]); n > 0 {
			fmt.Fprintf(&b, ", in %d programs", n)
		}
	}
	return b.String()
}

func (t *tally) idiomTable() string {
	var b strings.Builder
	for _, idiom := range generate.Idioms {
		s := t.byIdiom[idiom]
		fmt.Fprintf(&b, "\n%9d confirmed and %6d unknown of %6d: %s", s.confirmed, s.unknown, s.total, idiom)
	}
	return b.String()
}

func (t *tally) reportFaults(test *testing.T, faults ...Verdict) {
	test.Helper()
	for _, v := range faults {
		reportShortest(test, string(v), unexpected(test, string(v), slices.Collect(maps.Values(t.examples[v]))))
	}
}

func reportShortest(t *testing.T, fault string, examples []example) {
	t.Helper()
	slices.SortFunc(examples, func(a, b example) int {
		return cmp.Or(len(a.Main.Lines)-len(b.Main.Lines), a.Number-b.Number)
	})
	for _, e := range examples[:min(len(examples), *shown)] {
		t.Errorf("%s: -wide=%t -seed=%d -first=%d -programs=1\n%s%s", fault, e.Wide, e.Seed, e.Number, listing(e.Main), e.text)
	}
	if len(examples) > *shown {
		t.Errorf("%s: %d more programs", fault, len(examples)-*shown)
	}
}

func describeRun(run protocol.Run) string {
	return fmt.Sprintf("run:    fast=%t large=%t size=%d image=%q, failures %+v, returns at lines %v\nstored: %+v\n",
		run.Start.Fast, run.Start.Large, run.Start.Size, run.Start.Image, run.Failures, run.Returns, run.Stored)
}

func describeExits(exits ...scratch.Exit) string {
	var b strings.Builder
	for _, e := range exits {
		fmt.Fprintf(&b, "engine: %s exit at line %d, returning at %d, exempt %q, cause %q at %d, stores %+v\n",
			e.Class, e.Location.Line, e.Return.Line, e.Exempt, e.Cause.Message, e.Cause.Location.Line, e.Stored)
	}
	return b.String()
}

package stress

import (
	"os"
	"slices"
	"testing"
	"time"

	"github.com/reconcilelint/reconcilelint/internal/evaluation/execcheck/scratch"
	"github.com/reconcilelint/reconcilelint/internal/report/catalog"
)

// The caps are far above what any shape needs, so that only a blow-up reaches them on a busy machine.
const (
	timeCap   = 2 * time.Minute
	memoryCap = 1 << 30
)

const planted catalog.ID = "observedgen/stale-write"

// A demand is how much the engine must make of a shape.
type demand int

const (
	mustUnderstand demand = iota
	mustFind              // the planted bug, though it may leave a gap
	mayGiveUp             // if it says so, and why
)

var hardShapes = []struct {
	template string
	size     int
	demand   demand
}{
	{"edits", 64, mustUnderstand},
	{"flags", 64, mustUnderstand},
	{"errors", 12, mustUnderstand},
	{"errors", 32, mustUnderstand},
	{"errors", 64, mayGiveUp},
	{"optionalparts", 12, mustUnderstand},
	{"optionalparts", 40, mustUnderstand},
	{"cleanups", 64, mustUnderstand},
	{"defers", 4, mustUnderstand},
	{"defers", 64, mayGiveUp},
	{"diamond", 6, mustUnderstand},
	{"diamond", 30, mustFind},
	{"sidediamond", 30, mustFind},
	{"idlediamond", 30, mustUnderstand},
	{"chain", 30, mustUnderstand},
	{"chain", 200, mayGiveUp},
	{"recursion", 0, mustFind},
	{"steplist", 50, mustUnderstand},
	{"callbacks", 0, mustUnderstand},
	{"deferloop", 0, mustUnderstand},
	{"deferrangefunc", 0, mayGiveUp},
	{"rangefunc", 0, mustUnderstand},
	{"recover", 0, mustUnderstand},
	{"goto", 0, mustUnderstand},
	{"cyclicscope", 0, mustUnderstand},
	{"decorator", 0, mustUnderstand},
	{"parts", 300, mustFind},
	{"reconcilers", 100, mustUnderstand},
	{"branches", 200, mustUnderstand},
}

func TestEveryTemplateIsUsedAndHasABugToPlant(t *testing.T) {
	used := map[string]bool{"common.tmpl": true}
	for _, test := range hardShapes {
		used[test.template+".tmpl"] = true
		correct, flawed := shape{test.template, test.size, false}, shape{test.template, test.size, true}
		if correct.source(t) == flawed.source(t) {
			t.Errorf("%s is the same with the bug planted", correct.name())
		}
	}
	files, err := os.ReadDir("testdata")
	if err != nil {
		t.Fatal(err)
	}
	for _, f := range files {
		if !used[f.Name()] {
			t.Errorf("no shape uses %s", f.Name())
		}
	}
}

func TestHardShapes(t *testing.T) {
	m := scratch.New(t)
	m.Timeout = timeCap
	for _, test := range hardShapes {
		correct, flawed := shape{test.template, test.size, false}, shape{test.template, test.size, true}
		t.Run(correct.name(), func(t *testing.T) {
			findings, _ := analyze(t, m, correct, test.demand)
			for _, f := range findings {
				t.Errorf("false alarm: %+v", f)
			}

			findings, understood := analyze(t, m, flawed, test.demand)
			if len(findings) == 0 && (understood || test.demand == mustFind) {
				t.Errorf("the planted bug is not found, and understood is %t", understood)
			}
			for _, f := range findings {
				if f.ID != planted {
					t.Errorf("false alarm beside the planted bug: %+v", f)
				}
			}
		})
	}
}

// analyze returns the findings on a shape, and whether its reconciler is understood.
func analyze(t *testing.T, m *scratch.Module, s shape, d demand) ([]scratch.Finding, bool) {
	t.Helper()
	dir := s.write(t, m)
	findings, cost := m.Lint(t, dir)
	t.Logf("%s: %d findings, %v of CPU, %d MB", dir, len(findings), cost.CPU.Round(time.Millisecond), cost.PeakBytes/1e6)
	if cost.PeakBytes > memoryCap {
		t.Errorf("%s: the peak is over the cap of %d MB", dir, memoryCap/1_000_000)
	}

	reconcilers, _ := m.Inspect(t, dir)
	i := slices.IndexFunc(reconcilers, func(r scratch.Reconciler) bool { return r.Name == "Reconciler.Reconcile" })
	if i < 0 {
		t.Fatalf("%s: the reconciler is not among %+v", dir, reconcilers)
	}
	r := reconcilers[i]
	switch {
	case r.Understood:
	case d == mustUnderstand:
		t.Errorf("%s: not understood: %+v", dir, r.Gaps)
	case len(r.Gaps) == 0 || r.Gaps[0].Message == "":
		t.Errorf("%s: not understood, with no reason given", dir)
	default:
		t.Logf("%s: not understood: %s", dir, r.Gaps[0].Message)
	}
	return findings, r.Understood
}

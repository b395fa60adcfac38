package output

import (
	"regexp"
	"strings"
	"testing"

	"github.com/reconcilelint/reconcilelint/internal/command/display"
	"github.com/reconcilelint/reconcilelint/internal/command/outcome"
	"github.com/reconcilelint/reconcilelint/internal/report"
	"github.com/reconcilelint/reconcilelint/internal/report/catalog"
)

func TestTerminalShowsOneExitOnce(t *testing.T) {
	r := sample(t, 3)
	r.Screen = display.Screen{Terminal: true}
	p := r.Run.Packages[0]
	// The other rule has the first exit too, but leads with one of its own.
	for _, line := range []int{3, 5} {
		f := p.Findings[0]
		f.ID, f.Level, f.Message, f.At.Position.Line, f.Strength = catalog.ObservedGenStaleWrite, catalog.Error, "generation stays old", line, report.Strength(line)
		p.Findings = append(p.Findings, f)
	}
	alone := p.Findings[0]
	alone.ID, alone.Exit, alone.At.Position.Line = catalog.StatusLostUnsaved, false, 2
	p.Findings = append(p.Findings, alone)
	r.Findings = r.Run.Findings(func(*outcome.Package, report.Reported) bool { return false })

	_, got, _ := strings.Cut(written(t, r, Text), "\n\n")
	want := regexp.MustCompile(`^my op,1.go:3:21: error \[observedgen/stale-write\] \[earlyexit/failure\]
  - generation stays old \(and 1 more exit\)
  - Ready stays True \(and 1 more exit\)
     3 \| if s.*
       \| +\^
  path  line 1 +deploy fails
 +\S+ +status is written
  also  line 4 +scale fails \(only earlyexit\)
        line 5 +deploy fails \(only observedgen\)
  why   - (.+\n)+  mend  - (.+\n)+  -fix  lower Ready\n\n$`)
	if len(r.Findings) != 3 || !want.MatchString(got) {
		t.Errorf("after the first of %d findings, got:\n%s", len(r.Findings), got)
	}
}

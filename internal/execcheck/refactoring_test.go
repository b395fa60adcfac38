package execcheck

import (
	"fmt"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/reconcilelint/reconcilelint/internal/execcheck/generate"
	"github.com/reconcilelint/reconcilelint/internal/execcheck/scratch"
)

// A variant is the batch after a refactoring.
type variant struct {
	name   string
	change func(*generate.Program)
	// samePlaces says that findings must stay on their statements. Otherwise only the cases must
	// stay, as the rules put a finding on the innermost return in the package being analyzed.
	samePlaces bool

	batch []sample
}

func TestRefactoringChangesNoFinding(t *testing.T) {
	extract := func(p *generate.Program) { p.Extract(*seed) }
	original := &variant{name: "original", change: unchanged}
	control := &variant{name: "unbumped", change: (*generate.Program).DropBumps}
	refactorings := []*variant{
		{name: "rename", change: (*generate.Program).Rename, samePlaces: true},
		{name: "switch", change: (*generate.Program).UseSwitches, samePlaces: true},
		{name: "extract", change: extract},
		{name: "move", change: (*generate.Program).MoveHelpers},
	}
	m := scratch.New(t)
	for _, v := range append(refactorings, original, control) {
		v.batch = write(t, m, "variants/"+v.name, v.change)
	}
	all, _ := m.Lint(t, "-strict", "./variants/...")
	findings := map[string][]scratch.Finding{}
	for _, f := range all {
		file := strings.Replace(f.Location.File, "/helpers/", "/", 1)
		findings[file] = append(findings[file], f)
	}

	// compare returns the programs whose findings differ, and counts those whose text does.
	compare := func(v *variant) (differing []example, rewritten int) {
		for i, after := range v.batch {
			before := original.batch[i]
			rewritten += count(before.Main.Text != after.Main.Text)
			if !slices.Equal(summary(before, findings[before.file], v.samePlaces), summary(after, findings[after.file], v.samePlaces)) {
				differing = append(differing, example{before, describeFindings(findings[before.file]) + "becomes\n" +
					listing(after.Main) + listing(after.Helpers) + describeFindings(findings[after.file])})
			}
		}
		return differing, rewritten
	}

	reported := 0
	for _, s := range original.batch {
		reported += len(findings[s.file])
	}
	t.Logf("%d programs with %d findings", len(original.batch), reported)
	for _, v := range refactorings {
		t.Run(v.name, func(t *testing.T) {
			differing, rewritten := compare(v)
			t.Logf("%d programs rewritten, %d with other findings", rewritten, len(differing))
			reportShortest(t, "findings change", differing)
			if len(v.batch) >= 20 && rewritten*3 < len(v.batch) {
				t.Error("the refactoring applies to too few programs")
			}
		})
	}
	if differing, _ := compare(control); len(control.batch) >= 20 && len(differing)*4 < len(control.batch) {
		t.Errorf("dropping every bump changes the findings of only %d programs, so the check can hardly fail", len(differing))
	}
}

func summary(s sample, findings []scratch.Finding, places bool) []string {
	var all []string
	for _, f := range findings {
		text := string(f.ID)
		if places {
			text += fmt.Sprint(" on statement ", s.Main.Lines[f.Location.Line].Statement)
		}
		all = append(all, text)
	}
	slices.Sort(all)
	if places {
		return all
	}
	return slices.Compact(all)
}

func describeFindings(findings []scratch.Finding) string {
	var b strings.Builder
	for _, f := range findings {
		fmt.Fprintf(&b, "finding: %s line %d: %s\n", path.Base(path.Dir(f.Location.File)), f.Location.Line, f.ID)
	}
	return b.String()
}

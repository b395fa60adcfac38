package execcheck

import (
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/reconcilelint/reconcilelint/internal/command/display"
	"github.com/reconcilelint/reconcilelint/internal/evaluation/execcheck/generate"
	"github.com/reconcilelint/reconcilelint/internal/evaluation/execcheck/scratch"
	"github.com/reconcilelint/reconcilelint/internal/report/catalog"
)

// A variant is the batch after a refactoring.
type variant struct {
	name   string
	change func(*generate.Program)
	// samePlaces says that findings must stay on their statements. Otherwise only the cases must
	// stay, as the rules put a finding on the innermost return in the package being analyzed.
	samePlaces bool
	// rare says that most programs have nothing for it to change.
	rare bool
	// mends has the cases whose findings it may take away, though it must bring no new one.
	mends []catalog.ID

	batch []sample
}

func TestRefactoringChangesNoFinding(t *testing.T) {
	original := &variant{name: "original", change: unchanged}
	control := &variant{name: "nogeneration", change: (*generate.Program).DropObservedGeneration}
	refactorings := []*variant{
		{name: "rename", change: (*generate.Program).Rename, samePlaces: true},
		{name: "switch", change: (*generate.Program).UseSwitches, samePlaces: true},
		{name: "conditions", change: (*generate.Program).RenameConditions, samePlaces: true, rare: true},
		{name: "fields", change: (*generate.Program).RenameFields, samePlaces: true},
		// A step that follows a re-fetch acts on the newer generation, which is then the right one to record.
		// One that follows a failure may be a fallback, which needs no retry.
		{name: "steps", change: (*generate.Program).InsertSteps, samePlaces: true, mends: []catalog.ID{catalog.ObservedGenWrongValue, catalog.RequeueDropped}},
		{name: "extract", change: (*generate.Program).Extract},
		{name: "move", change: (*generate.Program).MoveHelpers},
	}
	m := scratch.New(t)
	source, err := os.ReadFile(filepath.Join(m.Dir, "api", "api.go"))
	if err != nil {
		t.Fatal(err)
	}
	for dir, text := range generate.RenamedAPIs(string(source)) {
		m.Write(t, dir+"/api.go", text)
	}
	for _, v := range append(refactorings, original, control) {
		v.batch = write(t, m, "variants/"+v.name, v.change)
	}
	all, _ := m.Lint(t, "-strict", "./variants/...")
	findings := map[string][]scratch.Finding{}
	for _, f := range all {
		file := strings.Replace(f.Location.File, "/helpers/", "/", 1)
		findings[file] = append(findings[file], f)
	}

	reconcilers, _ := m.Inspect(t, "./variants/original/...", "./variants/extract/...", "./variants/move/...")
	outcomes := map[string]map[scratch.Exit]bool{}
	for _, r := range reconcilers {
		outcomes[r.Location.File] = outcomesOf(r)
	}

	// compare returns the programs whose findings differ. It counts those whose text does, and those in
	// which the same outcomes only share their returns in another way.
	compare := func(v *variant) (differing []example, rewritten, regrouped int) {
		for i, after := range v.batch {
			before := original.batch[i]
			rewritten += count(before.Main.Text != after.Main.Text)
			was, is := findings[before.file], findings[after.file]
			was = slices.DeleteFunc(slices.Clone(was), func(f scratch.Finding) bool {
				return slices.Contains(v.mends, f.ID) && !slices.Contains(summary(after, is, true), summary(before, []scratch.Finding{f}, true)[0])
			})
			switch {
			case slices.Equal(summary(before, was, v.samePlaces), summary(after, is, v.samePlaces)):
			case !v.samePlaces && maps.Equal(outcomes[before.file], outcomes[after.file]) && accountsFor(was, is) && accountsFor(is, was):
				regrouped++
			default:
				differing = append(differing, example{before, describeFindings(was) + "becomes\n" +
					listing(after.Main) + listing(after.Helpers) + describeFindings(is)})
			}
		}
		return differing, rewritten, regrouped
	}

	reported := 0
	for _, s := range original.batch {
		reported += len(findings[s.file])
	}
	t.Logf("%d programs with %d findings", len(original.batch), reported)
	for _, v := range refactorings {
		t.Run(v.name, func(t *testing.T) {
			differing, rewritten, regrouped := compare(v)
			t.Logf("%d programs rewritten, %d with other findings, %d with a case behind another on a shared return", rewritten, len(differing), regrouped)
			reportShortest(t, "findings change", unexpected(t, v.name, differing))
			if len(v.batch) >= 20 && (rewritten == 0 || !v.rare && rewritten*3 < len(v.batch)) {
				t.Error("the refactoring applies to too few programs")
			}
		})
	}
	if differing, _, _ := compare(control); len(control.batch) >= 20 && len(differing)*4 < len(control.batch) {
		t.Errorf("never setting observedGeneration changes the findings of only %d programs, so the check can hardly fail", len(differing))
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

// outcomesOf returns what the exits of a reconciler do, without their places.
func outcomesOf(r scratch.Reconciler) map[scratch.Exit]bool {
	outcomes := map[scratch.Exit]bool{}
	for _, e := range r.Exits {
		e.Location, e.Return, e.Cause.Location = display.Location{}, display.Location{}, display.Location{}
		e.Cause.Message = ""
		outcomes[e] = true
	}
	return outcomes
}

// accountsFor reports whether each case of the others is among some findings, or may stand behind one. A
// return gets one finding from each rule, and a refactoring can make two exits share a return.
func accountsFor(findings, others []scratch.Finding) bool {
	return !slices.ContainsFunc(others, func(other scratch.Finding) bool {
		return !slices.ContainsFunc(findings, func(f scratch.Finding) bool {
			return f.ID == other.ID || onReturn(f.ID) && onReturn(other.ID) && f.ID.Rule() == other.ID.Rule() && f.ID.Rank() < other.ID.Rank()
		})
	})
}

func onReturn(id catalog.ID) bool {
	return id.Rule() == catalog.EarlyExit || slices.Contains([]catalog.ID{
		catalog.ObservedGenStaleWrite, catalog.ObservedGenUnrecorded, catalog.ObservedGenTerminal, catalog.ObservedGenPartial,
		catalog.RequeueDropped, catalog.RequeueStatusError, // on the call, for a helper in another package
	}, id)
}

func describeFindings(findings []scratch.Finding) string {
	var b strings.Builder
	for _, f := range findings {
		fmt.Fprintf(&b, "finding: %s line %d: %s\n", path.Base(path.Dir(f.Location.File)), f.Location.Line, f.ID)
	}
	return b.String()
}

package conditionset

import (
	"fmt"
	"slices"

	"golang.org/x/tools/go/analysis"

	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
	"github.com/reconcilelint/reconcilelint/internal/report"
	"github.com/reconcilelint/reconcilelint/internal/report/catalog"
	"github.com/reconcilelint/reconcilelint/internal/report/fix"
	"github.com/reconcilelint/reconcilelint/internal/report/spelling"
)

// Analyzer is the conditionset rule.
var Analyzer = report.NewAnalyzer(catalog.ConditionSet, check)

func check(pass *analysis.Pass, pkg *trace.Package) []report.Finding {
	m := fix.New(pass, pkg)
	var findings []report.Finding
	for _, d := range pkg.Dereferences {
		what := "the condition"
		if d.Condition != "" {
			what = "condition " + d.Condition
		}
		findings = append(findings, report.Finding{
			ID: catalog.ConditionSetNilDeref, At: d.At, Subject: d.Condition,
			Message: what + " may be absent here, and then this dereferences nil and panics",
			Path:    []trace.Note{{At: d.Lookup, Text: "the lookup returns nil for an absent condition"}},
			Fixes:   fixDereference(m, d),
		})
	}
	for _, r := range pkg.Reconcilers {
		findings = slices.Concat(findings, neverSet(m, r), absentDiffers(r), notInList(r))
	}
	return findings
}

func neverSet(m *fix.Fixer, r *trace.Reconciler) []report.Finding {
	if !r.Conditions.Owned || r.Conditions.Open {
		return nil
	}
	var findings []report.Finding
	for _, read := range r.Conditions.Reads {
		if read.Provided {
			continue
		}
		f := report.Finding{
			ID: catalog.ConditionSetNeverSet, At: read.At, Subject: read.Condition,
			Message:   fmt.Sprintf("%s's condition %s is read but nothing writes it, so it is always absent", r.Kind, read.Condition),
			Unwritten: &trace.ConditionKey{Object: r.Primary, Condition: read.Condition},
		}
		if near := nearSpelling(read.Condition, r.Conditions.Written); near != "" {
			f.Message += fmt.Sprintf("; did you mean %s?", near)
			f.Fixes = fixSpelling(m, read, near)
		}
		findings = append(findings, f)
	}
	return findings
}

// nearSpelling returns the written condition that a slip of the hand could have turned into name, or "".
func nearSpelling(name string, written []string) string {
	if len(written) == 0 {
		return ""
	}
	if near, edits := spelling.Nearest(name, written); edits <= min(2, len(name)/4) {
		return near
	}
	return ""
}

func absentDiffers(r *trace.Reconciler) []report.Finding {
	var findings []report.Finding
	for _, s := range r.Conditions.Splits {
		if len(r.Conditions.Initial) == 0 || slices.Contains(r.Conditions.Initial, s.Condition) || s.Initializes || s.Cosmetic {
			continue
		}
		findings = append(findings, report.Finding{
			ID: catalog.ConditionSetAbsentDiffers, At: s.Read, Subject: s.Condition,
			Message: fmt.Sprintf("%s's condition %s is not initialized and may be absent here, which takes another branch than Unknown", r.Kind, s.Condition),
			Path:    []trace.Note{{At: s.Branch, Text: "the branch"}, {At: s.Unknown, Text: s.Condition + " is made Unknown here"}},
		})
	}
	return findings
}

func notInList(r *trace.Reconciler) []report.Finding {
	var findings []report.Finding
	for _, s := range r.Conditions.Summaries {
		why := "the list may not be initialized yet, so an empty list comes out as ready"
		if s.Missing != "" {
			why = s.Missing + " is not in the initial list, so a pass that stops before it comes out as ready"
		}
		findings = append(findings, report.Finding{
			ID: catalog.ConditionSetNotInList, At: s.At, Subject: s.Missing, Path: s.Path,
			Message: fmt.Sprintf("%s's %s is raised when all present conditions are True, and %s", r.Kind, r.Ready, why),
		})
	}
	return findings
}

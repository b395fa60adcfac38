package conditionset

import (
	"cmp"
	"fmt"
	"go/constant"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
	"github.com/reconcilelint/reconcilelint/internal/engine/model"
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
	for _, r := range pkg.Reconcilers {
		findings = slices.Concat(findings, nilDereferences(m, &r.Trace), neverSet(m, r, ownsKind(pass, r)), absentDiffers(r), notInList(r))
	}
	for _, helper := range pkg.Helpers {
		findings = append(findings, nilDereferences(m, helper)...)
	}
	return findings
}

// A dereference uses a condition that its lookup may not have found.
type dereference struct {
	at, lookup    trace.Place
	conditionType string // empty if that is not a constant
}

// nilDereferences finds the first use of each nil that a lookup of a condition returns:
//
//	c := meta.FindStatusCondition(w.Status.Conditions, "Synced")
//	if c.Status == metav1.ConditionTrue {
func nilDereferences(m *fix.Fixer, t *trace.Trace) []report.Finding {
	var findings []report.Finding
	seen := map[trace.Site]bool{}
	for e, use := range trace.All[trace.NilCondition](t) {
		lookup := use.Lookup
		if seen[lookup.At] {
			continue
		}
		seen[lookup.At] = true
		d, what := dereference{at: e.At.Place(), lookup: lookup.At.PlaceAbout(lookup.Text)}, "the condition"
		// What a function of another package does all by itself is reported there.
		if !d.at.IsValid() || lookup.At.Within(e.At.Context) && !e.At.Context.IsOwn() {
			continue
		}
		if trace.IsConstantType(lookup.Text) {
			d.conditionType, what = lookup.Text, "condition "+lookup.Text
		}
		findings = append(findings, report.Finding{
			ID: catalog.ConditionSetNilDeref, At: d.at, Subject: d.conditionType,
			Message: what + " may be absent here, and then this dereferences nil and panics",
			Path:    []trace.Note{{At: d.lookup, Text: "the lookup returns nil for an absent condition"}},
			Fixes:   fixDereference(m, d),
		})
	}
	return findings
}

// A read is a lookup or a comparison of a condition.
type read struct {
	at            trace.Place
	conditionType string
}

// neverSet finds the conditions that are read and that nothing writes, in a reconciler that looks after the
// conditions itself and writes none unseen:
//
//	if meta.IsStatusConditionTrue(w.Status.Conditions, "Synched") {
func neverSet(m *fix.Fixer, r *trace.Reconciler, ownsKind bool) []report.Finding {
	if all := &r.Conditions; all.Writes[r.Ready] == nil && len(all.Initial) == 0 || all.Open || r.Escaped {
		return nil
	}
	sites := map[string][]trace.Site{}
	for e, read := range trace.All[trace.ReadCondition](&r.Trace) {
		if !isForOtherKinds(m.Engine.Program, r, e.At, read.Type) {
			sites[read.Type] = trace.With(sites[read.Type], e.At)
		}
	}
	var findings []report.Finding
	for name := range sites {
		// The conditions of another project's kind have writers out of sight, so only a slip of the hand is known.
		if isProvided(m, r, name) || isRetired(m.Info, name) || !ownsKind && nearSpelling(name, r.Conditions.Written()) == "" {
			continue
		}
		for _, at := range trace.Places(sites[name], name) {
			f := report.Finding{
				ID: catalog.ConditionSetNeverSet, At: at, Subject: name,
				Message:   fmt.Sprintf("%s's condition %s is read but nothing writes it, so it is always absent", r.Kind, name),
				Unwritten: &trace.ConditionKey{Object: r.Primary, Condition: name},
			}
			if near := nearSpelling(name, r.Conditions.Written()); near != "" {
				f.Message += fmt.Sprintf("; did you mean %s?", near)
				f.Fixes = fixSpelling(m, read{at, name}, near)
			}
			findings = append(findings, f)
		}
	}
	return findings
}

// isProvided reports whether a set lists a condition, the settings call it external, or something in the package
// or its imports may write it.
func isProvided(m *fix.Fixer, r *trace.Reconciler, name string) bool {
	for range m.Engine.Program.Writers(name, r.Shape) {
		return true
	}
	all := &r.Conditions
	return slices.Contains(all.Written(), name) || all.Declared[name] || all.Initial[name] || slices.Contains(all.Delegated, name) ||
		slices.Contains(m.Settings.For(r.Primary).ExternalConditions, name)
}

// isRetired reports whether the package spells a condition by a constant whose name says that an earlier release wrote it:
//
//	if meta.IsStatusConditionTrue(w.Status.Conditions, legacyConditionSeeded) {
func isRetired(info *types.Info, name string) bool {
	for _, object := range info.Uses {
		if c, ok := object.(*types.Const); ok && c.Val().Kind() == constant.String && constant.StringVal(c.Val()) == name {
			// A word of the condition's own says nothing of releases: OldReplicasGone.
			if slices.ContainsFunc(ir.Words(c.Name()), func(w string) bool { return slices.Contains(retiredWords, w) && !slices.Contains(ir.Words(name), w) }) {
				return true
			}
		}
	}
	return false
}

var retiredWords = []string{"old", "legacy", "deprecated", "obsolete"}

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

// isForOtherKinds reports whether a read may be there for another kind's sake: several have the same type of
// status, and a method of that type names the condition.
//
//	func (s Status) HasFailed() bool { return s.isFalse("Completed") || s.isFalse("Prepared") }
func isForOtherKinds(program *ir.Program, r *trace.Reconciler, at trace.Site, name string) bool {
	for call := range at.Stack {
		if ctx := call.Context; strings.HasPrefix(string(ctx.Func.Name), string(r.Shape.Status)+".") && !slices.Contains(ctx.Handed, name) {
			api := program.Declaring(r.Primary)
			return api != nil && slices.ContainsFunc(api.Shapes, func(s *ir.Shape) bool { return s.Status == r.Shape.Status && s.Name != r.Shape.Name })
		}
	}
	return false
}

func ownsKind(pass *analysis.Pass, r *trace.Reconciler) bool {
	return model.SameProject(pass.Pkg.Path(), ir.PackageOf(r.Primary), cmp.Or(pass.Module, &analysis.Module{}).Path)
}

package stalechild

import (
	"fmt"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
	"github.com/reconcilelint/reconcilelint/internal/engine/model"
	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
	"github.com/reconcilelint/reconcilelint/internal/report"
	"github.com/reconcilelint/reconcilelint/internal/report/catalog"
)

// Analyzer is the stalechild rule.
var Analyzer = report.NewAnalyzer(catalog.StaleChild, check)

func check(pass *analysis.Pass, pkg *trace.Package) []report.Finding {
	var surveys []*survey
	for _, r := range pkg.Reconcilers {
		surveys = append(surveys, surveyOf(r))
	}
	for _, t := range pkg.Verdicts {
		surveys = append(surveys, surveyOfVerdict(t))
	}
	// One test mends all that is claimed on the ground of one child, and one helper may judge several.
	var findings []report.Finding
	var children []*trace.Path
	for _, s := range surveys {
		for _, x := range s.reliances {
			f, ok := s.judge(pass, pkg.Program, x)
			if ok && !slices.Contains(children, x.object()) {
				children = append(children, x.object())
				if !slices.ContainsFunc(findings, func(g report.Finding) bool { return g.At == f.At && g.ID == f.ID }) {
					findings = append(findings, f)
				}
			}
		}
	}
	return findings
}

func (s *survey) judge(pass *analysis.Pass, program *ir.Program, x *reliance) (report.Finding, bool) {
	child, made, part := x.child.kind.Short(), x.describe(), x.describePart()
	whose := ""
	if s.Kind != "" {
		whose = s.Kind + "'s "
	}
	raise := trace.Note{At: x.raise.PlaceAbout(x.condition), Text: made + " here"}
	f := report.Finding{At: x.from.At.PlaceAbout(x.from.Text), Subject: child}
	if shape := program.Shape(x.child.kind); shape != nil && shape.Generation != nil && x.child.kind != model.Pod {
		changed := func(write trace.Site) trace.Note {
			return trace.Note{At: write.Place(), Text: "the " + child + "'s spec may be changed here"}
		}
		unchecked := func(write trace.Site) bool { return s.isUnchecked(pass, x, write) }
		if i := slices.IndexFunc(x.before, unchecked); i >= 0 {
			f.Formerly = []report.Former{{ID: catalog.StaleChildUnchecked, At: f.At, Subject: child}}
			f.ID, f.At, f.Path = catalog.StaleChildUnchecked, x.place(), []trace.Note{changed(x.before[i]), raise}
			f.Message = fmt.Sprintf("%s from %s of a %s that was just changed, with no check of its observedGeneration, so it may describe the previous spec", whose+made, part, child)
			return f, true
		}
		if i := slices.IndexFunc(x.after, func(write trace.Site) bool { return unchecked(write) && editsSpec(pass, write, x.child.kind) }); i >= 0 {
			f.ID, f.Path = catalog.StaleChildUnchecked, []trace.Note{raise, changed(x.after[i])}
			f.Message = fmt.Sprintf("%s from %s of a %s that is changed later in the pass, so it describes the previous spec", whose+made, part, child)
			return f, true
		}
	}
	test := part + " of a " + child + " is not False"
	switch {
	case x.from.Text == "":
		test = "no condition of a " + child + " says otherwise"
	case x.states&ir.Unknown == 0:
		test = part + " of a " + child + " is True or absent"
	}
	f.ID, f.Path = catalog.StaleChildAbsentIsReady, []trace.Note{raise}
	f.Message = fmt.Sprintf("%s because %s, which also holds before its controller has seen it", whose+made, test)
	return f, x.takesAbsentForReady()
}

// isUnchecked reports whether a write may outdate the child's status, and nothing finds that out.
func (s *survey) isUnchecked(pass *analysis.Pass, x *reliance, write trace.Site) bool {
	switch before, after := s.checks(x, write); {
	case after || !write.Place().IsValid():
		return false
	case before:
		// That answer still holds on the paths without the write, which a branch may pick out.
		return len(s.choicesBetween(write, x.raise)) == 0 && editsSpec(pass, write, x.child.kind)
	case !model.IsWorkload(x.child.kind) && (slices.Contains(x.doubtful, write) || isPatch(write)):
		return editsSpec(pass, write, x.child.kind)
	}
	return true
}

func (c claim) describe() string {
	switch {
	case c.field != nil:
		return c.field.Describe() + " is made to say ready"
	case c.condition != "":
		return c.condition + " is made True"
	}
	return `the verdict "ready" is given`
}

func (x *reliance) describePart() string {
	if x.from.Text != "" {
		return "condition " + x.from.Text
	}
	return x.from.Path.Describe()
}

// place returns where the child's status is read. A helper that only sums up the children that it is
// handed cannot know that they were just written, so for that it is the call:
//
//	sumUp(w, children)
func (x *reliance) place() trace.Place {
	at := x.from.At
	if ctx := at.Context; ctx.IsSetter() && ctx.Did&trace.EditsStatus != 0 && ctx.Flow.InLoop(at.Block) {
		at = ctx.Caller
	}
	return at.PlaceAbout(x.from.Text)
}

// isPatch reports whether a write sends only what has been edited.
func isPatch(write trace.Site) bool {
	call := write.Instruction().Call
	return call != nil && strings.HasSuffix(string(call.Name), ".Patch")
}

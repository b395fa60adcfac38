package report

import (
	"fmt"
	"reflect"
	"runtime/debug"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/reconcilelint/reconcilelint/internal/engine"
	"github.com/reconcilelint/reconcilelint/internal/engine/facts"
	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
	"github.com/reconcilelint/reconcilelint/internal/report/accept"
	"github.com/reconcilelint/reconcilelint/internal/report/catalog"
	"github.com/reconcilelint/reconcilelint/internal/settings"
)

// A Check is the logic of one rule. It may return findings in any order, and the same one twice.
type Check func(*analysis.Pass, *trace.Package) []Finding

// NewAnalyzer returns the analyzer of a rule. It yields a [*Result].
func NewAnalyzer(rule catalog.Rule, check Check) *analysis.Analyzer {
	return &analysis.Analyzer{
		Name:       string(rule),
		Doc:        rule.Help(),
		URL:        rule.URL(),
		Requires:   []*analysis.Analyzer{engine.Analyzer, facts.Analyzer, settings.Analyzer, Shared},
		ResultType: reflect.TypeFor[*Result](),
		Run: func(pass *analysis.Pass) (any, error) {
			d := &door{
				shared:   pass.ResultOf[Shared].(*shared),
				rule:     rule,
				settings: pass.ResultOf[settings.Analyzer].(*settings.Settings),
				engine:   pass.ResultOf[engine.Analyzer].(*trace.Package),
			}
			return d.run(pass, check), nil
		},
	}
}

// A door is one rule's run on one package.
type door struct {
	*shared
	rule     catalog.Rule
	settings *settings.Settings
	engine   *trace.Package
	accepted accept.List
	// err says why the settings or their baseline cannot be used.
	err error
}

func (d *door) run(pass *analysis.Pass, check Check) *Result {
	out := &Result{}
	if len(d.files) == 0 {
		return out
	}
	if d.err = d.settings.Err; d.err == nil {
		d.accepted, d.err = d.readBaseline(pass, d.settings)
	}
	forPackage := d.claim(d.rule)
	if forPackage {
		out.Failures = d.packageFailures()
	}
	// Findings under settings that the project did not choose would only bury the error.
	if d.err == nil {
		if forPackage {
			out.Findings = d.report(pass, d.directiveMistakes())
		}
		// pass.Report is guarded too: some drivers panic there on a malformed fix.
		if failure := d.guard(func() {
			out.Findings = append(out.Findings, d.report(pass, d.unignored(check(pass, d.engine)))...)
		}); failure != nil {
			out.Failures = append(out.Failures, *failure)
		}
		slices.SortStableFunc(out.Findings, compareReported)
	}
	for _, f := range out.Failures {
		pass.Report(f.diagnostic())
	}
	return out
}

func (d *door) report(pass *analysis.Pass, findings []Finding) []Reported {
	reported := d.unaccepted(pass, d.wanted(d.withFormerSteps(d.withoutNolint(pass, findings))))
	for _, f := range reported {
		pass.Report(f.diagnostic(d.FoldRelated))
	}
	return reported
}

// guard turns a panic into a failure, so that a bug of ours does not end an editor's session.
func (d *door) guard(work func()) (failure *Failure) {
	defer func() {
		if cause := recover(); cause != nil {
			f := crashed(d.anchor(), fmt.Sprintf("the %s rule on this package", d.rule), fmt.Sprint(cause), string(debug.Stack()))
			failure = &f
		}
	}()
	work()
	return nil
}

func (d *door) packageFailures() []Failure {
	if d.err != nil {
		message := "this package was not checked, because of an error in the settings: " + oneLine(d.err.Error())
		return []Failure{{Kind: BadSettings, At: d.anchor(), Message: message}}
	}
	var failures []Failure
	for _, crash := range d.engine.Crashes {
		at := d.complete(crash.At)
		what := at.Func
		if what == "" {
			what = "this package"
		}
		if f := d.at(at.Pos); f == nil || f.silent {
			at = d.anchor()
		}
		failures = append(failures, crashed(at, "the analysis of "+what, crash.Panic, crash.Stack))
	}
	return failures
}

func crashed(at trace.Place, what, cause, stack string) Failure {
	message := fmt.Sprintf("%s crashed (%s), so findings may be missing; this is a bug in reconcilelint, not in your code: please report it", what, oneLine(cause))
	return Failure{Kind: Crashed, At: at, Message: message, Stack: stack}
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

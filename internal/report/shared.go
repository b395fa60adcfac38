package report

import (
	"reflect"
	"sync"
	"sync/atomic"

	"golang.org/x/tools/go/analysis"

	"github.com/reconcilelint/reconcilelint/internal/report/accept"
	"github.com/reconcilelint/reconcilelint/internal/report/catalog"
)

// Options are the choices about reporting that belong to the driver, not to the project.
type Options struct {
	// Tests also reports findings in _test.go files.
	Tests bool
	// FoldRelated puts related locations in the message, for a host that makes an issue of each.
	FoldRelated bool
	// HostReadsNolint reports a finding on each //nolint comment that hides any. The host drops it, and so
	// knows that the comment is in use.
	HostReadsNolint bool
	// AllRules promises that the driver runs every rule. What concerns a whole package then always
	// comes from the first of them, not from whichever gets there first.
	AllRules bool
	// KeepAccepted leaves the baseline of the settings to the driver, which then also sees what it accepts.
	KeepAccepted bool
}

// Shared yields what the rules share for one package, with the default options.
var Shared = NewShared(&Options{})

// NewShared returns a stand-in for [Shared]. It reads the options at each run, so they may be
// filled in later by flags.
func NewShared(options *Options) *analysis.Analyzer {
	return &analysis.Analyzer{
		Name:       "reconcileignores",
		Doc:        "read the ignore comments for reconcilelint",
		ResultType: reflect.TypeFor[*shared](),
		Run: func(pass *analysis.Pass) (any, error) {
			return &shared{Options: *options, sourceFiles: readFiles(pass.Fset, pass.Files, options.Tests)}, nil
		},
	}
}

type shared struct {
	Options
	sourceFiles
	claimed  atomic.Bool
	baseline struct {
		sync.Once
		list accept.List
		err  error
	}
}

// claim reports whether the rule is the one to report what concerns the whole package. Drivers print
// only for the analyzers that the user chose, and do not tell us which those are, so no fixed rule
// and no analyzer of its own could do it.
func (s *shared) claim(rule catalog.Rule) bool {
	if s.AllRules {
		return rule == catalog.Rules[0]
	}
	return s.claimed.CompareAndSwap(false, true)
}

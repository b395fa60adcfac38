// Package outcome holds what a run of the stand-alone command found. It refers to no syntax and no
// types, so it can be cached, and can outlive the packages that it describes.
package outcome

import (
	"cmp"
	"crypto/sha256"
	"go/token"
	"slices"

	"github.com/reconcilelint/reconcilelint/internal/command/load"
	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
	"github.com/reconcilelint/reconcilelint/internal/report"
	"github.com/reconcilelint/reconcilelint/internal/settings"
)

// A Run is the outcome for all the named packages.
type Run struct {
	Packages []*Package // those that could be analyzed, sorted by path
	// WholeModule is set if the patterns name every package of the module in the working directory.
	WholeModule bool
	Trouble
}

// A Package is the outcome for one package.
type Package struct {
	Path string
	Root string // the directory of its module
	// Findings has each exit on its own, so that a baseline can accept one and not the next.
	Findings    []report.Reported
	Settings    *settings.Settings
	Reconcilers []Reconciler
	// HandsOver are the calls that give a manager to another module, each with the package that gets it.
	HandsOver []trace.Note
	Written   []trace.ConditionKey
	Files     []File
	// Vocabulary is what the names in the settings can match.
	Vocabulary Vocabulary
}

// A File is a source file as it was analyzed. It gives a meaning to the token.Pos values in the
// package's fixes.
type File struct {
	Name       string
	Base, Size int
	Digest     [sha256.Size]byte
}

// Trouble is why a run may have missed findings.
type Trouble struct {
	Problems []load.Problem
	Crashes  []Crash
}

// A Crash is a bug in reconcilelint.
type Crash struct {
	At      token.Position
	Message string
	Stack   string
}

// Failed reports whether anything could not be analyzed.
func (t *Trouble) Failed() bool { return len(t.Problems)+len(t.Crashes) > 0 }

// Add records more trouble, without repeats: a package and its test variant have the same problems.
func (t *Trouble) Add(more Trouble) {
	for _, p := range more.Problems {
		if !slices.Contains(t.Problems, p) {
			t.Problems = append(t.Problems, p)
		}
	}
	t.Crashes = append(t.Crashes, more.Crashes...)
}

// ComparePositions orders positions by file, line and column.
func ComparePositions(a, b token.Position) int {
	return cmp.Or(cmp.Compare(a.Filename, b.Filename), cmp.Compare(a.Line, b.Line), cmp.Compare(a.Column, b.Column))
}

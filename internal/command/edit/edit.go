// Package edit applies the fixes of findings to source files.
package edit

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"

	"github.com/aymanbagabas/go-udiff"

	"github.com/reconcilelint/reconcilelint/internal/command/atomicfile"
	"github.com/reconcilelint/reconcilelint/internal/command/outcome"
)

// A Plan is what fixing some findings would do. Making one writes nothing.
type Plan struct {
	Changes []Change // sorted by file
	Fixed   int
	Skipped []Skip
}

// A Change is the old and the new text of one file.
type Change struct {
	File          string
	Before, After []byte
}

// A Skip is a fix that is left out of a plan.
type Skip struct {
	Finding outcome.Finding
	Reason  error
}

// ErrOverlap is the reason for skipping a fix that touches the same text as an earlier one.
var ErrOverlap = errors.New("it overlaps another fix")

// NewPlan takes the fixes in order. Each is made whole or not at all, and an edit that several share,
// such as a new import, is made once.
func NewPlan(findings []outcome.Finding) *Plan {
	plan := &Plan{}
	drafts := map[string]draft{}
	for _, f := range findings {
		if f.Fix == nil {
			continue
		}
		if revised, err := revise(drafts, f.Fix); err != nil {
			plan.Skipped = append(plan.Skipped, Skip{f, err})
		} else {
			maps.Copy(drafts, revised)
			plan.Fixed++
		}
	}
	for _, name := range slices.Sorted(maps.Keys(drafts)) {
		if d := drafts[name]; string(d.before) != string(d.after) {
			plan.Changes = append(plan.Changes, Change{name, d.before, d.after})
		}
	}
	return plan
}

// A draft is a file with the edits accepted so far.
type draft struct {
	before, after []byte
	edits         []udiff.Edit
}

// revise returns the drafts of the files that a fix touches, with the fix in them.
func revise(drafts map[string]draft, fix *outcome.Fix) (map[string]draft, error) {
	revised := map[string]draft{}
	for _, e := range fix.Edits {
		name := e.File.Name
		d, ok := revised[name]
		if !ok {
			if d, ok = drafts[name]; !ok {
				text, err := os.ReadFile(name)
				if err != nil {
					return nil, err
				}
				if sha256.Sum256(text) != e.File.Digest {
					return nil, errors.New("the file was changed during the run")
				}
				d.before = text
			}
			d.edits = slices.Clone(d.edits)
		}
		if change := (udiff.Edit{Start: e.Start, End: e.End, New: e.NewText}); !slices.Contains(drafts[name].edits, change) {
			// Two insertions at one place do not collide: their order is that of the findings.
			if slices.ContainsFunc(d.edits, func(other udiff.Edit) bool { return e.Start < other.End && other.Start < e.End }) {
				return nil, ErrOverlap
			}
			d.edits = append(d.edits, change)
		}
		revised[name] = d
	}
	for _, name := range slices.Sorted(maps.Keys(revised)) {
		d := revised[name]
		edited, err := udiff.ApplyBytes(d.before, d.edits)
		if err != nil {
			return nil, err
		}
		if d.after, err = tidy(d.before, edited); err != nil {
			return nil, fmt.Errorf("the result would not parse (%w), which is a bug in reconcilelint", err)
		}
		revised[name] = d
	}
	return revised, nil
}

// Write replaces the file.
func (c Change) Write() error { return atomicfile.Write(c.File, c.After) }

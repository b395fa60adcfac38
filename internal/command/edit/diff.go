package edit

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"github.com/reconcilelint/reconcilelint/internal/command/outcome"
	"github.com/reconcilelint/reconcilelint/internal/report/printable"
)

// A diff has to hold the source byte for byte, so it cannot be made printable as other output is.
var errUnprintable = errors.New("its file's diff would hold a control character or a workflow command; use -fix")

// NewDiff is [NewPlan] with the unified diff of the plan, which git apply and patch -p1 accept. It skips the
// fixes of a file whose diff is not safe to print.
func NewDiff(findings []outcome.Finding, nameOf func(file string) string) (*Plan, string) {
	plan := NewPlan(findings)
	var all strings.Builder
	var unprintable []string
	for _, change := range plan.Changes {
		if diff, ok := change.diff(nameOf(change.File)); ok {
			all.WriteString(diff)
		} else {
			unprintable = append(unprintable, change.File)
		}
	}
	if len(unprintable) == 0 {
		return plan, all.String()
	}
	var rest []outcome.Finding
	var skipped []Skip
	for _, f := range findings {
		if f.Fix != nil && slices.ContainsFunc(f.Fix.Edits, func(e outcome.Edit) bool { return slices.Contains(unprintable, e.File.Name) }) {
			skipped = append(skipped, Skip{f, errUnprintable})
		} else {
			rest = append(rest, f)
		}
	}
	plan, diff := NewDiff(rest, nameOf)
	plan.Skipped = append(plan.Skipped, skipped...)
	return plan, diff
}

// diff gives up context to stay clear of what is not printable. git apply needs one line of it.
func (c Change) diff(name string) (string, bool) {
	edits := udiff.Lines(string(c.Before), string(c.After))
	for context := udiff.DefaultContextLines; context > 0; context-- {
		diff, err := udiff.ToUnified(label("a/"+name), label("b/"+name), string(c.Before), edits, context)
		if err == nil && printable.Is(diff) {
			return diff, true
		}
	}
	return "", false
}

// label spells a file name as git does with core.quotePath off. Without the tab, patch ends a name at its first space.
func label(name string) string {
	if printable.Line(name) == name && !strings.ContainsAny(name, "\t\"\\") {
		if strings.Contains(name, " ") {
			return name + "\t"
		}
		return name
	}
	var b strings.Builder
	for _, c := range []byte(name) {
		if c < ' ' || c > '~' || strings.IndexByte(`"\#`, c) >= 0 {
			fmt.Fprintf(&b, `\%03o`, c)
		} else {
			b.WriteByte(c)
		}
	}
	return `"` + b.String() + `"`
}

package inspect

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/reconcilelint/reconcilelint/internal/command/display"
	"github.com/reconcilelint/reconcilelint/internal/command/outcome"
	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
)

// A row is the exits that leave by one return for one cause. A real reconciler reaches a late return
// with most combinations of observedGeneration and ready condition, and a row for each would bury
// the rest.
type row struct {
	at           trace.Place
	class, cause string
	causes       []trace.Place

	generation, ready, written, wake values
}

// What stands in a row for a class or a value.
const (
	exempt  = "exempt"
	unknown = "?"
	absent  = "-"
)

var exemptions = map[trace.Exemption]string{
	trace.NotFetched:   "no object to write to",
	trace.Housekeeping: "housekeeping",
	trace.Deleting:     "being deleted",
	trace.Race:         "a race with another writer",
}

func rowsOf(r outcome.Reconciler) []*row {
	var rows []*row
	for _, e := range r.Exits {
		class, cause := describe(e)
		i := slices.IndexFunc(rows, func(r *row) bool { return sameLine(r.at, e.At) && r.class == class && r.cause == cause })
		if i < 0 {
			i, rows = len(rows), append(rows, &row{at: e.At, class: class, cause: cause, generation: values{}, ready: values{}, written: values{}, wake: values{}})
		}
		rows[i].add(e)
	}
	return rows
}

func sameLine(a, b trace.Place) bool {
	return a.Position.Filename == b.Position.Filename && a.Position.Line == b.Position.Line
}

func describe(e outcome.Exit) (class, cause string) {
	switch {
	case e.Exempt != trace.NotExempt:
		cause = cmp.Or(exemptions[e.Exempt], string(e.Exempt))
		if showsCause(e) {
			cause += ": " + e.Cause.Text
		}
		return exempt, cause
	case e.Class == trace.Failure && !e.Retried:
		return "failure, no retry", e.Cause.Text
	}
	return string(e.Class), e.Cause.Text
}

// showsCause is false for the branch that leads to an exempt exit: the exemption says more.
func showsCause(e outcome.Exit) bool {
	return e.Exempt == trace.NotExempt || e.Class == trace.Failure && e.Cause.Text != ""
}

func (r *row) add(e outcome.Exit) {
	if showsCause(e) {
		r.causes = append(r.causes, e.Cause.At)
	}
	r.wake.add(wakeText(e.Wake), false)
	switch {
	case e.Unknown && e.Exempt != trace.NotExempt:
		r.written.add(absent, false) // nothing is asked of it, so this is no gap
	case e.Unknown:
		r.written.add(unknown, false)
	case e.Wrote:
		r.written.add("yes", false)
	default:
		r.written.add("no", false)
	}
	switch {
	case e.Exempt != trace.NotExempt:
		r.generation.add(absent, false)
		r.ready.add(absent, false)
	case e.Unknown:
		r.generation.add(unknown, false)
		r.ready.add(unknown, false)
	default:
		// To set a current generation changes nothing, so only an old one can be unsaved.
		r.generation.add(word(e.Stored.Generation), e.Stored.Generation == trace.GenerationOld && e.Memory.Generation == trace.GenerationSet)
		r.ready.add(word(e.Stored.Ready), e.Stored.Ready != e.Memory.Ready && e.Stored.Ready != trace.ReadyUnknown && e.Memory.Ready != trace.ReadyUnknown)
	}
}

func (r *row) varies() bool {
	return max(len(r.generation), len(r.ready), len(r.written), len(r.wake)) > 1
}

func (r *row) hasUnsaved() bool { return r.generation.hasUnsaved() || r.ready.hasUnsaved() }

func word[S trace.Generation | trace.ReadyState](state S) string {
	switch string(state) {
	case string(trace.GenerationNone): // the same word as ReadyNone
		return absent
	case string(trace.GenerationUnknown): // and as ReadyUnknown
		return unknown
	case string(trace.GenerationSet): // whose value is that of the JSON
		return "set"
	}
	return strings.ReplaceAll(string(state), "-", " ")
}

// values are what the paths of a row store, each with whether some path had another in memory.
type values map[string]bool

func (v values) add(value string, unsaved bool) { v[value] = v[value] || unsaved }

func (v values) has(value string) bool {
	_, ok := v[value]
	return ok
}

func (v values) hasUnsaved() bool { return slices.Contains(slices.Collect(maps.Values(v)), true) }

// cell takes the colour of the worst value.
func (v values) cell() display.Cell {
	var words []string
	for _, value := range slices.Sorted(maps.Keys(v)) {
		if v[value] {
			value += "*"
		}
		words = append(words, value)
	}
	if i := slices.Index(words, unknown); i >= 0 {
		words = append(slices.Delete(words, i, i+1), unknown)
	}
	cell := display.Cell{Ink: display.Green, Text: strings.Join(words, "/")}
	switch {
	case v.hasUnsaved():
		cell.Ink = display.Red
	case v.has(word(trace.GenerationOld)), v.has(word(trace.ReadyInherited)):
		cell.Ink = display.Yellow
	case v.has(unknown), v.has(absent):
		cell.Ink = display.Dim
	case v.has("yes"), v.has("no"):
		cell.Ink = display.Plain
	}
	return cell
}

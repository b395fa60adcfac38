package report

import (
	"fmt"
	"go/token"
	"slices"
	"strings"

	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
)

// A fixTitle says what the fix of a finding does, and how far it reaches:
//
//	Return an empty Result beside the error (18 of 19 reported places and 3 unreported; also edits Reconciler.prune)
type fixTitle struct {
	finding Reported
	mended  []Finding
	// shared is set if one edit mends several places, so that their number says nothing of the diff.
	shared bool
}

func (t fixTitle) String() string {
	notes := slices.DeleteFunc([]string{t.places(), t.functions()}, func(note string) bool { return note == "" })
	if len(notes) == 0 {
		return t.deeds()
	}
	return fmt.Sprintf("%s (%s)", t.deeds(), strings.Join(notes, "; "))
}

// deeds joins the titles of the places. Those that differ in their last word become one, as in
// "Edit a DeepCopy of before and after".
func (t fixTitle) deeds() string {
	var stems []string
	endings := map[string][]string{}
	for _, f := range t.mended {
		title := f.Fixes[0].Message
		last := strings.LastIndexByte(title, ' ') + 1
		stems, endings[title[:last]] = trace.With(stems, title[:last]), trace.With(endings[title[:last]], title[last:])
	}
	deeds := make([]string, len(stems))
	for i, stem := range stems {
		if deeds[i] = stem + enumerate(endings[stem]); i > 0 {
			deeds[i] = strings.ToLower(deeds[i][:1]) + deeds[i][1:]
		}
	}
	return strings.Join(deeds, "; ")
}

func (t fixTitle) places() string {
	var unreported []token.Pos
	for _, f := range t.mended {
		unreported = trace.Union(unreported, f.AlsoFixed)
	}
	var text string
	switch mended, all := len(t.mended), len(t.finding.Others)+1; {
	case mended < all:
		text = fmt.Sprintf("%d of %d reported places", mended, all)
	case len(unreported) == 0 && (all == 1 || t.shared):
		return ""
	case len(unreported) == 0:
		return fmt.Sprintf("%d places", all)
	case all == 1:
		text = "this place"
	default:
		text = fmt.Sprintf("%d reported places", all)
	}
	if len(unreported) > 0 {
		text += fmt.Sprintf(" and %d unreported", len(unreported))
	}
	if !slices.ContainsFunc(t.mended, func(f Finding) bool { return f.At == t.finding.At }) {
		text += ", not this one"
	}
	return text
}

// maxNamed is how many other functions a title names. It counts more.
const maxNamed = 3

func (t fixTitle) functions() string {
	var edited []string
	for _, f := range t.mended {
		edited = trace.Union(edited, f.edited)
	}
	others := trace.Without(edited, func(name string) bool { return name == t.finding.within })
	verb := "edits "
	if len(others) < len(edited) {
		verb = "also edits "
	}
	switch {
	case len(others) == 0:
		return ""
	case len(others) > maxNamed:
		return fmt.Sprintf("%s%d other functions", verb, len(others))
	}
	return verb + enumerate(others)
}

// enumerate writes "a, b and c".
func enumerate(words []string) string {
	last := len(words) - 1
	if last == 0 {
		return words[0]
	}
	return strings.Join(words[:last], ", ") + " and " + words[last]
}

// functionsEdited returns the declared functions that the first fix of a finding edits.
func (s sourceFiles) functionsEdited(f Finding) []string {
	if len(f.Fixes) == 0 {
		return nil
	}
	var names []string
	for _, e := range f.Fixes[0].TextEdits {
		if name := s.complete(trace.Place{Pos: e.Pos}).Func; name != "" {
			names = trace.With(names, name)
		}
	}
	return names
}

package observedgen

import (
	"fmt"
	"slices"

	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
	"github.com/reconcilelint/reconcilelint/internal/report"
	"github.com/reconcilelint/reconcilelint/internal/report/catalog"
)

// A lateFetch is a re-fetch of the primary that came after some work, and that no work has followed. Without a
// fetch it says only that there has been work.
type lateFetch struct{ work, fetch trace.Site }

// wrongValues reports the observed generations that are given anything but the generation which the pass acted on.
func wrongValues(r *trace.Reconciler) []report.Finding {
	if !r.WritesStatus || !trace.Has[trace.Stamp](&r.Trace) {
		return nil
	}
	var findings []report.Finding
	reported, actedOn := map[trace.Site]bool{}, fetchesActedOn(r)
	trace.Fold(r, nil, func(late []lateFetch, e *trace.Event) []lateFetch {
		switch what := e.What.(type) {
		case trace.Work, trace.Write:
			return []lateFetch{{work: e.At}}
		case trace.Refetch:
			if len(late) > 0 && !actedOn[e.At] {
				return trace.With(late, lateFetch{late[0].work, e.At})
			}
		case trace.Stamp:
			if f, ok := judgeStamp(r, what, late); ok && !e.Exempt && !reported[e.At] {
				f.At = e.At.PlaceAbout(what.Condition)
				findings, reported[e.At] = append(findings, f), true
			}
		}
		return late
	})
	return findings
}

func judgeStamp(r *trace.Reconciler, stamp trace.Stamp, late []lateFetch) (report.Finding, bool) {
	f := report.Finding{ID: catalog.ObservedGenWrongValue, Subject: stamp.Condition, Exit: true, Reconciler: r.Name}
	var value, effect string
	what := "the ObservedGeneration of " + r.Kind + "'s " + stamp.Condition + " condition"
	if stamp.Condition == "" {
		what = r.Kind + "'s " + field(r)
	}
	switch stamp.Source {
	case trace.Refetched:
		i := slices.IndexFunc(late, func(l lateFetch) bool { return l.fetch == stamp.Fetch })
		if i < 0 || trace.Has[trace.CompareCopies](&r.Trace) {
			return f, false
		}
		value, effect = "the generation of a copy fetched after the work", "a spec edit in between is acknowledged although nothing has acted on it"
		f.Path = []trace.Note{{At: late[i].work.Place(), Text: "the work"}, {At: stamp.Fetch.Place(), Text: "the object is fetched again here"}}
	case trace.OtherGeneration:
		value, effect = "a generation of a "+stamp.Kind.Short(), "it cannot be compared with "+r.Kind+"'s own"
	case trace.OldGeneration:
		value, effect = "the "+field(r)+" of the last pass", "clients take it for an older spec's"
	case trace.Counted:
		value, effect = "a count and not the generation", "the two part as soon as a pass is repeated or skipped"
	}
	f.Message = fmt.Sprintf("%s is given %s, so %s", what, value, effect)
	return f, true
}

// fetchesActedOn returns the re-fetches that some path follows with work, before it records their generation. The
// paths that do not have left early, or found nothing to do.
func fetchesActedOn(r *trace.Reconciler) map[trace.Site]bool {
	type fetched struct {
		at     trace.Site
		worked bool
	}
	actedOn := map[trace.Site]bool{}
	trace.Fold(r, nil, func(fetches []fetched, e *trace.Event) []fetched {
		switch what := e.What.(type) {
		case trace.Refetch:
			return []fetched{{at: e.At}}
		case trace.Work, trace.Write:
			for _, f := range fetches {
				fetches = trace.With(fetches, fetched{f.at, true})
			}
		case trace.Stamp:
			actedOn[what.Fetch] = actedOn[what.Fetch] || slices.Contains(fetches, fetched{what.Fetch, true})
		}
		return fetches
	})
	return actedOn
}

package watch

import (
	"fmt"
	"slices"

	"github.com/reconcilelint/reconcilelint/internal/engine/model"
	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
	"github.com/reconcilelint/reconcilelint/internal/report"
	"github.com/reconcilelint/reconcilelint/internal/report/catalog"
)

// noGeneration reports the watches that wait for a generation which never moves:
//
//	Owns(&corev1.Secret{}, builder.WithPredicates(predicate.GenerationChangedPredicate{}))
func noGeneration(c *trace.Controller) []report.Finding {
	var findings []report.Finding
	for _, w := range c.Watches {
		if !model.LacksGeneration(w.Kind) || !needsGeneration(w.Updates) || w.Kind == model.Namespace && w.Updates.Passing(trace.LabelChange) != trace.No {
			continue
		}
		// A filter for the whole controller was not written with this kind in mind, and another source may make up for it.
		filter := "its filter"
		if needsGeneration(w.Shared) {
			passesContent := func(other trace.Watch) bool { return other.Updates.Passing(trace.ContentChange) != trace.No }
			if filter = "the controller's event filter"; !c.AllSeen() || slices.ContainsFunc(c.On(w.Kind), passesContent) {
				continue
			}
		}
		kind, dropped := w.Kind.Short(), "every update"
		if w.Updates.Passing(trace.MetadataChanges) != trace.No {
			dropped = "every update but those of metadata"
		}
		f := report.Finding{
			ID: catalog.WatchNoGeneration, At: w.At, Subject: kind, Exit: true, Noun: "kind", Cause: kind,
			Message: fmt.Sprintf("%s has no generation and %s compares generations, so the watch on it drops %s", one(w.Kind), filter, dropped),
		}
		// What a controller only watches is an input, which others are meant to edit. A child only drifts.
		if f.Strength = report.ChildUnhealthy; !w.Owns {
			f.Strength = report.InputRefused
		}
		findings = append(findings, f)
	}
	return findings
}

// needsGeneration reports whether a filter drops what changes beyond the metadata, unless the generation moves.
func needsGeneration(f trace.Filter) bool {
	return f.Passing(trace.ContentChange|trace.StatusChange) == trace.No && f.Passing(trace.GenerationChange) != trace.No
}

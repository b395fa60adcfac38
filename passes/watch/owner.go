package watch

import (
	"fmt"

	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
	"github.com/reconcilelint/reconcilelint/internal/report"
	"github.com/reconcilelint/reconcilelint/internal/report/catalog"
	"github.com/reconcilelint/reconcilelint/internal/report/fix"
)

// notController reports a call of Owns that no child's reference lets through:
//
//	controllerutil.SetOwnerReference(w, child, scheme)
func notController(f *fix.Fixer, c *trace.Controller) []report.Finding {
	var findings []report.Finding
	for _, u := range f.Engine.Uncontrolled(c) {
		w := u.Watch
		found := report.Finding{
			ID: catalog.WatchNotController, At: w.At, Subject: w.Kind.Short(), Fixes: mendOwner(f, w, u.References),
			Message: fmt.Sprintf("this watch follows only a controller's reference, and each %s gets a plain owner reference, so its changes never wake the %s", w.Kind.Short(), u.Owner.Short()),
		}
		for _, at := range u.References.Plain {
			found.Path = append(found.Path, trace.Note{At: at, Text: "the reference is made here"})
		}
		findings = append(findings, found)
	}
	return findings
}

package cachewrite

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
	"github.com/reconcilelint/reconcilelint/internal/report"
	"github.com/reconcilelint/reconcilelint/internal/report/catalog"
	"github.com/reconcilelint/reconcilelint/internal/report/fix"
)

// Analyzer is the cachewrite rule.
var Analyzer = report.NewAnalyzer(catalog.CacheWrite, check)

func check(pass *analysis.Pass, pkg *trace.Package) []report.Finding {
	var findings []report.Finding
	fixer := fix.New(pass, pkg)
	for _, w := range pkg.CacheWrites() {
		if f := judge(pkg, w); f.At.Pos.IsValid() {
			f.Fixes = copyFirst(fixer, w, f.At, pkg.PlaceOfSpot(w.Got))
			findings = append(findings, f)
		}
	}
	return findings
}

func judge(pkg *trace.Package, w ir.CacheWrite) report.Finding {
	kind, field := cmp.Or(kindOf(w), "object"), fieldOf(w)
	// One copy mends all the writes to an object, so those of a function make one group.
	f := report.Finding{ID: catalog.CacheWriteLister, At: pkg.PlaceOfSpot(w.At), Subject: strings.TrimSuffix(kind+"."+field, "."), Exit: true, Noun: "write"}
	whose, source := "from a lister", "the lister returns the cache's own "+kind+" here"
	switch w.Source.Via {
	case ir.ViaIndexer:
		whose, source = "from an informer's store", "the store returns the cache's own "+kind+" here"
	case ir.ViaEvent:
		f.ID, whose, source = catalog.CacheWriteEvent, "of an event", "the cache's own "+kind+" is handed in here"
	case ir.ViaLister:
	}
	what := "the " + kind + " " + whose
	if field != "" {
		what = field + " of " + what
	}
	deed := what + " is written"
	if w.Callee != "" {
		deed = w.Callee + " writes to " + what
	}
	f.Message = fmt.Sprintf("%s, which changes the informer's cache for every other reader; edit a DeepCopy", deed)
	f.Cause = cmp.Or(w.Callee, field)

	note := func(at ir.Spot, text string) {
		if p := pkg.PlaceOfSpot(at); p.IsValid() && at != w.At {
			f.Path = append(f.Path, trace.Note{At: p, Text: text})
		}
	}
	note(w.Source.At, source)
	if w.Got != w.Source.At {
		note(w.Got, "this call passes it on without a copy")
	}
	note(w.Deed, "it is written here")
	return f
}

// kindOf returns the name of the object's type, or "" if that is not known.
func kindOf(w ir.CacheWrite) string {
	name := string(w.To.As)
	if !strings.Contains(name, ".") || strings.HasPrefix(name, "k8s.io/client-go/") { // a tombstone
		return ""
	}
	return ir.TypeName(name).Short()
}

// fieldOf returns the field that is written as Go code selects it, or "" for the whole object.
func fieldOf(w ir.CacheWrite) string {
	// What comes before the first pointer is the way into a tombstone.
	path := w.To.Path[slices.Index(w.To.Path, ir.StepDeref)+1:]
	if len(path) > 1 && path[0] == "ObjectMeta" {
		path = path[1:]
	}
	var fields []string
	for _, step := range path {
		if step != ir.StepDeref && !strings.HasPrefix(step, "[") {
			fields = append(fields, step)
		}
	}
	if field := strings.Join(fields, "."); field != "Object" { // an Unstructured's only field
		return field
	}
	return ""
}

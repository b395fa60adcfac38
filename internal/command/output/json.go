package output

import (
	"go/token"
	"path/filepath"

	"github.com/reconcilelint/reconcilelint/internal/command/baseline"
	"github.com/reconcilelint/reconcilelint/internal/command/display"
	"github.com/reconcilelint/reconcilelint/internal/command/outcome"
	"github.com/reconcilelint/reconcilelint/internal/report"
	"github.com/reconcilelint/reconcilelint/internal/report/catalog"
)

// JSONVersion changes only when a field goes away or changes its meaning. docs/formats.md describes
// the fields. Lists are never null.
const JSONVersion = 1

type jsonReport struct {
	Version  int           `json:"version"`
	Findings []jsonFinding `json:"findings"`
	Errors   []JSONError   `json:"errors"`
	Summary  jsonSummary   `json:"summary"`
	Baseline *jsonBaseline `json:"baseline,omitempty"`
}

type jsonFinding struct {
	ID          catalog.ID    `json:"id"`
	Rule        catalog.Rule  `json:"rule"`
	Level       catalog.Level `json:"level"`
	Strict      bool          `json:"strict"`
	Package     string        `json:"package"`
	Function    string        `json:"function"`
	Fingerprint string        `json:"fingerprint"`
	jsonSite
	OtherExits []jsonSite `json:"otherExits"`
	Fix        *jsonFix   `json:"fix,omitempty"`
	URL        string     `json:"url"`
}

type jsonSite struct {
	Location *display.Location `json:"location"`
	Message  string            `json:"message"`
	Subject  string            `json:"subject"`
	Cause    string            `json:"cause,omitempty"`
	Path     []jsonStep        `json:"path"`
}

type jsonStep struct {
	Location *display.Location `json:"location"`
	Message  string            `json:"message"`
}

type jsonFix struct {
	Message string     `json:"message"`
	Edits   []jsonEdit `json:"edits"`
}

type jsonEdit struct {
	File    string `json:"file"`
	Start   int    `json:"start"`
	End     int    `json:"end"`
	NewText string `json:"newText"`
}

type jsonSummary struct {
	Errors   int `json:"errorFindings"`
	Warnings int `json:"warningFindings"`
	outcome.Census
}

type jsonBaseline struct {
	Accepted int              `json:"accepted"`
	Mended   []baseline.Entry `json:"mended"`
}

func (r *Report) json() jsonReport {
	out := jsonReport{Version: JSONVersion, Findings: []jsonFinding{}, Errors: JSONErrors(r.Run.Trouble, r.Paths)}
	out.Summary.Census = r.Run.Census()
	out.Summary.Errors, out.Summary.Warnings = r.severities()
	if r.Baseline != nil {
		out.Baseline = &jsonBaseline{r.Baseline.Accepted, append([]baseline.Entry{}, r.Baseline.Mended...)}
	}
	for _, f := range r.Findings {
		finding := jsonFinding{
			ID: f.ID, Rule: f.ID.Rule(), Level: f.Severity(), Strict: f.Level == catalog.Strict,
			Package: f.Package, Function: f.At.Func, Fingerprint: f.Fingerprint,
			jsonSite: r.jsonSite(f.Reported), OtherExits: []jsonSite{}, URL: f.ID.URL(),
		}
		for _, other := range f.Others {
			finding.OtherExits = append(finding.OtherExits, r.jsonSite(other))
		}
		if f.Fix != nil {
			finding.Fix = &jsonFix{Message: f.Fix.Message}
			for _, e := range f.Fix.Edits {
				finding.Fix.Edits = append(finding.Fix.Edits, jsonEdit{filepath.ToSlash(r.Paths.Name(e.File.Name)), e.Start, e.End, e.NewText})
			}
		}
		out.Findings = append(out.Findings, finding)
	}
	return out
}

func (r *Report) jsonSite(f report.Reported) jsonSite {
	site := jsonSite{Location: r.Paths.Location(f.At.Position), Message: f.Message, Subject: f.Subject, Cause: f.Cause, Path: []jsonStep{}}
	for _, note := range f.Path {
		if note.At.IsValid() {
			site.Path = append(site.Path, jsonStep{r.Paths.Location(note.At.Position), note.Text})
		}
	}
	return site
}

// An ErrorKind says whose fault it is that code was not analyzed.
type ErrorKind string

// The kinds of error.
const (
	LoadError  ErrorKind = "load"  // the code does not load or type-check
	CrashError ErrorKind = "crash" // a bug in reconcilelint
)

// A JSONError is a reason why a run is incomplete.
type JSONError struct {
	Kind     ErrorKind         `json:"kind"`
	Location *display.Location `json:"location,omitempty"`
	Message  string            `json:"message"`

	at token.Position
}

// JSONErrors lists the trouble of a run.
func JSONErrors(t outcome.Trouble, paths display.Paths) []JSONError {
	all := []JSONError{}
	for _, p := range t.Problems {
		all = append(all, JSONError{LoadError, paths.Location(p.At), p.Message, p.At})
	}
	for _, c := range t.Crashes {
		all = append(all, JSONError{CrashError, paths.Location(c.At), c.Message, c.At})
	}
	return all
}

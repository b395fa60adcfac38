package inspect

import (
	"io"

	"github.com/reconcilelint/reconcilelint/internal/command/display"
	"github.com/reconcilelint/reconcilelint/internal/command/outcome"
	"github.com/reconcilelint/reconcilelint/internal/command/output"
	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
	"github.com/reconcilelint/reconcilelint/internal/settings"
)

// docs/formats.md describes these fields. Lists are never null.

type jsonDocument struct {
	Version     int                `json:"version"`
	Reconcilers []jsonReconciler   `json:"reconcilers"`
	Errors      []output.JSONError `json:"errors"`
	Summary     outcome.Census     `json:"summary"`
}

type jsonReconciler struct {
	Package         string            `json:"package"`
	Name            string            `json:"name"`
	Location        *display.Location `json:"location"`
	Framework       trace.Framework   `json:"framework"`
	Primary         string            `json:"primary"`
	GenerationField string            `json:"generationField"`
	Ready           string            `json:"top"`
	Policy          settings.Policy   `json:"policy"`
	Evidence        jsonEvidence      `json:"evidence"`
	WritesStatus    bool              `json:"writesStatus"`
	Understood      bool              `json:"understood"`
	Exits           []jsonExit        `json:"exits"`
	Gaps            []jsonGap         `json:"gaps"`
	RuledOut        []jsonRuledOut    `json:"ruledOut"`
	Exceptions      []jsonException   `json:"exceptions"`
}

type jsonRuledOut struct {
	Kind     string            `json:"kind"`
	Location *display.Location `json:"location"`
	Reason   jsonNote          `json:"reason"`
}

type jsonException struct {
	Name trace.Exception `json:"name"`
	jsonNote
}

type jsonEvidence struct {
	Primary jsonNote `json:"primary,omitzero"`
	Ready   jsonNote `json:"top,omitzero"`
	Policy  jsonNote `json:"policy,omitzero"`
}

type jsonNote struct {
	Location *display.Location `json:"location,omitempty"`
	Message  string            `json:"message"`
}

type jsonExit struct {
	Location *display.Location `json:"location"`
	Return   *display.Location `json:"return"`
	Class    trace.Class       `json:"class"`
	Exempt   trace.Exemption   `json:"exempt,omitempty"`
	Retried  bool              `json:"retried"`
	Cause    jsonNote          `json:"cause,omitzero"`
	Memory   jsonStatus        `json:"memory"`
	Stored   jsonStatus        `json:"stored"`
	Wrote    bool              `json:"wrote"`
	Unknown  bool              `json:"unknown"`
}

type jsonStatus struct {
	Generation trace.Generation `json:"generation"`
	Ready      trace.ReadyState `json:"top"`
}

type jsonGap struct {
	Kind trace.GapKind `json:"kind"`
	jsonNote
}

// WriteJSON writes what [WriteText] does, for programs.
func WriteJSON(w io.Writer, run *outcome.Run, paths display.Paths) error {
	doc := jsonDocument{Version: output.JSONVersion, Reconcilers: []jsonReconciler{}, Errors: output.JSONErrors(run.Trouble, paths), Summary: run.Census()}
	note := func(n trace.Note) jsonNote { return jsonNote{paths.Location(n.At.Position), n.Text} }
	status := func(s trace.Status) jsonStatus { return jsonStatus{s.Generation, s.Ready} }
	for _, p := range run.Packages {
		for _, r := range p.Reconcilers {
			out := jsonReconciler{
				Package: p.Path, Name: r.Name, Location: paths.Location(r.At.Position), Framework: r.Framework,
				Primary: r.Primary, GenerationField: r.GenerationField, Ready: r.Ready, Policy: r.Policy,
				Evidence:     jsonEvidence{note(r.PrimaryEvidence), note(r.ReadyEvidence), note(r.PolicyEvidence)},
				WritesStatus: r.WritesStatus, Understood: r.Understood(),
				Exits: []jsonExit{}, Gaps: []jsonGap{}, RuledOut: []jsonRuledOut{}, Exceptions: []jsonException{},
			}
			for _, e := range r.Exits {
				out.Exits = append(out.Exits, jsonExit{
					Location: paths.Location(e.At.Position), Return: paths.Location(e.Return.Position),
					Class: e.Class, Exempt: e.Exempt, Retried: e.Retried, Cause: note(e.Cause),
					Memory: status(e.Memory), Stored: status(e.Stored), Wrote: e.Wrote, Unknown: e.Unknown,
				})
			}
			for _, gap := range r.Gaps {
				out.Gaps = append(out.Gaps, jsonGap{gap.Kind, note(gap.Note)})
			}
			for _, ruled := range r.RuledOut {
				out.RuledOut = append(out.RuledOut, jsonRuledOut{ruledOutKind(ruled), paths.Location(ruled.At.Position), note(ruled.By)})
			}
			for _, e := range r.Exceptions {
				out.Exceptions = append(out.Exceptions, jsonException{e.Name, note(trace.Note{At: e.At, Text: trace.Exceptions[e.Name]})})
			}
			doc.Reconcilers = append(doc.Reconcilers, out)
		}
	}
	return display.WriteJSON(w, doc)
}

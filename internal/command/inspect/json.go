package inspect

import (
	"cmp"
	"io"

	"github.com/reconcilelint/reconcilelint/internal/command/display"
	"github.com/reconcilelint/reconcilelint/internal/command/outcome"
	"github.com/reconcilelint/reconcilelint/internal/command/output"
	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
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
	Controllers     []jsonController  `json:"controllers"`
	Finalizers      []jsonFinalizer   `json:"finalizers"`
}

type jsonController struct {
	Location *display.Location `json:"location"`
	AllSeen  bool              `json:"allSeen"`
	Watches  []jsonWatch       `json:"watches"`
}

type jsonWatch struct {
	Location   *display.Location `json:"location"`
	Kind       ir.TypeName       `json:"kind"`
	Wakes      trace.Route       `json:"wakes"`
	Predicates []string          `json:"predicates"`
	Passes     []string          `json:"passes"`
	Drops      []string          `json:"drops"`
	Selects    bool              `json:"selects"`
}

type jsonFinalizer struct {
	Name       string              `json:"name"`
	Variable   bool                `json:"variable"`
	Added      []*display.Location `json:"added"`
	Removed    []*display.Location `json:"removed"`
	OnDeletion bool                `json:"onDeletion"`
}

type jsonWake struct {
	By      trace.Waker `json:"by"`
	Seconds float64     `json:"seconds,omitempty"`
	Kind    ir.TypeName `json:"kind,omitempty"`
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
	Wake     jsonWake          `json:"wake"`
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
	Declare ir.FuncName `json:"declare"`
	Advice  string      `json:"advice"`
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
				Controllers: jsonControllers(r.Controllers, paths), Finalizers: jsonFinalizers(r.Finalizers, paths),
			}
			for _, e := range r.Exits {
				out.Exits = append(out.Exits, jsonExit{
					Location: paths.Location(e.At.Position), Return: paths.Location(e.Return.Position),
					Class: e.Class, Exempt: e.Exempt, Retried: e.Retried, Cause: note(e.Cause),
					Wake:   jsonWake{cmp.Or(e.Wake.By, trace.WokenByUnknown), e.Wake.Delay.Seconds(), e.Wake.Kind},
					Memory: status(e.Memory), Stored: status(e.Stored), Wrote: e.Wrote, Unknown: e.Unknown,
				})
			}
			for _, gap := range r.Gaps {
				out.Gaps = append(out.Gaps, jsonGap{gap.Kind, note(gap.Note), gap.Declare.Func, advice(gap)})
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

func jsonControllers(controllers []outcome.Controller, paths display.Paths) []jsonController {
	list := func(names []string) []string { return append([]string{}, names...) }
	all := []jsonController{}
	for _, c := range controllers {
		out := jsonController{Location: paths.Location(c.At.Position), AllSeen: c.AllSeen, Watches: []jsonWatch{}}
		for _, w := range c.Watches {
			passes, drops := updatesOf(w)
			out.Watches = append(out.Watches, jsonWatch{
				Location: paths.Location(w.At.Position), Kind: w.Kind, Wakes: routeOf(w),
				Predicates: list(w.Predicates), Passes: list(passes.Names()), Drops: list(drops.Names()), Selects: w.Updates.Selects,
			})
		}
		all = append(all, out)
	}
	return all
}

func jsonFinalizers(finalizers []trace.Finalizer, paths display.Paths) []jsonFinalizer {
	locations := func(places []trace.Place) []*display.Location {
		list := []*display.Location{}
		for _, at := range places {
			list = append(list, paths.Location(at.Position))
		}
		return list
	}
	all := []jsonFinalizer{}
	for _, f := range finalizers {
		all = append(all, jsonFinalizer{f.Name.Text, f.Name.Variable, locations(f.Added), locations(f.Removed), f.OnDeletion})
	}
	return all
}

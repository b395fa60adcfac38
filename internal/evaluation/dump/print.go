package main

import (
	"fmt"
	"go/token"
	"path/filepath"
	"slices"
	"strings"

	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
	"github.com/reconcilelint/reconcilelint/internal/report"
)

// A printer writes results as text that is the same on every machine.
type printer struct{ dir string }

func (p printer) position(at token.Position) string {
	name, err := filepath.Rel(p.dir, at.Filename)
	if err != nil || !filepath.IsLocal(name) {
		name = filepath.Base(at.Filename)
	}
	return fmt.Sprintf("%s:%d", filepath.ToSlash(name), at.Line)
}

// place leaves out the directory, which the heading above it gives.
func (p printer) place(at trace.Place) string {
	if !at.IsValid() {
		return "-"
	}
	text := filepath.Base(p.position(at.Position))
	if at.Beyond.IsValid() {
		text += ">" + filepath.Base(p.position(at.Beyond))
	}
	return text
}

func (p printer) note(n trace.Note) string { return fmt.Sprintf("%s %q", p.place(n.At), n.Text) }

func (p printer) reconcilers(pkg *trace.Package) string {
	var b strings.Builder
	for _, r := range pkg.Reconcilers {
		fmt.Fprintf(&b, "%s %s (%s) primary=%s generation=%s ready=%s@%s policy=%s@%s%s\n",
			p.position(r.At.Position), r.Name, r.Framework, r.Kind, r.GenerationField, r.Ready, p.place(r.ReadyEvidence.At),
			r.Policy, p.place(r.PolicyEvidence.At), flag("writes", r.WritesStatus)+flag("resets-ready", r.ResetsReady))
		for _, g := range r.Gaps {
			fmt.Fprintf(&b, "\tgap %s %s\n", g.Kind, p.note(g.Note))
		}
		for _, ruled := range r.RuledOut {
			fmt.Fprintf(&b, "\truled-out %s%s %s\n", p.place(ruled.At), flag("write", ruled.Write), p.note(ruled.By))
		}
		var excepted []string
		for _, e := range r.Excepted {
			excepted = trace.With(excepted, fmt.Sprintf("\texception %s %s\n", e.Exception, p.place(e.At.Place())))
		}
		b.WriteString(strings.Join(excepted, ""))
		for _, g := range r.Guards {
			fmt.Fprintf(&b, "\tguard %s %s\n", p.place(g.At), p.note(g.Work))
		}
		var exits []string
		for _, e := range r.Exits {
			if text := p.exit(e); !slices.Contains(exits, text) {
				exits = append(exits, text)
			}
		}
		b.WriteString(strings.Join(exits, ""))
	}
	return b.String()
}

func (p printer) exit(e *trace.Exit) string {
	text := fmt.Sprintf("\t%s %s", p.place(e.At), e.Class) + flag(string(e.Exempt), e.Exempt != trace.NotExempt)
	if e.Cause != (trace.Note{}) {
		text += " " + p.note(e.Cause)
	}
	text += flag(fmt.Sprintf("stored=%s,%s", e.Stored.Generation, e.Stored.Ready), e.Tracked) +
		flag(fmt.Sprintf("memory=%s,%s", e.Memory.Generation, e.Memory.Ready), e.Memory != e.Stored) +
		p.labelled("return", e.Return, e.At) + p.labelled("generation-return", e.GenerationReturn, e.At) + p.labelled("ready-return", e.ReadyReturn, e.At) +
		p.labelled("set-generation", e.SetGeneration, trace.Place{}) + p.labelled("lowering", e.Lowering, trace.Place{}) +
		p.labelled("write", e.Write, trace.Place{}) + p.labelled("base", e.Base, trace.Place{})
	return text + flag("escaped", e.Unknown) + flag("retried", e.Retried) + flag("final", e.Final) + flag("clean", e.Clean) +
		flag("guarded", e.Guard != nil) + flag("wrote", e.Wrote && !e.Write.IsValid()) + flag("wrote-after", e.WroteAfter) +
		flag("changed", e.Changed) + flag("compared", e.Compared && e.Tracked) + "\n"
}

// labelled names a place, unless it is the usual one.
func (p printer) labelled(name string, at, usual trace.Place) string {
	return flag(name+"="+p.place(at), at != usual)
}

func flag(name string, set bool) string {
	if set {
		return " " + name
	}
	return ""
}

func (p printer) finding(f report.Reported) string {
	text := fmt.Sprintf("%s %s (%s) [%s] %s\n", p.position(f.At.Position), f.ID, f.Level, f.Subject, f.Message)
	for _, n := range f.Path {
		text += "\t" + p.note(n) + "\n"
	}
	return text
}

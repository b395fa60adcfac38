package revision

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/reconcilelint/reconcilelint/internal/command/load"
	"github.com/reconcilelint/reconcilelint/internal/command/outcome"
	"github.com/reconcilelint/reconcilelint/internal/report/accept"
)

// A Past is what was found at a commit. It knows a package by its directory, which outlasts a new module path.
type Past struct {
	// Problems say why findings of the commit may be missing. Their places are those of the present files.
	Problems []load.Problem

	findings accept.List
	messages map[accept.Key]string
	// declared holds the names of the functions and methods in the packages that were analyzed.
	declared map[string]bool
}

func newPast() *Past {
	return &Past{findings: accept.List{}, messages: map[accept.Key]string{}, declared: map[string]bool{}}
}

// add takes in a run on the copy. now gives the present path of a file there.
func (p *Past) add(run *outcome.Run, now func(string) string) {
	sources := accept.NewSources(os.ReadFile)
	for _, pkg := range run.Packages {
		for _, f := range pkg.Findings {
			key := f.Sites(now(filepath.Dir(f.At.Position.Filename)), sources)[0].Key
			p.findings[key]++
			p.messages[key] = f.Message
		}
		for _, file := range pkg.Files {
			for _, fn := range sources.Functions(file.Name) {
				p.declared[ownName(fn.Name)] = true
			}
		}
	}
	for _, crash := range run.Crashes {
		run.Problems = append(run.Problems, load.Problem{At: crash.At, Message: crash.Message})
	}
	for _, problem := range run.Problems {
		// The directory was named only because it has Go files. With these build tags it was no package.
		if !strings.HasPrefix(problem.Message, "build constraints exclude") {
			problem.At.Filename = now(problem.At.Filename)
			p.Problems = append(p.Problems, problem)
		}
	}
}

// ownName returns the Method of a "Type.Method".
func ownName(function string) string { return function[strings.LastIndex(function, ".")+1:] }

// Had returns the findings of a run that the commit had too.
func (p *Past) Had(run *outcome.Run) outcome.Selection {
	c := &comparison{
		Past: p, matcher: accept.NewMatcher(p.findings), sources: accept.NewSources(os.ReadFile),
		functions: map[string][]*accept.Function{}, messagesNow: map[accept.Key]string{},
	}
	c.matcher.Elsewhere = func(key accept.Key, site accept.Site) bool {
		return c.wasMoved(key, site) || c.hasRenamedStep(key, site)
	}
	var refs []outcome.Ref
	var findings []accept.Finding
	for _, pkg := range run.Packages {
		for _, f := range pkg.Findings {
			sites := f.Sites(realPath(filepath.Dir(f.At.Position.Filename)), c.sources)
			refs, findings, c.messagesNow[sites[0].Key] = append(refs, pkg.Ref(f)), append(findings, sites), f.Message
		}
	}
	had := outcome.Selection{}
	accepted, _ := c.matcher.Match(findings)
	for i, ref := range refs {
		if accepted[i] {
			had[ref] = true
		}
	}
	return had
}

// A comparison has the source of both sides, so it can follow more than a baseline does.
type comparison struct {
	*Past
	matcher     *accept.Matcher
	sources     *accept.Sources
	functions   map[string][]*accept.Function // of the present, by directory
	messagesNow map[accept.Key]string
}

func (c *comparison) functionsIn(dir string) []*accept.Function {
	functions, known := c.functions[dir]
	if !known {
		for _, file := range goFiles(dir) {
			functions = append(functions, c.sources.Functions(file)...)
		}
		c.functions[dir] = functions
	}
	return functions
}

// wasMoved reports whether a finding is an old one in a function or a package that was renamed, or in code that was
// moved to another. The old code must be gone, or this is a copy; and the message, which names the kind, must agree.
func (c *comparison) wasMoved(old accept.Key, site accept.Site) bool {
	if old.Package == site.Package && old.Function == site.Function || old.Subject != site.Subject ||
		c.messages[old] != c.messagesNow[site.Key] || !old.SharesObjects(site.Key) {
		return false
	}
	// Variables become parameters in a new helper, and its returns have other results, so there the step must do.
	isNew, sameName := !c.declared[ownName(site.Function)], ownName(old.Function) == ownName(site.Function)
	sameTest, sameLine := old.Branch == site.Branch && old.Branch != accept.Unconditional, c.matcher.Resembles(old, site)
	if alike := sameTest || sameLine && (isNew || sameName) || isNew && old.Subject != ""; !alike {
		return false
	}
	return !slices.ContainsFunc(c.functionsIn(old.Package), func(fn *accept.Function) bool {
		return fn.Name == old.Function && (fn.Has(old.Branch) || old.Branch == accept.Unconditional && !isNew)
	})
}

// hasRenamedStep reports whether a finding is an old one whose subject is a function that was renamed.
func (c *comparison) hasRenamedStep(old accept.Key, site accept.Site) bool {
	if !c.declared[old.Subject] || c.declared[site.Subject] || !old.SharesObjects(site.Key) || !c.matcher.Resembles(old, site) {
		return false
	}
	declares := func(dir, name string) bool {
		return slices.ContainsFunc(c.functionsIn(dir), func(fn *accept.Function) bool { return fn.Name == name || ownName(fn.Name) == name })
	}
	inPlace := old.Package == site.Package && old.Function == site.Function
	return declares(site.Package, site.Subject) && !declares(old.Package, old.Subject) &&
		(inPlace || !declares(old.Package, old.Function) && c.messages[old] == c.messagesNow[site.Key])
}

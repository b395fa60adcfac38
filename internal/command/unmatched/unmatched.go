// Package unmatched finds the names in the settings that match nothing in the code. Such settings are valid, and
// silently do nothing.
package unmatched

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/reconcilelint/reconcilelint/internal/command/outcome"
	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
	"github.com/reconcilelint/reconcilelint/internal/report/spelling"
	"github.com/reconcilelint/reconcilelint/internal/settings"
)

// A Warning is about one name.
type Warning struct {
	File    string
	Line    int
	Message string
}

// maxWarnings bounds those for one file, and with them the search for near names.
const maxWarnings = 20

// Find checks each settings file against the packages that follow it. Only a run that saw all the code can tell.
func Find(run *outcome.Run) []Warning {
	if !run.WholeModule || run.Failed() {
		return nil
	}
	byFile := map[string][]*outcome.Package{}
	for _, p := range run.Packages {
		if len(p.Settings.Names) > 0 {
			byFile[p.Settings.File] = append(byFile[p.Settings.File], p)
		}
	}
	var warnings []Warning
	for _, file := range slices.Sorted(maps.Keys(byFile)) {
		c, count := codeOf(byFile[file], run), 0
		for _, name := range c.settings.Names {
			message := c.check(name)
			if message == "" {
				continue
			}
			if count++; count > maxWarnings {
				warnings = append(warnings, Warning{file, name.Line, "this name matches nothing either, and the rest were not checked"})
				break
			}
			warnings = append(warnings, Warning{file, name.Line, name.Key + ": " + message})
		}
	}
	return warnings
}

type set map[string]bool

// A code is what one settings file can name.
type code struct {
	settings *settings.Settings
	// A kind's conditions are those that its reconcilers handle. It is open if they may handle others.
	conditions map[string]set
	open       set
	// mentioned holds what may be a condition's type, whatever the declared functions say.
	mentioned, functions set
}

func codeOf(packages []*outcome.Package, run *outcome.Run) *code {
	c := &code{settings: packages[0].Settings, conditions: map[string]set{}, open: set{}, mentioned: set{}, functions: set{}}
	for _, p := range packages {
		for _, kind := range p.Vocabulary.Kinds {
			if c.conditions[kind] == nil {
				c.conditions[kind] = set{}
			}
		}
		for _, key := range slices.Concat(p.Vocabulary.Set, p.Vocabulary.Read) {
			if key.Condition != "" {
				c.conditions[key.Object][key.Condition] = true
			}
		}
		c.open.add(p.Vocabulary.Open)
	}
	// Helpers and constants may be in packages that follow another file.
	for _, p := range run.Packages {
		c.functions.add(p.Vocabulary.Functions)
		c.mentioned.add(p.Vocabulary.Constants)
		for _, key := range slices.Concat(p.Written, p.Vocabulary.Read) {
			c.mentioned[key.Condition] = true
		}
	}
	return c
}

func (s set) add(names []string) {
	for _, name := range names {
		s[name] = true
	}
}

// check returns what is wrong with a name, or "".
func (c *code) check(name settings.Name) string {
	switch name.Sort {
	case settings.KindName:
		if len(c.kinds(name.Text)) == 0 {
			return fmt.Sprintf("no reconciler is for the kind %q%s", name.Text, suggest(name.Text, c.kindsSpeltLike(name.Text)))
		}
	case settings.ConditionName:
		return c.checkCondition(name)
	case settings.EffectName:
		named := func(other settings.Name) bool { return other.Sort == settings.ConditionName && other.Text == name.Text }
		if !c.mentioned[name.Text] && !slices.ContainsFunc(c.settings.Names, named) {
			known := c.conditionsOf(c.kinds(""))
			delete(known, name.Text)
			return fmt.Sprintf("no code names the condition %q%s", name.Text, suggest(name.Text, known))
		}
	case settings.PathName:
		if !settings.Pattern(name.Text).NamesAny(c.settings.Dir) {
			return fmt.Sprintf("no file or directory matches %q; patterns start from the directory of the settings", name.Text)
		}
	case settings.FunctionName:
		if !c.functions[name.Text] {
			return fmt.Sprintf("no function %q is declared or called%s", name.Text, suggest(name.Text, c.functionsEndingLike(name.Text)))
		}
	}
	return ""
}

func (c *code) checkCondition(name settings.Name) string {
	kinds := c.kinds(name.Of)
	if name.Of != "" && len(kinds) == 0 {
		return "" // the kind has its warning
	}
	known := c.conditionsOf(kinds)
	if known[name.Text] || c.mentioned[name.Text] && slices.ContainsFunc(kinds, func(kind string) bool { return c.open[kind] }) {
		return ""
	}
	who := "no reconciler"
	if name.Of != "" {
		who += " of " + name.Of
	}
	return fmt.Sprintf("%s sets or reads the condition %q%s", who, name.Text, suggest(name.Text, known))
}

// kinds returns the reconciled kinds that a name stands for, or all for "".
func (c *code) kinds(name string) []string {
	return trace.Without(slices.Collect(maps.Keys(c.conditions)), func(kind string) bool { return name != "" && !settings.NamesKind(name, kind) })
}

func (c *code) conditionsOf(kinds []string) set {
	all := set{}
	for _, kind := range kinds {
		maps.Copy(all, c.conditions[kind])
	}
	return all
}

// kindsSpeltLike returns the kinds with as much of their import paths as a name has.
func (c *code) kindsSpeltLike(name string) set {
	spelt := set{}
	for kind := range c.conditions {
		if strings.Contains(name, ".") {
			spelt[tail(kind, name)] = true
		} else {
			spelt[kind[strings.LastIndex(kind, ".")+1:]] = true
		}
	}
	return spelt
}

// functionsEndingLike prefers the functions that a name is the end of, as a name that lacks its import path is many
// edits from the right one. A promoted method is named by the type that declares it, so those of its package count too.
func (c *code) functionsEndingLike(name string) set {
	ending := set{}
	for function := range c.functions {
		if strings.HasSuffix(function, "/"+name) || strings.HasSuffix(function, "."+name) || withoutType(function) == withoutType(name) {
			ending[function] = true
		}
	}
	if len(ending) > 0 {
		return ending
	}
	// One that is short of its path and misspelt too is told by as many of their last elements as it has.
	tails := map[string]string{}
	for _, function := range slices.Sorted(maps.Keys(c.functions)) {
		tails[tail(function, name)] = function
	}
	if len(tails) > 0 {
		nearest, _ := spelling.Nearest(abridged(name), slices.Sorted(maps.Keys(tails)))
		ending[tails[nearest]] = true
	}
	return ending
}

// withoutType returns "import/path.Method" for a method, and any other name as it is.
func withoutType(function string) string {
	dir, last := path.Split(function)
	if words := strings.Split(last, "."); len(words) == 3 {
		return dir + words[0] + "." + words[2]
	}
	return function
}

// tail returns as many of the last elements of a path as another has.
func tail(name, like string) string {
	elements := strings.Split(name, "/")
	return strings.Join(elements[max(0, len(elements)-1-strings.Count(like, "/")):], "/")
}

// abridged bounds the cost of comparing a name.
func abridged(name string) string { return name[:min(len(name), 300)] }

func suggest(name string, known set) string {
	if len(known) == 0 {
		return ""
	}
	nearest, edits := spelling.Nearest(abridged(name), slices.Sorted(maps.Keys(known)))
	if edits > len(name)/2 && !strings.HasSuffix(nearest, name) {
		return fmt.Sprintf("; the nearest is %q", nearest)
	}
	return fmt.Sprintf("; did you mean %q?", nearest)
}

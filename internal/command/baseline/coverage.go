package baseline

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/reconcilelint/reconcilelint/internal/command/outcome"
	"github.com/reconcilelint/reconcilelint/internal/report/accept"
)

// A coverage says which packages a run can speak for. One baseline may serve several modules, and runs with other
// patterns or build tags.
type coverage struct {
	analyzed map[string]*outcome.Package
	// modules gives the directory for the path of each module that was linted whole.
	modules map[string]string
}

func coverageOf(run *outcome.Run) coverage {
	c := coverage{map[string]*outcome.Package{}, map[string]string{}}
	for _, p := range run.Packages {
		c.analyzed[p.Path] = p
		if module := p.ModulePath(); module != "" && run.WholeModule && !run.Failed() {
			c.modules[module] = p.Root
		}
	}
	return c
}

// isGone reports whether a package that was not analyzed belongs to a module that was, and has no Go file left.
func (c coverage) isGone(path string) (gone bool) {
	for module, root := range c.modules {
		rest, inside := strings.CutPrefix(strings.TrimSuffix(path, "_test")+"/", module+"/")
		if !inside {
			continue
		}
		files, _ := os.ReadDir(filepath.Join(root, rest))
		if slices.ContainsFunc(files, func(f os.DirEntry) bool { return filepath.Ext(f.Name()) == ".go" }) {
			return false
		}
		gone = true
	}
	return gone
}

// couldReport reports whether the settings of a package let an entry's finding through.
func couldReport(p *outcome.Package, key accept.Key, sources *accept.Sources) bool {
	declares := func(fn *accept.Function) bool { return fn.Name == key.Function }
	excluded := slices.ContainsFunc(p.Files, func(f outcome.File) bool {
		return p.Settings.Excludes(f.Name) && slices.ContainsFunc(sources.Functions(f.Name), declares)
	})
	return !excluded && (key.ID.Level() == "" || p.Settings.Reports(key.ID, key.ID.Level()))
}

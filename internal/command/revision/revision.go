// Package revision tells which findings an earlier commit had too. It analyzes a copy of that commit, and never
// writes to the repository or its work tree.
package revision

import (
	"context"
	"fmt"
	"go/build"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/reconcilelint/reconcilelint/internal/command/driver"
	"github.com/reconcilelint/reconcilelint/internal/command/load"
	"github.com/reconcilelint/reconcilelint/internal/command/outcome"
	"github.com/reconcilelint/reconcilelint/internal/settings"
)

// A Revision is a commit of the repository that is being linted.
type Revision struct {
	repo   repository
	commit string
}

// Resolve finds a commit in the repository around dir. If the name is at fault, the error is a [NameError].
func Resolve(ctx context.Context, dir, name string) (*Revision, error) {
	if name == "" || strings.HasPrefix(name, "-") {
		return nil, NameError("give a commit, a branch or a tag, as in -new-from-rev=origin/main")
	}
	root := findUp(realPath(dir), ".git", exists)
	if root == "" {
		return nil, NameError(dir + " is in no git repository; lint a clone, or use a baseline")
	}
	commit, err := repository(root).resolve(ctx, name)
	return &Revision{repository(root), commit}, err
}

// realPath resolves links, so that a directory has one name. One that does not exist keeps the name that it has.
func realPath(dir string) string {
	if target, err := filepath.EvalSymlinks(dir); err == nil {
		return target
	}
	return dir
}

// Analyze finds what the commit had in the packages that have findings now, and in those that code may have been
// moved from. It takes the options of the present run, so the settings are the same on both sides.
func (r *Revision) Analyze(ctx context.Context, present *outcome.Run, options driver.Options) (*Past, error) {
	dir, err := os.MkdirTemp("", "reconcilelint-rev-")
	if err != nil {
		return nil, err
	}
	temp, err := os.OpenRoot(realPath(dir))
	if err != nil {
		return nil, err
	}
	t := &tree{temp: temp, changed: map[string]bool{}}
	defer func() { _ = t.remove() }() // a temporary directory that is left behind is no reason to fail
	if err := t.extract(ctx, r.repo, r.commit); err != nil {
		return nil, err
	}
	if err := t.borrow(ctx, r.repo); err != nil {
		return nil, err
	}
	defer t.redirectEnvironment(present)()

	source := options.Settings
	options.Settings = func(dir string) (*settings.Settings, error) {
		chosen, err := source(t.now(r.repo, dir))
		if err != nil {
			chosen = &settings.Settings{} // of a package that was not asked for
		}
		return chosen, nil
	}
	options.CacheDir = "" // its keys hold paths, and these are never seen again

	past := newPast()
	modules := t.packagesToCompare(present)
	for _, root := range slices.Sorted(maps.Keys(modules)) {
		options.Load.Dir, options.Patterns = t.then(root), modules[root]
		run, err := driver.Run(ctx, options)
		if ctx.Err() != nil {
			return nil, ctx.Err()
		} else if err != nil {
			run = &outcome.Run{Trouble: outcome.Trouble{Problems: []load.Problem{{Message: err.Error()}}}}
		}
		past.add(run, func(path string) string { return t.now(r.repo, path) })
	}
	for i, p := range past.Problems {
		past.Problems[i].Message = strings.ReplaceAll(p.Message, temp.Name(), "")
	}
	return past, nil
}

// packagesToCompare returns patterns by the directory that the go command is to run in. A package or a module that
// the commit lacks has none, so all its findings are new unless they were moved there.
func (t *tree) packagesToCompare(present *outcome.Run) map[string][]string {
	dirs, roots := map[string]bool{}, map[string]bool{}
	gopathRoot := ""
	for _, p := range present.Packages {
		for _, f := range p.Findings {
			dirs[realPath(filepath.Dir(f.At.Position.Filename))] = true
		}
		if len(p.Findings) == 0 || p.Root == "" {
			continue
		}
		root := realPath(p.Root)
		if !exists(filepath.Join(root, "go.mod")) {
			gopathRoot = root
		}
		// The module may have been split off from one above it.
		roots[root], roots[findUp(root, "go.mod", t.has)] = true, true
	}
	rootOf := func(dir string) string {
		if root := findUp(dir, "go.mod", t.has); root != "" {
			return root
		}
		return gopathRoot
	}
	for dir := range t.changed {
		if root := rootOf(dir); roots[root] || !exists(filepath.Join(root, "go.mod")) {
			if rel, err := filepath.Rel(root, dir); err == nil && !slices.ContainsFunc(strings.Split(filepath.ToSlash(rel), "/"), isSkipped) {
				dirs[dir] = true
			}
		}
	}

	modules := map[string][]string{}
	for _, dir := range slices.Sorted(maps.Keys(dirs)) {
		root := rootOf(dir)
		if rel, err := filepath.Rel(root, dir); err == nil && root != "" && len(goFiles(t.then(dir))) > 0 {
			modules[root] = append(modules[root], "./"+filepath.ToSlash(rel))
		}
	}
	return modules
}

// isSkipped reports whether ./... leaves out a directory of this name.
func isSkipped(name string) bool {
	return name == "vendor" || name == "testdata" || name != "." && strings.ContainsAny(name[:1], "._")
}

func goFiles(dir string) []string {
	entries, _ := os.ReadDir(dir) // one that is gone has none
	var files []string
	for _, e := range entries {
		if filepath.Ext(e.Name()) == ".go" {
			files = append(files, filepath.Join(dir, e.Name()))
		}
	}
	return files
}

// redirectEnvironment points the variables that tell the go command where the project is at the copy, and returns
// what undoes that. No other analysis may run in between.
func (t *tree) redirectEnvironment(present *outcome.Run) (restore func()) {
	name, value := "GOWORK", os.Getenv("GOWORK")
	inGOPATH := func(p *outcome.Package) bool { return p.Root != "" && !exists(filepath.Join(p.Root, "go.mod")) }
	switch {
	case filepath.IsAbs(value) && t.has(realPath(value)):
		value = t.then(realPath(value))
	case slices.ContainsFunc(present.Packages, inGOPATH):
		name, value = "GOPATH", build.Default.GOPATH
		for _, dir := range filepath.SplitList(value) {
			value = fmt.Sprintf("%s%c%s", t.then(realPath(dir)), filepath.ListSeparator, value)
		}
	default:
		return func() {}
	}
	old := os.Getenv(name) // to the go command, empty is as good as unset
	_ = os.Setenv(name, value)
	return func() { _ = os.Setenv(name, old) }
}

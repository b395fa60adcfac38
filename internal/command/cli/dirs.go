package cli

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/reconcilelint/reconcilelint/internal/command/display"
	"github.com/reconcilelint/reconcilelint/internal/command/outcome"
)

// resolveDir makes the directory of -C absolute.
func (o *options) resolveDir() error {
	dir, err := filepath.Abs(o.dir)
	if err != nil {
		return fmt.Errorf("finding the working directory: %w", err)
	}
	if info, err := os.Stat(dir); err != nil || !info.IsDir() {
		return usagef("-C %s: no such directory", o.dir)
	}
	// The go command looks for go.mod along the path as given, and so misses it from a link to a
	// subfolder. Other links are kept, since a GOPATH may depend on them.
	if target, err := filepath.EvalSymlinks(dir); err == nil && findUp(dir, "go.mod") == "" && findUp(target, "go.mod") != "" {
		dir = target
	}
	o.dir = dir
	return nil
}

// path resolves a file named on the command line.
func (o *options) path(name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(o.dir, name)
}

// repository returns the root of the checkout that holds dir, or dir if there is none. An operator is
// often in a subfolder, and annotations land only on names that start at the root.
func repository(dir string) string {
	if root := findUp(dir, ".git"); root != "" {
		return root
	}
	// A checkout in GitHub Actions may be an archive, without .git.
	if workspace := os.Getenv("GITHUB_WORKSPACE"); workspace != "" {
		if rel, err := filepath.Rel(workspace, dir); err == nil && filepath.IsLocal(rel) {
			return workspace
		}
	}
	return dir
}

// findUp returns dir or the nearest directory above it that has the named entry, or "".
func findUp(dir, name string) string {
	for {
		if _, err := os.Stat(filepath.Join(dir, name)); err == nil {
			return dir
		}
		if dir == filepath.Dir(dir) {
			return ""
		}
		dir = filepath.Dir(dir)
	}
}

func (c *command) cacheDir() string {
	switch dir := os.Getenv("RECONCILELINT_CACHE"); dir {
	case "off":
		return ""
	case "":
		if base, err := os.UserCacheDir(); err == nil {
			return filepath.Join(base, "reconcilelint")
		}
		return ""
	default:
		return dir
	}
}

func (c *command) paths(run *outcome.Run) display.Paths {
	paths := display.Paths{Base: c.dir}
	for _, p := range run.Packages {
		if p.Root != "" && !slices.Contains(paths.Roots, p.Root) {
			paths.Roots = append(paths.Roots, p.Root)
		}
	}
	return paths
}

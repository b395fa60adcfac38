// Package gofiles lists the Go files of a directory, whatever their build constraints. Fixes read them, and the cache
// must be keyed on the very same.
package gofiles

import (
	"os"
	"path/filepath"
	"strings"
)

// In returns their paths, sorted. Like the go command it ignores names with a dot or an underscore in front, such as an
// editor's lock files.
func In(dir string) ([]string, error) {
	entries, err := os.ReadDir(dir)
	var paths []string
	for _, entry := range entries {
		if name := entry.Name(); strings.HasSuffix(name, ".go") && !entry.IsDir() && !strings.ContainsAny(name[:1], "._") {
			paths = append(paths, filepath.Join(dir, name))
		}
	}
	return paths, err
}

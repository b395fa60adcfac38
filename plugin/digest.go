package plugin

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/reconcilelint/reconcilelint/internal/settings"
)

// settingsDigest returns a hash of every settings file, with its baseline, that can apply to a package of the project
// around dir. A plugin is not told which packages will be linted, so it has to cover them all.
func settingsDigest(dir string) (string, error) {
	root, err := projectRoot(dir)
	if err != nil {
		return "", err
	}
	state := settings.State(root)
	err = filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return nil // the go command cannot list packages there either
		}
		name := entry.Name()
		if entry.IsDir() && path != root && (strings.HasPrefix(name, ".") || name == "vendor" || name == "node_modules") {
			return filepath.SkipDir
		}
		if name == settings.FileName || name == settings.AltFileName {
			state += settings.State(filepath.Dir(path))
		}
		return nil
	})
	return digest(state), err
}

func digest(state string) string {
	sum := sha256.Sum256([]byte(state))
	return fmt.Sprintf("%x", sum[:8])
}

// configDir returns the directory that paths in inline settings start from. golangci-lint does not tell a plugin
// which configuration it read, so this is the directory of the one that it finds by itself, or else dir.
func configDir(dir string) (string, error) {
	dir, err := filepath.Abs(dir)
	for below, d := "", dir; err == nil && d != below; below, d = d, filepath.Dir(d) {
		for _, extension := range []string{"yml", "yaml", "toml", "json"} {
			if _, err := os.Stat(filepath.Join(d, ".golangci."+extension)); err == nil {
				return d, nil
			}
		}
	}
	return dir, err
}

// projectRoot returns the workspace around dir, or else its module, or else dir.
func projectRoot(dir string) (string, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return "", err
	}
	for _, marker := range []string{"go.work", "go.mod"} {
		for below, d := "", dir; d != below; below, d = d, filepath.Dir(d) {
			if _, err := os.Stat(filepath.Join(d, marker)); err == nil {
				// WalkDir does not enter a root that is a symbolic link, unless it ends in a separator.
				return d + string(filepath.Separator), nil
			}
		}
	}
	return dir + string(filepath.Separator), nil
}

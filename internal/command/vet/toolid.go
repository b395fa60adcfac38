package vet

import (
	"context"
	"crypto/sha256"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/reconcilelint/reconcilelint/internal/command/buildid"
	"github.com/reconcilelint/reconcilelint/internal/settings"
)

// printToolID answers -V=full. The go command keys its cache on the answer and knows nothing of our
// settings, so the answer covers every settings file that could apply, and its baseline. It is asked in the
// user's directory, without being told which packages are vetted.
func printToolID(w io.Writer) error {
	id, err := buildid.Executable()
	if err != nil {
		return err
	}
	dir, err := os.Getwd()
	if err != nil {
		return err
	}
	text := slices.Clone(id)
	for _, path := range settingsFiles(projectDirs(dir)) {
		text = append(text, settings.State(filepath.Dir(path))...)
	}
	_, err = fmt.Fprintf(w, "reconcilelint version devel buildID=%x\n", sha256.Sum256(text))
	return err
}

// projectDirs returns the directories of the main modules: one, or those of a workspace. In GOPATH
// mode there is only the directory itself to go by.
func projectDirs(dir string) []string {
	out, err := exec.CommandContext(context.Background(), "go", "list", "-m", "-f", "{{.Dir}}").Output()
	dirs := strings.FieldsFunc(string(out), func(r rune) bool { return r == '\n' || r == '\r' })
	if err != nil || len(dirs) == 0 {
		return []string{dir}
	}
	return dirs
}

// settingsFiles returns the settings files in, below and above the directories, sorted.
func settingsFiles(dirs []string) []string {
	names := []string{settings.FileName, settings.AltFileName}
	var found []string
	for _, dir := range dirs {
		for up := dir; up != filepath.Dir(up); {
			up = filepath.Dir(up)
			for _, name := range names {
				if _, err := os.Lstat(filepath.Join(up, name)); err == nil {
					found = append(found, filepath.Join(up, name))
				}
			}
		}
		// Unlike filepath.WalkDir, this follows dir itself if it is a link. A directory that cannot
		// be read has no package either.
		_ = fs.WalkDir(os.DirFS(dir), ".", func(path string, d fs.DirEntry, err error) error {
			switch {
			case err != nil:
			case d.IsDir() && slices.Contains([]string{".git", "vendor", "node_modules"}, d.Name()) && path != ".":
				return fs.SkipDir
			case slices.Contains(names, d.Name()):
				found = append(found, filepath.Join(dir, path))
			}
			return nil
		})
	}
	slices.Sort(found)
	return slices.Compact(found)
}

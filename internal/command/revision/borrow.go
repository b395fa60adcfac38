package revision

import (
	"bytes"
	"context"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/mod/modfile"
)

// borrow completes the tree with what a build needs and no commit has, as it is now: the files that git ignores,
// such as generated code, a go.work around the repository, and the directories that those or a go.mod lead to.
func (t *tree) borrow(ctx context.Context, repo repository) error {
	ignored, err := repo.list(ctx, "ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory")
	if err != nil {
		return err
	}
	for _, name := range ignored {
		path := filepath.Join(string(repo), name)
		if (strings.HasSuffix(name, "/") || isSource(name)) && !t.isStaleVendor(path) {
			t.borrowPath(path)
		}
	}
	if dir := findUp(filepath.Dir(string(repo)), "go.work", exists); dir != "" {
		t.borrowPath(filepath.Join(dir, "go.work"))
		t.borrowPath(filepath.Join(dir, "go.work.sum"))
	}
	for _, file := range t.modules {
		for _, dir := range t.directoriesIn(file) {
			t.borrowPath(filepath.Join(filepath.Dir(file), dir))
		}
	}
	return nil
}

// borrowPath links to a directory. It copies a file, since the go command may write to a go.sum. What cannot be
// borrowed is reported by the go command, if that needs it.
func (t *tree) borrowPath(path string) {
	info, err := os.Stat(path)
	switch {
	case err != nil, t.has(path):
	case info.IsDir():
		_ = t.link(path, path)
	case info.Mode().IsRegular():
		if text, err := os.ReadFile(path); err == nil {
			_ = t.write(path, text)
		}
	}
}

// isStaleVendor reports whether a directory was vendored for other requirements than the commit has. The go command
// would refuse it, and does without it by way of the module cache.
func (t *tree) isStaleVendor(dir string) bool {
	if filepath.Base(dir) != "vendor" {
		return false
	}
	goMod := filepath.Join(filepath.Dir(dir), "go.mod")
	now, _ := os.ReadFile(goMod)
	then, _ := os.ReadFile(t.then(goMod))
	return !bytes.Equal(bytes.ReplaceAll(now, []byte("\r"), nil), bytes.ReplaceAll(then, []byte("\r"), nil))
}

// directoriesIn returns the relative directories that the copy of a go.mod or a go.work names.
func (t *tree) directoriesIn(file string) []string {
	text, _ := os.ReadFile(t.then(file))
	// The lax parser keeps the lines of directives that it does not read, which are those of both kinds of file.
	parsed, err := modfile.ParseLax(file, text, nil)
	if err != nil {
		return nil
	}
	var dirs []string
	add := func(line *modfile.Line) {
		if dir := strings.Trim(line.Token[len(line.Token)-1], `"`); modfile.IsDirectoryPath(dir) && !filepath.IsAbs(dir) {
			dirs = append(dirs, dir)
		}
	}
	for _, statement := range parsed.Syntax.Stmt {
		switch s := statement.(type) {
		case *modfile.Line:
			add(s)
		case *modfile.LineBlock:
			for _, line := range s.Line {
				add(line)
			}
		}
	}
	return dirs
}

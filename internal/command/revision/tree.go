package revision

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// A tree is a copy of the source as it was at a commit, in a temporary directory. A file's copy has its whole path
// below that directory, so a relative path in a go.mod leads to the same place there as here.
type tree struct {
	temp *os.Root
	// modules are the go.mod and go.work files, and changed the directories with a Go file that has since been
	// edited or removed. Both have the paths of the present.
	modules []string
	changed map[string]bool
}

// below returns the name of a file's copy in t.temp.
func below(present string) string {
	return filepath.Join(".", strings.TrimPrefix(present, filepath.VolumeName(present)))
}

// then returns the path of a file's copy.
func (t *tree) then(present string) string { return filepath.Join(t.temp.Name(), below(present)) }

// now undoes [tree.then] for a file of the repository, and returns any other path as it is.
func (t *tree) now(repo repository, copied string) string {
	if rest, ok := strings.CutPrefix(copied, t.temp.Name()); ok {
		return filepath.VolumeName(string(repo)) + rest
	}
	return copied
}

func (t *tree) has(present string) bool {
	_, err := os.Lstat(t.then(present))
	return err == nil
}

// isSource reports whether the go command may read a file to list or to check a package.
func isSource(name string) bool {
	return slices.Contains(sourceTypes, filepath.Ext(name)) || filepath.Base(name) == "modules.txt"
}

var sourceTypes = strings.Fields(".go .mod .sum .work .s .c .cc .cpp .cxx .m .h .hh .hpp .hxx .inc")

// The modes of git's tree entries that are no plain files.
const (
	linkMode      = "120000"
	submoduleMode = "160000"
)

type treeEntry struct{ mode, object, path string }

// extract copies the source of a commit. It reads the objects themselves, since git archive leaves out what is
// marked export-ignore, and git worktree writes to the repository and runs a hook.
func (t *tree) extract(ctx context.Context, repo repository, commit string) error {
	records, err := repo.list(ctx, "ls-tree", "-r", "-z", "--full-tree", commit)
	if err != nil {
		return err
	}
	var blobs []treeEntry
	for _, record := range records {
		head, name, _ := strings.Cut(record, "\t")
		fields := strings.Fields(head)
		if len(fields) != 3 || !filepath.IsLocal(name) {
			continue
		}
		e := treeEntry{fields[0], fields[2], filepath.Join(string(repo), name)}
		if sub := repository(e.path); e.mode == submoduleMode {
			// One that is not checked out, or lacks that commit, is taken as it is now if something needs it.
			if exists(filepath.Join(e.path, ".git")) && sub.commit(ctx, e.object) != "" {
				err = t.extract(ctx, sub, e.object)
			}
		} else if e.mode == linkMode || isSource(path.Base(name)) {
			blobs = append(blobs, e)
		}
		if err != nil {
			return err
		}
	}
	return t.copyBlobs(ctx, repo, blobs)
}

func (t *tree) copyBlobs(ctx context.Context, repo repository, blobs []treeEntry) error {
	var names, stderr bytes.Buffer
	for _, e := range blobs {
		names.WriteString(e.object + "\n")
	}
	ctx, stop := context.WithCancel(ctx)
	cmd := repo.command(ctx, "cat-file", "--batch", "--buffer")
	cmd.Stdin, cmd.Stderr = &names, &stderr
	stdout, err := cmd.StdoutPipe()
	if err == nil {
		err = cmd.Start()
	}
	for objects := bufio.NewReader(stdout); err == nil && len(blobs) > 0; blobs = blobs[1:] {
		err = t.copyBlob(objects, blobs[0])
	}
	stop()
	_ = cmd.Wait() // what matters is whether each object came
	if err != nil && stderr.Len() > 0 {
		return fmt.Errorf("%w: %s", err, bytes.TrimSpace(stderr.Bytes()))
	}
	return err
}

func (t *tree) copyBlob(objects *bufio.Reader, e treeEntry) error {
	header, _ := objects.ReadString('\n')
	var size int
	if _, err := fmt.Sscanf(header, e.object+" blob %d", &size); err != nil {
		return fmt.Errorf("git cannot read %s at that commit; fetch it in full", e.path)
	}
	text := make([]byte, size+1) // a newline follows
	if _, err := io.ReadFull(objects, text); err != nil {
		return err
	}
	text = text[:size]
	if e.mode == linkMode {
		return t.link(e.path, string(text))
	}
	if dir := filepath.Dir(e.path); filepath.Ext(e.path) == ".go" && !t.changed[dir] {
		if present, err := os.ReadFile(e.path); err != nil || !bytes.Equal(present, text) {
			t.changed[dir] = true
		}
	}
	return t.write(e.path, text)
}

func (t *tree) write(present string, text []byte) error {
	if name := filepath.Base(present); name == "go.mod" || name == "go.work" {
		t.modules = append(t.modules, present)
	}
	if err := t.temp.MkdirAll(filepath.Dir(below(present)), 0o777); err != nil {
		return err
	}
	return t.temp.WriteFile(below(present), text, 0o666)
}

func (t *tree) link(present, target string) error {
	if err := t.temp.MkdirAll(filepath.Dir(below(present)), 0o777); err != nil {
		return err
	}
	// Where links cannot be made, git checks out none either. A package that needed one then fails to load.
	_ = t.temp.Symlink(target, below(present))
	return nil
}

func (t *tree) remove() error { return errors.Join(t.temp.Close(), os.RemoveAll(t.temp.Name())) }

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// findUp returns dir or the nearest directory above it for which has is true of the named entry, or "".
func findUp(dir, name string, has func(path string) bool) string {
	for ; !has(filepath.Join(dir, name)); dir = filepath.Dir(dir) {
		if dir == filepath.Dir(dir) {
			return ""
		}
	}
	return dir
}

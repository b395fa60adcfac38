package examples

import (
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	// Go's test cache cannot see the command that the test builds, except through this import.
	_ "github.com/reconcilelint/reconcilelint/internal/command/cli"
	"github.com/reconcilelint/reconcilelint/internal/report/suite"
)

var (
	mark    = regexp.MustCompile(` // ([a-z]+/[a-z-]+)$`)
	finding = regexp.MustCompile(`(?m)^(\S+\.go:\d+):\d+: .*\[(\S+)\]$`)
)

func TestWebsite(t *testing.T) {
	command := filepath.Join(t.TempDir(), "reconcilelint.exe") // the suffix is for Windows
	if out, err := exec.Command("go", "build", "-o", command, "../cmd/reconcilelint").CombinedOutput(); err != nil {
		t.Fatalf("building the command: %v\n%s", err, out)
	}
	t.Setenv("RECONCILELINT_CACHE", t.TempDir())
	lint := func(t *testing.T, wantExit int, args ...string) string {
		t.Helper()
		cmd := exec.Command(command, append([]string{"-C", "website"}, args...)...)
		out, err := cmd.CombinedOutput()
		if cmd.ProcessState.ExitCode() != wantExit {
			t.Fatalf("%s: got %v, want exit status %d\n%s", cmd, err, wantExit, out)
		}
		return string(out)
	}
	want := marked(t)

	t.Run("each rule has one mistake, which the README lists", func(t *testing.T) {
		readme, err := os.ReadFile("README.md")
		if err != nil {
			t.Fatal(err)
		}
		for _, rule := range suite.Rules() {
			ids := regexp.MustCompile(rule.Name+`/[a-z-]+`).FindAllString(strings.Join(want, "\n"), -1)
			if len(ids) != 1 || !strings.Contains(string(readme), ids[0]) {
				t.Errorf("%s: the example marks %v, want one case that README.md names", rule.Name, ids)
			}
		}
	})
	t.Run("the marked lines are reported, and no others", func(t *testing.T) {
		out := lint(t, 3, "./...")
		var got []string
		for _, m := range finding.FindAllStringSubmatch(out, -1) {
			got = append(got, filepath.ToSlash(m[1])+" "+m[2])
		}
		if !slices.Equal(got, want) {
			t.Errorf("want:\n%s\ngot:\n%s", strings.Join(want, "\n"), out)
		}
	})
	t.Run("only the mended controller is woken by its Deployment", func(t *testing.T) {
		wakes := regexp.MustCompile(`apps/v1.Deployment",\s*"wakes": "(\w+)"`)
		for pattern, want := range map[string]string{"./flawed": "nothing", "./mended": "controller"} {
			out := lint(t, 0, "inspect", "-format=json", pattern)
			if m := wakes.FindStringSubmatch(out); m == nil || m[1] != want {
				t.Errorf("%s: want a watch on Deployments that wakes %s, got:\n%s", pattern, want, out)
			}
		}
	})
	t.Run("the mended controller is understood and clean", func(t *testing.T) {
		lint(t, 0, "-strict", "-require-understood", "./mended")
	})
}

// marked returns "file:line id" for each line of the example that ends in an id, in source order.
func marked(t *testing.T) []string {
	t.Helper()
	var marks []string
	website := os.DirFS("website")
	err := fs.WalkDir(website, ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := fs.ReadFile(website, path)
		for i, line := range strings.Split(string(data), "\n") {
			if m := mark.FindStringSubmatch(strings.TrimSpace(line)); m != nil {
				marks = append(marks, fmt.Sprintf("%s:%d %s", path, i+1, m[1]))
			}
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return marks
}

package reconcilelint_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

const casesDir = "testdata/cases"

// A comment "expect: rule/case" demands that finding on its line, and "allow: rule" tolerates the rule there.
var mark = regexp.MustCompile(`//.*?\b(expect|allow): ((?:[a-z]+(?:/[a-z-]+)?(?: |$))+)(?:allow: (.*))?`)

func readMarks(t *testing.T) (expected, allowed []string) {
	err := fs.WalkDir(os.DirFS(casesDir), ".", func(name string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(name, ".go") {
			return err
		}
		source, err := os.ReadFile(filepath.Join(casesDir, name))
		for i, line := range strings.Split(string(source), "\n") {
			m := mark.FindStringSubmatch(line)
			if m == nil {
				continue
			}
			ids := map[string]string{"allow": m[3]}
			ids[m[1]] = m[2]
			for _, id := range strings.Fields(ids["expect"]) {
				expected = append(expected, fmt.Sprintf("%s:%d: %s", name, i+1, id))
			}
			for _, id := range strings.Fields(ids["allow"]) {
				allowed = append(allowed, fmt.Sprintf("%s:%d: %s", name, i+1, id))
			}
		}
		return err
	})
	if err != nil || len(expected) == 0 {
		t.Fatalf("no expectations read: %v", err)
	}
	return expected, allowed
}

func runOnCases(t *testing.T, command string, into any, args ...string) {
	cmd := exec.Command(command, args...)
	cmd.Dir, cmd.Env = casesDir, append(os.Environ(), "RECONCILELINT_CACHE=off")
	out, err := cmd.Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); err != nil && (!ok || exit.ExitCode() != 3) {
		t.Fatalf("%v: %v\n%s", args, err, out)
	}
	if err := json.Unmarshal(out, into); err != nil {
		t.Fatal(err)
	}
}

func TestCases(t *testing.T) {
	if testing.Short() {
		t.Skip("needs the Kubernetes modules")
	}
	command := filepath.Join(t.TempDir(), "reconcilelint")
	if out, err := exec.Command("go", "build", "-o", command, "./cmd/reconcilelint").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}

	t.Run("findings", func(t *testing.T) {
		var report struct {
			Findings []struct {
				ID       string
				Location struct {
					File string
					Line int
				}
			}
		}
		runOnCases(t, command, &report, "-format=json", "./...")
		expected, allowed := readMarks(t)
		var found []string
		for _, f := range report.Findings {
			finding := fmt.Sprintf("%s:%d: %s", f.Location.File, f.Location.Line, f.ID)
			found = append(found, finding)
			if !slices.Contains(expected, finding) && !slices.ContainsFunc(allowed, func(a string) bool { return strings.HasPrefix(finding, a) }) {
				t.Errorf("false alarm: %s", finding)
			}
		}
		for _, finding := range expected {
			if !slices.Contains(found, finding) {
				t.Errorf("missed: %s", finding)
			}
		}
	})

	// A correct twin must be silent because it was understood, and not because it was given up on.
	t.Run("understood", func(t *testing.T) {
		var report struct {
			Reconcilers []struct {
				Name       string
				Understood bool
				Location   struct{ File string }
			}
		}
		runOnCases(t, command, &report, "inspect", "-format=json", "./...")
		if len(report.Reconcilers) == 0 {
			t.Fatal("no reconciler found")
		}
		for _, r := range report.Reconcilers {
			if opaque := strings.Contains(r.Location.File, "/opaque"); r.Understood == opaque {
				t.Errorf("%s in %s: understood is %t", r.Name, r.Location.File, r.Understood)
			}
		}
	})
}

package apiserver

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/reconcilelint/reconcilelint/integrations/apiserver/harm"
)

// TestHarmIsWhatIsReported ties the demonstrations to the command: to its catalog, and to its findings in the
// types that TestHarm runs.
func TestHarmIsWhatIsReported(t *testing.T) {
	t.Parallel()
	reconcilelint := buildCommand(t)

	t.Run("every default case is shown", func(t *testing.T) {
		missing := reconcilelint.defaultCases(t)
		for _, d := range demonstrations {
			if !missing[d.id] {
				t.Errorf("%s is shown twice, or is no default case", d.id)
			}
			delete(missing, d.id)
		}
		for _, id := range slices.Sorted(maps.Keys(missing)) {
			t.Errorf("%s has no demonstration; CONTRIBUTING.md says how to add one", id)
		}
	})

	// A good example would also draw nothing if it were silenced, or overlooked.
	refuseIgnoreComments(t)
	defaults := "-config=" + emptyFile(t)
	var inspected struct {
		Reconcilers []struct {
			Package, Name string
			Understood    bool
		}
	}
	must(t, json.Unmarshal(reconcilelint.run(t, "inspect", defaults, "-format=json", "./harm/..."), &inspected))
	understood := map[typeName]bool{}
	for _, r := range inspected.Reconcilers {
		understood[receiver(r.Package, r.Name)] = r.Understood
	}

	var linted struct {
		Findings []struct{ ID, Package, Function string }
	}
	must(t, json.Unmarshal(reconcilelint.run(t, defaults, "-format=json", "-each-exit", "./harm/..."), &linted))
	drawn := map[typeName][]string{}
	for _, f := range linted.Findings {
		name := receiver(f.Package, f.Function)
		drawn[name] = append(drawn[name], f.ID)
	}

	check := func(t *testing.T, example harm.Example, want ...string) {
		name := nameOf(example)
		if !understood[name] {
			t.Errorf("%T is not understood, or is not found to be a reconciler", example)
		}
		slices.Sort(want)
		slices.Sort(drawn[name])
		equal(t, fmt.Sprintf("the cases that %T draws", example), slices.Compact(drawn[name]), want)
	}
	for _, d := range demonstrations {
		t.Run(d.id, func(t *testing.T) {
			check(t, d.bad, append([]string{d.id}, d.also...)...)
			check(t, d.good)
		})
		delete(drawn, nameOf(d.bad))
		delete(drawn, nameOf(d.good))
	}
	for name, ids := range drawn {
		t.Errorf("%v draws %v, and no demonstration runs it", name, ids)
	}
}

var ignoreComment = regexp.MustCompile(`lint:|nolint|Code generated`)

func refuseIgnoreComments(t *testing.T) {
	must(t, filepath.WalkDir("harm", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		source, err := os.ReadFile(path)
		if found := ignoreComment.Find(source); found != nil {
			t.Errorf("%s has %q, which could hide a finding", path, found)
		}
		return err
	}))
}

func emptyFile(t *testing.T) string {
	path := filepath.Join(t.TempDir(), "empty.yml")
	must(t, os.WriteFile(path, nil, 0o600))
	return path
}

type typeName struct{ pkg, name string }

func nameOf(example harm.Example) typeName {
	typ := reflect.TypeOf(example).Elem()
	return typeName{typ.PkgPath(), typ.Name()}
}

// receiver takes a function as the command names it, as Type.Method.
func receiver(pkg, function string) typeName {
	name, _, _ := strings.Cut(function, ".")
	return typeName{pkg, name}
}

// A command is the built reconcilelint. Importing its catalog instead would bring the root module's versions
// into this one, which has to keep those of testdata/generated.
type command struct{ path, cache string }

func buildCommand(t *testing.T) command {
	c := command{filepath.Join(t.TempDir(), "reconcilelint"), t.TempDir()}
	build := exec.CommandContext(running, "go", "build", "-C", "../../cmd/reconcilelint", "-ldflags=-s -w", "-o", c.path)
	build.Env = append(build.Environ(), "GOWORK=off")
	if out, err := build.CombinedOutput(); err != nil {
		t.Fatalf("go build: %v\n%s", err, out)
	}
	return c
}

func (c command) run(t *testing.T, args ...string) []byte {
	t.Helper()
	const exitFindings = 3
	var stderr bytes.Buffer
	cmd := exec.CommandContext(running, c.path, args...)
	cmd.Env, cmd.Stderr = append(cmd.Environ(), "GOWORK=off", "RECONCILELINT_CACHE="+c.cache), &stderr
	out, err := cmd.Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); err != nil && (!ok || exit.ExitCode() != exitFindings) {
		t.Fatalf("%s: %v\n%s", cmd, err, &stderr)
	}
	return out
}

var caseRow = regexp.MustCompile(`(?m)^ +(\S+/\S+) +(\w+)`)

// defaultCases leaves out those of directive, which are about comments.
func (c command) defaultCases(t *testing.T) map[string]bool {
	cases := map[string]bool{}
	for _, row := range caseRow.FindAllStringSubmatch(string(c.run(t, "explain")), -1) {
		if id, level := row[1], row[2]; level != "strict" && !strings.HasPrefix(id, "directive/") {
			cases[id] = true
		}
	}
	return cases
}

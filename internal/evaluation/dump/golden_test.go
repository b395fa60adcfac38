package main

import (
	"errors"
	goflag "flag"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/aymanbagabas/go-udiff"
)

var update = goflag.Bool("update", false, "rewrite the golden exit tables")

const (
	casesDir    = "../../../testdata/cases"
	casesModule = "cases.example/cases/"
)

// TestExitTables compares the exits of every fixture with a golden file for each folder of them. It
// runs the engine and the rules in this process, where coverage and the race detector see them.
func TestExitTables(t *testing.T) {
	if testing.Short() {
		t.Skip("needs the Kubernetes modules")
	}
	packages, err := dump(t.Context(), casesDir, []string{"./..."})
	if err != nil {
		t.Fatal(err)
	}
	tables := map[string]string{}
	for _, path := range slices.Sorted(maps.Keys(packages)) {
		if folder, _, _ := strings.Cut(strings.TrimPrefix(path, casesModule), "/"); packages[path].exits != "" {
			tables[filepath.Join("testdata", folder+".golden")] += packages[path].exits
		}
	}
	goldens, _ := filepath.Glob("testdata/*.golden")
	for _, name := range goldens {
		if tables[name] == "" {
			t.Errorf("no reconciler was found for %s", name)
		}
	}
	for name, got := range tables {
		if *update {
			if err := os.WriteFile(name, []byte(got), 0o666); err != nil {
				t.Fatal(err)
			}
		}
		want, err := os.ReadFile(name)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			t.Fatal(err)
		}
		if diff := udiff.Unified(name, "now", string(want), got); diff != "" {
			t.Errorf("exits differ; if that is meant, run go test ./internal/evaluation/dump -update\n%s", diff)
		}
	}
}

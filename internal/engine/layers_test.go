package engine_test

import (
	"os/exec"
	"slices"
	"strings"
	"testing"
)

const module = "github.com/reconcilelint/reconcilelint/"

// layers is the table in docs/architecture.md. The empty name is this package.
var layers = []string{"/ir", "/declname", "/boilerplate", "/model", "/failure", "/sideeffect", "/taint", "/alias", "/lower", "/index", "/entry", "/facts", "/trace", "/sym", "/interp", "/library", "/kube", "/exit", "/watch", "/deletion", "", "/enginetest"}

func TestImportsRunOneWay(t *testing.T) {
	out, err := exec.Command("go", "list", "-f", "{{.ImportPath}} {{join .Imports \" \"}}", module+"internal/engine/...", module+"passes/...").Output()
	if err != nil {
		t.Fatal(err)
	}
	layer := func(path string) int {
		name, ok := strings.CutPrefix(path, module+"internal/engine")
		if !ok {
			return -1
		}
		return slices.Index(layers, name)
	}
	seen := 0
	for line := range strings.Lines(string(out)) {
		pkg, imports := strings.Fields(line)[0], strings.Fields(line)[1:]
		isRule := strings.HasPrefix(pkg, module+"passes/")
		if !isRule {
			if seen++; layer(pkg) < 0 {
				t.Errorf("%s has no layer", pkg)
			}
		}
		for _, imported := range imports {
			switch {
			case !strings.HasPrefix(imported, module) || imported == module+"internal/settings":
			case isRule && layer(imported) > slices.Index(layers, "/trace"):
				t.Errorf("%s imports %s, but a rule sees only the trace", pkg, imported)
			case !isRule && (layer(imported) < 0 || layer(imported) >= layer(pkg)):
				t.Errorf("%s imports %s, which is not above it", pkg, imported)
			}
		}
	}
	if seen != len(layers) {
		t.Errorf("%d packages were listed, for %d layers", seen, len(layers))
	}
}

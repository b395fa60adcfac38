package drivertest

import (
	"go/format"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// The steps share one directory and its caches, so a result that outlives its settings fails too.
func TestDriversAgree(t *testing.T) {
	t.Parallel()
	op := newOperator(t)
	check := func(t *testing.T, p profile) {
		want := viaCommand(t, op)
		checkPlaces(t, "reconcilelint", op.marked(t, p), want)
		checkEqual(t, "go vet", want, viaVet(t, op))
		checkEqual(t, "golangci-lint", want, viaGolangci(t, op))
		checkEqual(t, "gopls", want, viaGopls(t, op))
	}
	t.Run("no settings", func(t *testing.T) { check(t, defaultProfile) })
	t.Run("file added", func(t *testing.T) {
		op.write(t, ".reconcilelint.yml", customSettings)
		check(t, customProfile)
	})
	t.Run("file edited", func(t *testing.T) {
		op.write(t, ".reconcilelint.yml", "policy: auto\n")
		check(t, defaultProfile)
	})
	t.Run("file added to a package", func(t *testing.T) {
		op.write(t, "controller/.reconcilelint.yml", customSettings)
		check(t, customProfile)
	})
}

func TestDriversMakeTheSameFix(t *testing.T) {
	t.Parallel()
	const file = "fixable/gadget.go"
	const last = "\t\t\tReason: \"ProvisionFailed\",\n"
	want, err := format.Source([]byte(replaceOnce(t, readFile(t, "testdata/operator/"+file), last, last+"ObservedGeneration: g.Generation,\n")))
	must(t, err)

	for driver, command := range map[string][]string{
		"reconcilelint": {reconcilelint, "-fix"},
		"go vet":        {"go", "vet", "-vettool=" + reconcilelint, "-fix"},
		"golangci-lint": {golangciLint, "run", "--fix"},
	} {
		t.Run(driver, func(t *testing.T) {
			op := newOperator(t)
			op.run(t, 0, command[0], append(command[1:], "./fixable")...)
			checkEqual(t, file, string(want), op.read(t, file))
			op.run(t, 0, reconcilelint, "./fixable")
		})
	}
	t.Run("gopls", func(t *testing.T) {
		e := startEditor(t, newOperator(t), nil)
		defer e.quit()
		// The others format what they fix. An editor does so on saving.
		got, err := format.Source([]byte(e.quickFix(file, e.await(file, "observedgen/condition"))))
		must(t, err)
		checkEqual(t, file, string(want), string(got))
	})
}

func TestStubsMatchTheRealLibraries(t *testing.T) {
	t.Parallel()
	op := newOperator(t)
	want := viaCommand(t, op)

	example := filepath.Join(repo, "examples/website")
	_, requirements, _ := strings.Cut(readFile(t, filepath.Join(example, "go.mod")), "\n")
	op.write(t, "go.mod", "module example.com/operator\n"+requirements)
	op.write(t, "go.sum", readFile(t, filepath.Join(example, "go.sum")))
	must(t, os.RemoveAll(op.path("../stubs")))
	checkEqual(t, "with the real libraries", want, viaCommand(t, op))
}

package drivertest

import (
	"slices"
	"strings"
	"testing"
)

// The steps share the drivers' caches, and between the first two only the baseline changes.
func TestDriversFollowBaselineAndExclude(t *testing.T) {
	t.Parallel()
	const settings, file = "baseline: accepted.json\nexclude: [fixable]", "controller/widget.go"
	op := newOperator(t)
	all := viaCommand(t, op)
	outside := func(dirs ...string) []finding {
		return slices.DeleteFunc(slices.Clone(all), func(f finding) bool {
			return slices.ContainsFunc(dirs, func(dir string) bool { return strings.HasPrefix(f.File, dir) })
		})
	}
	check := func(step string, want []finding) {
		checkEqual(t, step+", reconcilelint", want, viaCommand(t, op))
		checkEqual(t, step+", go vet", want, viaVet(t, op))
		checkEqual(t, step+", golangci-lint", want, viaGolangci(t, op))
		checkEqual(t, step+", gopls", want, viaGopls(t, op))
	}
	op.write(t, ".reconcilelint.yml", settings)
	op.write(t, "accepted.json", `{"version": 1, "accepted": []}`)
	check("nothing accepted", outside("fixable/"))

	op.run(t, 0, reconcilelint, "-write-baseline=accepted.json", "./controller")
	want := outside("fixable/", "controller/")
	check("one package accepted", want)

	op.setInline(t, settings)
	checkEqual(t, "inline", want, viaGolangci(t, op))

	e := startEditor(t, op, nil)
	defer e.quit()
	e.edit(file, "// Two lines\n// more.\n"+op.read(t, file))
	for _, d := range e.diagnostics(file) {
		if strings.Contains(d.Code, "/") {
			t.Errorf("in unsaved text, the baseline does not accept %s", d.Message)
		}
	}
}

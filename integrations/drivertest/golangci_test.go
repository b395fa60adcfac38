package drivertest

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

func TestGolangciInlineSettings(t *testing.T) {
	t.Parallel()
	op := newOperator(t)
	op.write(t, ".reconcilelint.yml", "disable: [statuslost]\n") // inline settings replace this
	op.setInline(t, customSettings)
	checkPlaces(t, "inline settings", op.marked(t, customProfile), viaGolangci(t, op))

	op.setInline(t, "policy: auto")
	checkPlaces(t, "edited inline settings", op.marked(t, defaultProfile), viaGolangci(t, op))
}

func TestGolangciBadSettings(t *testing.T) {
	t.Parallel()
	op := newOperator(t)
	op.setInline(t, "disable: [earlyexit/failur]")
	checkContains(t, op.run(t, 3, golangciLint, "run"), "custom.reconcilelint.settings", `"earlyexit/failure"`)

	op.setInline(t, "")
	op.write(t, ".reconcilelint.yml", "strikt: true\n")
	checkContains(t, op.run(t, 1, golangciLint, "run"), ".reconcilelint.yml:1:", `"strict"`)
}

func TestGolangciNolint(t *testing.T) {
	t.Parallel()
	const file, id = "controller/widget.go", "observedgen/stale-write"
	op := newOperator(t)
	out := op.run(t, 1, golangciLint, "run")
	if !regexp.MustCompile(`\(\w+\.go:\d+: .*\) \[` + id + `\]`).MatchString(out) {
		t.Errorf("want related locations in the message of %s, got:\n%s", id, out)
	}
	want := slices.DeleteFunc(op.parseGolangci(t, out), func(f finding) bool { return f.ID == id })

	op.write(t, file, replaceOnce(t, op.read(t, file), "// want: "+id, "//nolint:reconcilelint // on purpose"))
	checkEqual(t, "with //nolint", want, viaGolangci(t, op))
	if out := op.run(t, 1, golangciLint, "run", "--enable=nolintlint"); strings.Contains(out, "(nolintlint)") {
		t.Errorf("nolintlint takes the comment to be unused:\n%s", out)
	}
}

// `golangci-lint custom` clones golangci-lint's repository. Here git is led to a local one that holds
// the main of integrations/golangci-lint without the plugin, so only the manifest can bring that in.
func TestGolangciCustomBuildsTheManifest(t *testing.T) {
	module := filepath.Join(repo, "integrations/golangci-lint")
	goMod := readFile(t, filepath.Join(module, "go.mod"))
	version := regexp.MustCompile(`golangci-lint/v2 (v\S+)`).FindStringSubmatch(goMod)[1]

	host := t.TempDir()
	upstream := filepath.Join(host, "golangci-lint.git")
	must(t, os.MkdirAll(filepath.Join(upstream, "cmd/golangci-lint"), 0o755))
	for name, content := range map[string]string{
		"go.mod":                       goMod,
		"go.sum":                       readFile(t, filepath.Join(module, "go.sum")),
		"cmd/golangci-lint/main.go":    readFile(t, filepath.Join(module, "main.go")),
		"cmd/golangci-lint/plugins.go": "package main\n",
	} {
		must(t, os.WriteFile(filepath.Join(upstream, name), []byte(content), 0o644))
	}
	t.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	runIn(t, upstream, 0, "git", "init")
	runIn(t, upstream, 0, "git", "add", ".")
	runIn(t, upstream, 0, "git", "-c", "user.name=test", "-c", "user.email=test@example.com", "commit", "-m", "Stand in for golangci-lint")
	runIn(t, upstream, 0, "git", "tag", version)
	t.Setenv("GIT_CONFIG_COUNT", "1")
	t.Setenv("GIT_CONFIG_KEY_0", "url.file://"+filepath.ToSlash(host)+"/.insteadOf")
	t.Setenv("GIT_CONFIG_VALUE_0", "https://github.com/golangci/")

	bin := t.TempDir()
	runIn(t, repo, 0, golangciLint, "custom", "--destination", bin)
	op := newOperator(t)
	out := op.run(t, 1, filepath.Join(bin, "golangci-lint"), "run")
	checkPlaces(t, "the custom build", op.marked(t, defaultProfile), op.parseGolangci(t, out))
}

func checkContains(t *testing.T, text string, wants ...string) {
	t.Helper()
	for _, want := range wants {
		if !strings.Contains(text, want) {
			t.Errorf("want %s in:\n%s", want, text)
		}
	}
}

package plugin

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/golangci/plugin-module-register/register"
	"golang.org/x/tools/go/analysis"
)

// names returns the names of the plugin's analyzers, which are golangci-lint's cache key.
func names(t *testing.T, inline any) []string {
	t.Helper()
	newPlugin, err := register.GetPlugin("reconcilelint")
	if err != nil {
		t.Fatal(err)
	}
	p, err := newPlugin(inline)
	if err != nil {
		t.Fatal(err)
	}
	analyzers, err := p.BuildAnalyzers()
	if err != nil {
		t.Fatal(err)
	}
	if err := analysis.Validate(analyzers); err != nil {
		t.Fatal(err)
	}
	var names []string
	for _, a := range analyzers {
		names = append(names, a.Name)
	}
	return names
}

func write(t *testing.T, path, content string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), 0o644); err != nil {
		t.Fatal(err)
	}
}

func TestBadInlineSettings(t *testing.T) {
	for name, test := range map[string]struct {
		inline any
		want   string
	}{
		"key":     {map[string]any{"strikt": true}, "strict"},
		"id":      {map[string]any{"disable": []any{"earlyexit/failur"}}, "earlyexit/failure"},
		"value":   {map[string]any{"policy": "sometimes"}, "sometimes"},
		"not map": {[]any{"strict"}, "list"},
	} {
		t.Run(name, func(t *testing.T) {
			_, err := New(test.inline)
			if err == nil || !strings.Contains(err.Error(), test.want) || !strings.Contains(err.Error(), "custom.reconcilelint.settings") {
				t.Errorf("got error %v, want one that names the place and %q", err, test.want)
			}
		})
	}
}

func TestCacheKeyFollowsTheBaseline(t *testing.T) {
	for name, inline := range map[string]any{"in a file": nil, "inline": map[string]any{"baseline": "hack/accepted.json"}} {
		t.Run(name, func(t *testing.T) {
			top := t.TempDir()
			for _, file := range []string{"go.mod", ".golangci.yml", "cmd/main.go"} {
				write(t, filepath.Join(top, file), "")
			}
			write(t, filepath.Join(top, ".reconcilelint.yml"), "baseline: hack/accepted.json")
			t.Chdir(filepath.Join(top, "cmd"))

			before := names(t, inline)
			for _, content := range []string{"one", "two"} {
				write(t, filepath.Join(top, "hack/accepted.json"), content)
				after := names(t, inline)
				if slices.Equal(before, after) {
					t.Errorf("after writing %q the analyzers are still %v", content, after)
				}
				before = after
			}
		})
	}
}

func TestCacheKeyFollowsSettingsFiles(t *testing.T) {
	for name, test := range map[string]struct {
		inline  any
		cwd     string
		file    string
		changes bool
	}{
		"in the module":          {nil, "work/a", "work/a/.reconcilelint.yml", true},
		"above the project":      {nil, "work/a", ".reconcilelint.yml", true},
		"in a package":           {nil, "work/a", "work/a/api/.reconcilelint.yaml", true},
		"beside the directory":   {nil, "work/a/cmd", "work/a/api/.reconcilelint.yml", true},
		"in the workspace":       {nil, "work/a", "work/b/.reconcilelint.yml", true},
		"through a link":         {nil, "link", "work/b/.reconcilelint.yml", true},
		"with empty inline keys": {map[string]any{}, "work/a", "work/a/.reconcilelint.yml", true},
		"with inline settings":   {map[string]any{"strict": true}, "work/a", "work/a/.reconcilelint.yml", false},
		"in vendored code":       {nil, "work/a", "work/a/vendor/x/.reconcilelint.yml", false},
		"another file":           {nil, "work/a", "work/a/other.yml", false},
	} {
		t.Run(name, func(t *testing.T) {
			top := t.TempDir()
			write(t, filepath.Join(top, "work/go.work"), "")
			write(t, filepath.Join(top, "work/a/go.mod"), "")
			write(t, filepath.Join(top, "work/a/cmd/main.go"), "")
			if err := os.Symlink("work", filepath.Join(top, "link")); err != nil {
				t.Fatal(err)
			}
			t.Chdir(filepath.Join(top, test.cwd))

			before := names(t, test.inline)
			for _, content := range []string{"strict: true", "strict: false"} {
				write(t, filepath.Join(top, test.file), content)
				after := names(t, test.inline)
				if changed := !slices.Equal(before, after); changed != test.changes {
					t.Errorf("after writing %q the analyzers went from %v to %v", content, before, after)
				}
				before = after
			}
		})
	}
}

package driver_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"golang.org/x/tools/go/analysis"

	"github.com/reconcilelint/reconcilelint/internal/command/driver"
	"github.com/reconcilelint/reconcilelint/internal/command/load"
	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
	"github.com/reconcilelint/reconcilelint/internal/report"
	"github.com/reconcilelint/reconcilelint/internal/report/suite"
	"github.com/reconcilelint/reconcilelint/internal/settings"
)

// withSDK returns a module that vendors an SDK, and two packages that are built on it.
func withSDK(t *testing.T) string {
	t.Helper()
	dir := t.TempDir()
	for name, text := range map[string]string{
		"go.mod":             "module example.com/p\n\ngo 1.26\n\nrequire cloud.test v1.0.0\n",
		"vendor/modules.txt": "# cloud.test v1.0.0\n## explicit; go 1.26\ncloud.test/sdk\ncloud.test/api\ncloud.test/shortcut\n",
		"vendor/cloud.test/sdk/sdk.go": `package sdk

type (
	Client      struct{}
	GetInput    struct{}
	DeleteInput struct{}
)

func New() *Client                  { return nil }
func (*Client) Get(*GetInput)       {}
func (*Client) Delete(*DeleteInput) {}
`,
		"vendor/cloud.test/api/api.go":           "package api\n\nimport \"cloud.test/sdk\"\n\ntype Deleter interface{ Delete(*sdk.DeleteInput) }\n",
		"vendor/cloud.test/shortcut/shortcut.go": "package shortcut\n\nimport \"cloud.test/sdk\"\n\nvar Remove = sdk.New().Delete\n",
	} {
		if err := os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o777); err != nil {
			t.Fatal(err)
		}
		write(t, dir, name, text)
	}
	return dir
}

// declared lints a statement, and returns the names that the SDK was then given.
func declared(t *testing.T, dir, cache, imports, statement string) (names []string) {
	t.Helper()
	write(t, dir, "p.go", fmt.Sprintf("package p\n\nimport (\"cloud.test/sdk\"; %s)\n\nfunc run() { %s }\n", imports, statement))
	tapped := func(source settings.Source, options *report.Options) *suite.Suite {
		s := suite.New(source, options)
		s.Rules = nil
		s.Engine.Run = func(pass *analysis.Pass) (any, error) {
			names = pass.Pkg.Imports()[0].Scope().Names()
			return &trace.Package{}, nil
		}
		return s
	}
	run, err := driver.Run(t.Context(), driver.Options{
		Load: load.Config{Dir: dir}, Patterns: []string{"."}, Settings: settings.Nearest, NewSuite: tapped, CacheDir: cache,
	})
	if err != nil || run.Failed() {
		t.Fatalf("got %+v, %v", run, err)
	}
	return names
}

func TestOnlyDemandedDeclarationsAreChecked(t *testing.T) {
	dir := withSDK(t)
	for _, test := range []struct {
		name, imports, statement string
		want                     []string
	}{
		{"call", "", "sdk.New().Get(nil)", []string{"Client", "GetInput", "New"}},
		{"interface of a dependency", `"cloud.test/api"`, "var _ api.Deleter = sdk.New()", []string{"Client", "DeleteInput", "New"}},
		// Only the type error shows that the method is needed, and nothing is left out then.
		{"variable of a dependency", `"cloud.test/shortcut"`, "sdk.New(); shortcut.Remove(nil)", []string{"Client", "DeleteInput", "GetInput", "New"}},
	} {
		if got := declared(t, dir, t.TempDir(), test.imports, test.statement); !slices.Equal(got, test.want) {
			t.Errorf("%s: got %v, want %v", test.name, got, test.want)
		}
	}
}

func TestEditThatSpellsAnOmittedNameReadsItsPackageAgain(t *testing.T) {
	dir, cache := withSDK(t), t.TempDir()
	for _, edit := range []struct {
		statement string
		want      []string
	}{
		{"sdk.New().Get(nil)", []string{"Client", "GetInput", "New"}},
		{"sdk.New()", []string{"Client", "GetInput", "New"}}, // from the cache, which has more than is needed
		{"sdk.New().Delete(nil)", []string{"Client", "DeleteInput", "New"}},
	} {
		if got := declared(t, dir, cache, "", edit.statement); !slices.Equal(got, edit.want) {
			t.Errorf("%s: got %v, want %v", edit.statement, got, edit.want)
		}
	}
}

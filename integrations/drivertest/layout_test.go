package drivertest

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// vendor turns the stubs into vendored releases. A module that is replaced by a directory counts as
// the user's own, so the replacements have to go.
func (op operator) vendor(t *testing.T) {
	t.Helper()
	op.run(t, 0, "go", "mod", "vendor")
	requirements, _, _ := strings.Cut(op.read(t, "go.mod"), "replace (")
	op.write(t, "go.mod", requirements)
	replacement := regexp.MustCompile(`(?m)^# \S+ => .*\n| => .*`)
	op.write(t, "vendor/modules.txt", replacement.ReplaceAllString(op.read(t, "vendor/modules.txt"), ""))
	must(t, os.RemoveAll(op.path("../stubs")))
}

func (op operator) move(t *testing.T, to string) operator {
	t.Helper()
	must(t, os.MkdirAll(filepath.Dir(op.path(to)), 0o755))
	must(t, os.Rename(string(op), op.path(to)))
	return operator(op.path(to))
}

func TestLayoutsGiveTheSameFindings(t *testing.T) {
	want := viaCommand(t, newOperator(t))
	for name, arrange := range map[string]func(*testing.T, operator) operator{
		"vendored": func(t *testing.T, op operator) operator {
			op.vendor(t)
			return op
		},
		"GOPATH with vendor": func(t *testing.T, op operator) operator {
			op.vendor(t)
			must(t, os.Remove(op.path("go.mod")))
			t.Setenv("GO111MODULE", "off")
			t.Setenv("GOPATH", op.path("../gopath"))
			return op.move(t, "../gopath/src/example.com/operator")
		},
		"workspace": func(t *testing.T, op operator) operator {
			op.write(t, "stamp/go.mod", "module example.com/operator/stamp\n\ngo 1.26.0\n")
			op.write(t, "../go.work", "go 1.26.0\n\nuse (\n\t./operator\n\t./operator/stamp\n)\n")
			t.Setenv("GOWORK", "")
			return op
		},
		"link to a path with spaces": func(t *testing.T, op operator) operator {
			must(t, os.Symlink(string(op.move(t, "../my operator")), string(op)))
			return op
		},
	} {
		t.Run(name, func(t *testing.T) {
			op := arrange(t, newOperator(t))
			checkEqual(t, "reconcilelint", want, viaCommand(t, op))
			checkEqual(t, "go vet", want, viaVet(t, op))
		})
	}
}

func TestASubfolderStillSeesItsHelpers(t *testing.T) {
	t.Parallel()
	op := newOperator(t)
	var want []finding
	for _, f := range viaCommand(t, op) {
		if name, ok := strings.CutPrefix(f.File, "controller/"); ok {
			f.File = name
			want = append(want, f)
		}
	}
	checkEqual(t, "in controller/", want, viaCommand(t, operator(op.path("controller"))))
}

// A library that handles conditions, behind one that does not, so its fact has to be passed on.
var library = map[string]string{
	"go.mod": "module example.org/kit\n\ngo 1.26.0\n",
	"kit.go": `package kit

import "example.org/kit/lookup"

type List = lookup.List
`,
	"lookup/lookup.go": `package lookup

import (
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

type List []metav1.Condition

func (l List) Condition(name string) *metav1.Condition { return meta.FindStatusCondition(l, name) }
`,
}

const usesLibrary = `package controller

import (
	"example.org/kit"

	v1 "example.com/operator/api/v1"
)

func Synced(w *v1.Widget) string { return kit.List(w.Status.Conditions).Condition("Synced").Reason }
`

// Each edit changes the answer, and the answer from a cache that saw all the earlier states is that
// of a run without one, to the byte.
func TestTheCacheFollowsEdits(t *testing.T) {
	op := newOperator(t)
	must(t, os.MkdirAll(op.path("../stubs/kit/lookup"), 0o755))
	for name, text := range library {
		op.write(t, "../stubs/kit/"+name, text)
	}
	op.write(t, "controller/synced.go", usesLibrary)
	op.run(t, 0, "go", "mod", "edit", "-require=example.org/kit@v1.0.0", "-replace=example.org/kit=../stubs/kit")
	op.vendor(t)

	warm := t.TempDir()
	answer := func(cache string) string {
		t.Setenv("RECONCILELINT_CACHE", cache)
		return op.run(t, 3, reconcilelint, "-format=json", "./controller") + op.run(t, 0, reconcilelint, "inspect", "-format=json", "./controller")
	}
	fromLibrary := func(f finding) bool { return f.File == "controller/synced.go" }
	before := answer(warm)
	if !slices.ContainsFunc(viaCommand(t, op), fromLibrary) {
		t.Fatalf("the library's lookup was not understood:\n%s", before)
	}
	checkEqual(t, "go vet", viaCommand(t, op), viaVet(t, op))

	for _, edit := range []struct{ file, old, replacement string }{
		{"controller/widget.go", "package controller\n", "package controller\n\n"},
		{"stamp/stamp.go", "status.ObservedGeneration = generation", "_ = generation"},
		{"health/health.go", `Type: "Ready"`, `Type: "Available"`},
		{"controller/synced.go", `"Synced"`, `"Stored"`},
		{"vendor/example.org/kit/lookup/lookup.go", "return meta.FindStatusCondition(l, name)", "_ = meta.FindStatusCondition; return new(metav1.Condition)"},
	} {
		op.write(t, edit.file, replaceOnce(t, op.read(t, edit.file), edit.old, edit.replacement))
		want := answer("off")
		if want == before {
			t.Fatalf("the edit of %s changes nothing", edit.file)
		}
		checkEqual(t, "after editing "+edit.file, want, answer(warm))
		checkEqual(t, "again after editing "+edit.file, want, answer(warm))
		before = want
	}
}

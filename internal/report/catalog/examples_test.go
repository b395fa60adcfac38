package catalog_test

import (
	"bytes"
	"errors"
	"fmt"
	"go/ast"
	"go/format"
	"go/parser"
	"go/token"
	"maps"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/reconcilelint/reconcilelint/internal/report/catalog"
)

const fixturesDir = "../../../testdata/cases"

// An example is the source of one package, less its package clause and imports.
type example struct {
	id   catalog.ID // what its marks stand for
	code string
}

// TestExamples lints every example with the built command. With -strict, a bad one must give just
// what it marks and a good one nothing; without, the strict cases must be gone.
func TestExamples(t *testing.T) {
	if testing.Short() {
		t.Skip("builds the command and loads controller-runtime")
	}
	examples := map[string]example{"shape": {code: codeBlocks(readFile(t, pagesDir+"/shape.md"))}}
	for _, c := range catalog.Cases {
		examples[string(c.ID)+"/bad"] = example{c.ID, c.ID.Doc().Bad}
		examples[string(c.ID)+"/good"] = example{c.ID, c.ID.Doc().Good}
	}

	module := newModule(t)
	want := make(map[string][]mark)
	for name, e := range examples {
		source := completeFile(t, name, registered(e.code))
		writeFile(t, filepath.Join(module, "docs", name, "example.go"), source)
		writeFile(t, filepath.Join(module, "docs", name, "helpers.go"), readFile(t, fixturesDir+"/docs/helpers.go"))
		want[name] = marks(source, e.id)
	}

	command := filepath.Join(t.TempDir(), "reconcilelint.exe") // Windows needs the suffix, and others allow it
	if out, err := exec.Command("go", "build", "-o", command, "../../../cmd/reconcilelint").CombinedOutput(); err != nil {
		t.Fatalf("go build: %v\n%s", err, out)
	}
	t.Setenv("RECONCILELINT_CACHE", t.TempDir())
	strict, plain := lint(t, command, module, "-strict"), lint(t, command, module)
	for _, name := range slices.Sorted(maps.Keys(examples)) {
		t.Run(name, func(t *testing.T) {
			// A guard is the subject of these, and the strict rule has its own word on a guard's exit.
			if id := examples[name].id; id == catalog.ObservedGenRetryBlocked || id == catalog.ObservedGenSuccessGate {
				strict[name] = slices.DeleteFunc(strict[name], func(m mark) bool { return m.id == catalog.EarlyExitSkip })
			}
			compareMarks(t, "with -strict", strict[name], want[name])
			compareMarks(t, "by default", plain[name], slices.DeleteFunc(want[name], func(m mark) bool {
				return m.id.Level() == catalog.Strict
			}))
		})
	}
}

var handedObject = regexp.MustCompile(`\(r \*(\w+)\) Reconcile\(ctx context.Context, \w+ \*`)

// registered adds what a real ObjectReconciler has in its set-up. Without it, one that writes no
// status would pass for a step of another.
func registered(code string) string {
	match := handedObject.FindStringSubmatch(code)
	if match == nil {
		return code
	}
	return code + "\nfunc register(r *" + match[1] + ") reconcile.Reconciler { return reconcile.AsReconciler(r.Client, r) }\n"
}

// A mark is a finding, expected or made.
type mark struct {
	file string
	line int
	id   catalog.ID
}

var markSyntax = regexp.MustCompile(`// reported(?:( below)|, with (\S+)| as (\S+))?$`)

func marks(source string, id catalog.ID) []mark {
	var found []mark
	for i, text := range strings.Split(source, "\n") {
		match := markSyntax.FindStringSubmatch(text)
		if match == nil {
			continue
		}
		m := mark{"example.go", i + 1, id}
		switch below, with, as := match[1], match[2], match[3]; {
		case below != "":
			m.line++
		case with != "":
			found = append(found, mark{m.file, m.line, catalog.ID(with)})
		case as != "":
			m.id = catalog.ID(as)
		}
		found = append(found, m)
	}
	return found
}

func compareMarks(t *testing.T, run string, got, want []mark) {
	t.Helper()
	for _, m := range want {
		if !slices.Contains(got, m) {
			t.Errorf("%s: missing %s at %s:%d", run, m.id, m.file, m.line)
		}
	}
	for _, m := range got {
		if !slices.Contains(want, m) {
			t.Errorf("%s: unexpected %s at %s:%d", run, m.id, m.file, m.line)
		}
	}
}

var findingLine = regexp.MustCompile(`(?m)^docs[/\\](\S+):(\d+):\d+: .* \[(\S+)\]$`)

// lint returns the findings in each example.
func lint(t *testing.T, command, module string, flags ...string) map[string][]mark {
	const exitFindings = 3
	var stderr bytes.Buffer
	cmd := exec.Command(command, append(flags, "-each-exit", "./docs/...")...)
	cmd.Dir, cmd.Stderr = module, &stderr
	out, err := cmd.Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); !ok || exit.ExitCode() != exitFindings {
		t.Fatalf("%s: %v, want exit status %d\n%s", cmd, err, exitFindings, &stderr)
	}
	findings := make(map[string][]mark)
	for _, match := range findingLine.FindAllStringSubmatch(string(out), -1) {
		file := filepath.ToSlash(match[1])
		line, _ := strconv.Atoi(match[2]) // digits, by the pattern
		findings[path.Dir(file)] = append(findings[path.Dir(file)], mark{path.Base(file), line, catalog.ID(match[3])})
	}
	return findings
}

// newModule returns a copy of the fixtures' module with only its shared packages.
func newModule(t *testing.T) string {
	dir := t.TempDir()
	for _, name := range []string{"go.mod", "go.sum"} {
		writeFile(t, filepath.Join(dir, name), readFile(t, filepath.Join(fixturesDir, name)))
	}
	for _, name := range []string{"api", "internal"} {
		if err := os.CopyFS(filepath.Join(dir, name), os.DirFS(filepath.Join(fixturesDir, name))); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

// importPaths has the packages that examples may use, by name.
var importPaths = map[string]string{
	"context":        "context",
	"errors":         "errors",
	"maps":           "maps",
	"fmt":            "fmt",
	"slices":         "slices",
	"sync":           "sync",
	"time":           "time",
	"appsv1":         "k8s.io/api/apps/v1",
	"corev1":         "k8s.io/api/core/v1",
	"meta":           "k8s.io/apimachinery/pkg/api/meta",
	"metav1":         "k8s.io/apimachinery/pkg/apis/meta/v1",
	"ctrl":           "sigs.k8s.io/controller-runtime",
	"builder":        "sigs.k8s.io/controller-runtime/pkg/builder",
	"client":         "sigs.k8s.io/controller-runtime/pkg/client",
	"controllerutil": "sigs.k8s.io/controller-runtime/pkg/controller/controllerutil",
	"event":          "sigs.k8s.io/controller-runtime/pkg/event",
	"predicate":      "sigs.k8s.io/controller-runtime/pkg/predicate",
	"reconcile":      "sigs.k8s.io/controller-runtime/pkg/reconcile",
	"corelisters":    "k8s.io/client-go/listers/core/v1",
	"booksv1":        "cases.example/cases/api/books/v1",
	"shopv1":         "cases.example/cases/api/shop/v1",
}

// completeFile adds the package clause and the imports. They share the example's first line, so
// that line numbers in failures are the example's own.
func completeFile(t *testing.T, name, code string) string {
	const clause = "package docs\n\n"
	if formatted, err := format.Source([]byte(clause + code)); err != nil || string(formatted) != clause+code {
		t.Fatalf("%s is not as gofmt would have it (error: %v):\n%s", name, err, formatted)
	}
	file, err := parser.ParseFile(token.NewFileSet(), name, clause+code, parser.SkipObjectResolution)
	if err != nil {
		t.Fatal(err)
	}
	imports := make(map[string]bool)
	for n := range ast.Preorder(file) {
		if selector, ok := n.(*ast.SelectorExpr); ok {
			if pkg, ok := selector.X.(*ast.Ident); ok && importPaths[pkg.Name] != "" {
				imports[fmt.Sprintf("import %s %q; ", pkg.Name, importPaths[pkg.Name])] = true
			}
		}
	}
	return "package docs; " + strings.Join(slices.Sorted(maps.Keys(imports)), "") + code
}

var goBlock = regexp.MustCompile("(?s)```go\n(.*?)```")

func codeBlocks(page string) string {
	var blocks []string
	for _, match := range goBlock.FindAllStringSubmatch(page, -1) {
		blocks = append(blocks, match[1])
	}
	return strings.Join(blocks, "\n")
}

func writeFile(t *testing.T, path, content string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), 0o644); err != nil {
		t.Fatal(err)
	}
}

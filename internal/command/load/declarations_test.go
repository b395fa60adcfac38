package load

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

const tricky = `package p

import (
	"errors"
	"io"
	"sort"
	"strings"
	. "time"
	"unsafe"
)

// A comment with a { in it.
const Text = "}{ // \" /*" + ` + "`{\n\\`" + ` + string('}') + string('\'') /* }
*/
const (
	first = iota
	Next
	Half = Next / 2.0
)

var Counted = [...]struct{ a, b int }{{1, 2}, {3, 4}, 7: {}}
var Funcs = [ ... ]func() int{func() int { return 1 }, nil}
var Nested = [...][2]string{{"{", "}"}}
var Map = map[string][]int{"a": {1, 2}}
var Literal = func() struct{ mystruct int } { return struct{ mystruct int }{} }()
var Inferred, Pair = helper()
var Typed error = errors.New("only the value needs this import")
var Dot Duration
var Selected = hidden{}.selected

const Size = unsafe.Sizeof(mystruct{1}) + uintptr(len(Counted))

type mystruct struct{ n int8 }
type myinterface interface{ closed() }
type Closed = myinterface
type alias = hidden
type Alias = hidden
type Set[T comparable] = map[T]Alias
type hidden struct{ io.Reader }

func (hidden) closed()       {}
func (hidden) selected()     {}
func (*alias) ThroughAlias() {}

func (hidden) uncalled(*strings.Reader) {}

func helper() (*hidden, myinterface) { return nil, hidden{} }
func Struct() mystruct               { return mystruct{} }
func Interface() myinterface {
	sort.Strings(nil) // }
	return nil
}
func Generic[T interface{ ~int }](xs ...T) interface{ M() } { return nil }
func unreachable(*strings.Builder)                          {}
`

func listOne(t *testing.T, source string) *Package {
	t.Helper()
	dir := t.TempDir()
	for name, text := range map[string]string{"go.mod": "module example.com/p\n\ngo 1.26\n", "p.go": source} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	graph, err := List(t.Context(), Config{Dir: dir}, []string{"."})
	if err != nil {
		t.Fatal(err)
	}
	return graph.Named[0]
}

// A declarationLoader checks packages as the driver does those whose bodies it does not read.
type declarationLoader struct {
	fset    *token.FileSet
	checked map[*Package]Checked
}

func newDeclarationLoader() declarationLoader {
	return declarationLoader{token.NewFileSet(), map[*Package]Checked{}}
}

func (l declarationLoader) typesOf(p *Package) *types.Package {
	if _, done := l.checked[p]; !done {
		syntax := p.ParseDeclarations(l.fset)
		syntax.Prune(Everything)
		l.checked[p] = syntax.Check(l.typesOf)
	}
	return l.checked[p].Types
}

// compare fails if reading only declarations changes anything that an importer can see.
func (l declarationLoader) compare(t *testing.T, p *Package) {
	t.Helper()
	whole := p.ParseAll(t.Context(), l.fset).Check(l.typesOf)
	got := l.surface(l.typesOf(p))
	if problems := slices.Concat(whole.Problems, l.checked[p].Problems); len(problems) > 0 {
		t.Fatalf("%s: %v", p.Path, problems)
	}
	if want := l.surface(whole.Types); got != want {
		t.Errorf("%s has from its declarations:\n%s\nand from its whole source:\n%s", p.Path, got, want)
	}
}

func (l declarationLoader) surface(pkg *types.Package) string {
	var b strings.Builder
	for _, name := range pkg.Scope().Names() {
		if obj := pkg.Scope().Lookup(name); obj.Exported() {
			fmt.Fprintln(&b, l.fset.Position(obj.Pos()).Line, obj, exportedMethods(obj.Type()), exportedMethods(types.NewPointer(obj.Type())), interfacesOf(obj.Type(), pkg))
			if c, ok := obj.(*types.Const); ok {
				fmt.Fprintln(&b, c.Val())
			}
		}
	}
	return b.String()
}

func exportedMethods(t types.Type) (methods []string) {
	for method := range types.NewMethodSet(t).Methods() {
		if method.Obj().Exported() {
			methods = append(methods, method.String())
		}
	}
	return methods
}

// interfacesOf shows the unexported methods by their only effect on an importer.
func interfacesOf(t types.Type, pkg *types.Package) (names []string) {
	for _, name := range pkg.Scope().Names() {
		obj := pkg.Scope().Lookup(name)
		if iface, ok := obj.Type().Underlying().(*types.Interface); ok && obj.Exported() && !isGeneric(t) && !isGeneric(obj.Type()) && types.Implements(types.NewPointer(t), iface) {
			names = append(names, name)
		}
	}
	return names
}

func isGeneric(t types.Type) bool {
	generic, ok := t.(interface{ TypeParams() *types.TypeParamList })
	return ok && generic.TypeParams().Len() > 0
}

func TestDeclarationsKeepWhatImportersSee(t *testing.T) {
	newDeclarationLoader().compare(t, listOne(t, tricky))
}

func TestDeclarationsOfTheStandardLibrary(t *testing.T) {
	graph, err := List(t.Context(), Config{Dir: t.TempDir()}, []string{"net/http", "go/types", "encoding/json"})
	if err != nil {
		t.Fatal(err)
	}
	l := newDeclarationLoader()
	for _, p := range graph.Packages {
		if !p.Cgo && p.Path != "runtime" {
			l.compare(t, p)
		}
	}
	if len(l.checked) < 100 {
		t.Errorf("compared only %d packages", len(l.checked))
	}
}

func TestBundleKeepsWhatImportersSee(t *testing.T) {
	graph, err := List(t.Context(), Config{Dir: listOne(t, tricky).Dir}, []string{".", "net/http", "slices", "maps", "iter", "sync/atomic", "math"})
	if err != nil {
		t.Fatal(err)
	}
	l := newDeclarationLoader()
	var packages []*types.Package
	for _, p := range graph.Named {
		packages = append(packages, l.typesOf(p))
	}
	// The second round is what a run does that adds to the cache.
	for range 2 {
		bundle, err := NewBundle(l.fset, packages)
		if err != nil {
			t.Fatal(err)
		}
		decoded, err := bundle.Decode(l.fset)
		if err != nil {
			t.Fatal(err)
		}
		for i, p := range graph.Named {
			packages[i] = decoded[p.Path]
			if got, want := l.surface(packages[i]), l.surface(l.typesOf(p)); got != want || !packages[i].Complete() {
				t.Errorf("%s came back as:\n%s\nand was:\n%s", p.Path, got, want)
			}
		}
	}
}

func TestPruneNeedsOnlyTheImportsOfReachableDeclarations(t *testing.T) {
	syntax := listOne(t, tricky).ParseDeclarations(token.NewFileSet())
	syntax.Prune(Everything)
	var got []string
	for _, p := range syntax.Needs {
		got = append(got, p.Path)
	}
	if want := []string{"io", "time", "unsafe"}; !slices.Equal(got, want) {
		t.Errorf("needs %v, want %v", got, want)
	}
}

func FuzzStrip(f *testing.F) {
	f.Add(tricky)
	f.Add("package p; func f() { `")
	f.Fuzz(func(t *testing.T, source string) {
		stripped := strip(nil, []byte(source))
		declarations := func(text string) ([]ast.Decl, error) {
			file, err := parser.ParseFile(token.NewFileSet(), "", text, parser.SkipObjectResolution)
			return file.Decls, err
		}
		want, err := declarations(source)
		if err != nil {
			return
		}
		if got, err := declarations(string(stripped)); err != nil || len(got) != len(want) {
			t.Errorf("%d of %d declarations are left (%v) in:\n%s", len(got), len(want), err, stripped)
		}
	})
}

func TestCompactDeclarationsKeepTypesAndPlainNames(t *testing.T) {
	l := newDeclarationLoader()
	syntax := listOne(t, `package p

import "context"

func Get(ctx context.Context, namespace string, into *int, options ...func(n int)) (found []int, err error)
`).ParseDeclarations(l.fset)
	syntax.Prune(Everything)
	syntax.BlankNames()
	get := syntax.Check(l.typesOf).Types.Scope().Lookup("Get")
	syntax.DropLines()

	const want = "func(_ context.Context, namespace string, _ *int, _ ...func(n int)) (_ []int, err error)"
	if got := get.Type().String(); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	if at := l.fset.Position(get.Pos()); filepath.Base(at.Filename) != "p.go" || at.Line != 1 {
		t.Errorf("the position is %s, want the file's name and no later line", at)
	}
}

package model

import (
	"encoding/json"
	"go/token"
	"go/types"
	"maps"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/reconcilelint/reconcilelint/internal/command/load"
	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
)

// casesDir is the module that requires the real libraries.
const casesDir = "../../../testdata/cases"

// unavailable lists the entries, or whole packages, that match nothing in the versions that the cases
// require. Nothing checks their arguments.
var unavailable = map[string]string{
	"github.com/hashicorp/go-multierror": "the cases do not require the module",
	"golang.org/x/exp/slices":            "the cases do not require the module; its table is checked as that of slices",
	"github.com/pkg/errors.Join":         "its table is shared with Crossplane, which has Join",

	libraryGoRoot + "/operator/events":                                                         notInStandIn,
	libraryGoRoot + "/operator/v1helpers.NewMultiLineAggregate":                                notInStandIn,
	libraryGoRoot + "/operator/v1helpers.OperatorClient.ApplyOperatorStatus":                   notInStandIn,
	libraryGoRoot + "/operator/v1helpers.StaticPodOperatorClient.ApplyStaticPodOperatorStatus": notInStandIn,
	libraryGoRoot + "/operator/v1helpers.UpdateStaticPodStatus":                                notInStandIn,

	ctrlRoot + "/pkg/builder.Builder.*":                beforeGenerics,
	ctrlRoot + "/pkg/builder.Builder.Build":            beforeGenerics,
	ctrlRoot + "/pkg/builder.Builder.Complete":         beforeGenerics,
	ctrlRoot + "/pkg/builder.Builder.For":              beforeGenerics,
	ctrlRoot + "/pkg/builder.Builder.Owns":             beforeGenerics,
	ctrlRoot + "/pkg/builder.Builder.Watches*":         beforeGenerics,
	ctrlRoot + "/pkg/builder.Builder.WatchesRawSource": beforeGenerics,
	ctrlRoot + "/pkg/builder.Builder.WithEventFilter":  beforeGenerics,
	ctrlRoot + "/pkg/controller.Controller.Watch":      beforeGenerics,
	ctrlClient + ".StatusWriter.Patch":                 beforeSubResources,
	ctrlClient + ".StatusWriter.Update":                beforeSubResources,

	ctrlRoot + "/pkg/cache.Informer.AddEventHandler*":         "for v0.24 and older; the type has moved to cache/cacheapi",
	"k8s.io/apimachinery/pkg/conversion.Equalities.DeepEqual": "promoted from the forked reflect.Equalities, whose entry applies",
	"knative.dev/pkg/apis.ConditionManager.GetCondition":      "promoted from ConditionAccessor, whose entry applies",
}

const (
	notInStandIn       = "the cases have a stand-in for library-go, which lacks it"
	beforeGenerics     = "for older versions, such as v0.18, where the type is not an alias of a generic one"
	beforeSubResources = "for versions where StatusWriter is not an alias of SubResourceWriter"
)

func TestTablesFitTheLibraries(t *testing.T) {
	if testing.Short() {
		t.Skip("needs the Kubernetes modules")
	}
	tables := map[string]table{}
	for _, lib := range libraries {
		for path, entries := range lib.packages {
			if tables[path] != nil {
				t.Errorf("two libraries have a table for %s", path)
			}
			tables[path] = entries
		}
	}
	// Between them these have something for each matcher, which has no table to name its packages.
	matched := []string{
		"k8s.io/client-go/kubernetes/typed/apps/v1", "k8s.io/client-go/listers/apps/v1",
		"k8s.io/client-go/applyconfigurations/apps/v1", "k8s.io/client-go/util/workqueue",
		"k8s.io/client-go/tools/record", "k8s.io/client-go/tools/events", "github.com/go-logr/logr",
		capiUtil + "/conditions", capiUtil + "/conditions/deprecated/v1beta1",
		capiUtil + "/deprecated/v1beta1/conditions", capiUtil + "/deprecated/v1beta1/conditions/v1beta2",
	}
	functions := loadFunctions(t, casesDir, slices.AppendSeq(slices.Clone(matched), maps.Keys(tables)))

	found := check(tables, functions, Lookup)
	for _, problem := range found.unexplained(unavailable) {
		t.Error(problem)
	}
	t.Logf("%d entries, of which %d match nothing; %d functions with a model, of which %d do not fit",
		found.entries, len(found.unmatched), found.modelled, len(found.misfits))

	for _, path := range matched {
		if !slices.ContainsFunc(functions[path], func(c Callee) bool { return Lookup(c).Effect != ir.NoEffect }) {
			t.Errorf("nothing in %s has a model", path)
		}
	}
	// These tables belong to a matcher, so only its answers show that an entry is in use.
	for path, entries := range map[string]table{
		capiUtil + "/conditions":                    capiConditions,
		capiUtil + "/deprecated/v1beta1/conditions": capiOldConditions,
	} {
		for key, m := range entries {
			if !slices.ContainsFunc(functions[path], func(c Callee) bool { return entries.keyOf(c.Name) == key && Lookup(c) == m }) {
				t.Errorf("%s.%s matches nothing", path, key)
			}
		}
	}
}

func TestWrongEntriesAreCaught(t *testing.T) {
	functions := loadFunctions(t, ".", []string{"errors"})
	for _, test := range []struct {
		name, key string
		model     ir.Model
		excused   map[string]string
		want      string
	}{
		{"right", "Is", on(ir.ErrorMatch, 0), nil, ""},
		{"misspelt", "Iz", on(ir.ErrorMatch, 0), nil, "errors.Iz matches nothing"},
		{"idle pattern", "Wrap*", on(ir.Identity, 0), nil, "errors.Wrap* matches nothing"},
		{"wide pattern", "*", does(ir.NewError), nil, "errors.As: it returns (bool)"},
		{"out of range", "Unwrap", on(ir.Identity, 1), nil, "at 1, where there is no argument"},
		{"no receiver", "Unwrap", on(ir.Identity, ir.Receiver), nil, "at -1, where there is no argument"},
		{"wrong argument", "As", on(ir.ErrorMatch, 1), nil, "the object, at 1, is a any"},
		{"wrong effect", "New", with(ir.Run, 0, 0), nil, "is a string and not a function"},
		{"excused", "Iz", on(ir.ErrorMatch, 0), map[string]string{"errors.Iz": "older"}, ""},
		{"needless excuse", "Is", on(ir.ErrorMatch, 0), map[string]string{"errors.Is": "older"}, "errors.Is needs no excuse"},
	} {
		t.Run(test.name, func(t *testing.T) {
			entries := table{test.key: test.model}
			found := check(map[string]table{"errors": entries}, functions, func(c Callee) ir.Model {
				m, _ := entries.find(c.key())
				return m
			})
			got := strings.Join(found.unexplained(test.excused), "\n")
			if !strings.Contains(got, test.want) || test.want == "" && got != "" {
				t.Errorf("got %q, want %q", got, test.want)
			}
		})
	}
}

// An audit is the outcome of comparing tables with functions. Both maps go from a name to its fault.
type audit struct {
	unmatched, misfits map[string]string
	entries, modelled  int
}

func check(tables map[string]table, functions map[string][]Callee, lookup func(Callee) ir.Model) audit {
	a := audit{unmatched: map[string]string{}, misfits: map[string]string{}}
	for path, entries := range tables {
		for key := range entries {
			a.entries++
			if !slices.ContainsFunc(functions[path], func(c Callee) bool { return entries.keyOf(c.key()) == key }) {
				a.unmatched[path+"."+key] = " matches nothing"
			}
		}
	}
	for path, callees := range functions {
		for _, c := range callees {
			if m := lookup(c); m.Effect != ir.NoEffect {
				a.modelled++
				if why := misfit(m, c); why != "" {
					a.misfits[path+"."+c.key()] = ": " + why
				}
			}
		}
	}
	return a
}

// unexplained returns the faults that have no excuse, and the excuses that have no fault. Only an entry
// that matches nothing can be excused.
func (a audit) unexplained(excuses map[string]string) []string {
	var problems []string
	for name, fault := range a.misfits {
		problems = append(problems, name+fault)
	}
	unused := maps.Clone(excuses)
	for name, fault := range a.unmatched {
		excuse := name
		if excuses[excuse] == "" {
			excuse = ir.PackageOf(name)
		}
		if excuses[excuse] == "" {
			problems = append(problems, name+fault)
		}
		delete(unused, excuse)
	}
	for name := range unused {
		problems = append(problems, name+" needs no excuse")
	}
	slices.Sort(problems)
	return problems
}

// loadFunctions returns, by unversioned path, what importers can call in those of the packages that a
// module provides.
func loadFunctions(t *testing.T, dir string, paths []string) map[string][]Callee {
	t.Helper()
	dir, err := filepath.Abs(dir)
	if err != nil {
		t.Fatal(err)
	}
	graph, err := load.List(t.Context(), load.Config{Dir: dir}, importPaths(t, dir, paths))
	if err != nil {
		t.Fatal(err)
	}
	fset, checked := token.NewFileSet(), map[*load.Package]*types.Package{}
	var typesOf func(*load.Package) *types.Package
	typesOf = func(p *load.Package) *types.Package {
		if checked[p] == nil {
			syntax := p.ParseDeclarations(fset)
			syntax.Prune(load.Everything)
			checked[p] = syntax.Check(typesOf).Types
		}
		return checked[p]
	}
	functions := map[string][]Callee{"": callees(types.Universe)}
	for _, p := range graph.Named {
		if len(p.Files) == 0 {
			t.Logf("%s is not provided: %+v", p.Path, p.Problem) // so its entries match nothing
			continue
		}
		functions[Unversioned(p.Path)] = callees(typesOf(p).Scope())
	}
	return functions
}

// importPaths gives each path the major version that the module requires, and drops those of other modules.
func importPaths(t *testing.T, dir string, paths []string) []string {
	t.Helper()
	out, err := exec.CommandContext(t.Context(), "go", "mod", "edit", "-C", dir, "-json").Output()
	if err != nil {
		t.Fatal(err)
	}
	var module struct{ Require []struct{ Path string } }
	if err := json.Unmarshal(out, &module); err != nil {
		t.Fatal(err)
	}
	var imports []string
	for _, path := range paths {
		if path != "" && Standard(path) {
			imports = append(imports, path)
		}
		for _, required := range module.Require {
			if root := Unversioned(required.Path); under(path, root) {
				imports = append(imports, required.Path+strings.TrimPrefix(path, root))
			}
		}
	}
	return imports
}

// callees lists the exported functions of a scope, its variables that hold one, and the exported
// methods of all its types, since embedding and variables expose those of unexported ones.
func callees(scope *types.Scope) []Callee {
	var all []Callee
	add := func(obj types.Object, on types.Type) {
		if sig, ok := obj.Type().Underlying().(*types.Signature); ok && obj.Exported() {
			all = append(all, NewCallee(obj, sig, on))
		}
	}
	for _, name := range scope.Names() {
		obj := scope.Lookup(name)
		if _, isType := obj.(*types.TypeName); !isType {
			add(obj, nil)
			continue
		}
		declared, ok := obj.Type().(*types.Named)
		if !ok {
			continue // an alias, whose methods go by the name of its target
		}
		for m := range declared.Methods() {
			add(m, m.Signature().Recv().Type())
		}
		if iface, ok := declared.Underlying().(*types.Interface); ok {
			for m := range iface.ExplicitMethods() {
				add(m, declared)
			}
		}
	}
	return all
}

package ir

import (
	"slices"
	"testing"
)

// sampleProgram also returns the paths that have been loaded.
func sampleProgram() (*Program, *[]string) {
	genuine, fake := Target{Type: Type{Name: "x.io/a.Real"}}, Target{Type: Type{Name: "x.io/a/b.Fake"}}
	loaded := new([]string)
	loaders := map[string]func() *Package{"x.io/damaged": func() *Package { return nil }}
	for _, p := range []*Package{
		{
			Path:     "x.io/a",
			Funcs:    []*Func{{Name: "x.io/a.F"}, {Name: "x.io/a.F$1"}, {Name: "x.io/a.T.M"}},
			Structs:  []Struct{{Name: "x.io/a.T", Embedded: []Embedded{{Field: "Client"}}}},
			Bindings: []Binding{{"x.io/a.T.Cloud", genuine}, {"x.io/a.T.Other", Target{}}},
		},
		{
			Path:     "x.io/a/b",
			Funcs:    []*Func{{Name: "x.io/a/b.F"}},
			Shapes:   []*Shape{{Name: "x.io/api.Gadget"}, {Name: "x.io/api.Widget"}},
			Bindings: []Binding{{"x.io/a.T.Cloud", genuine}, {"x.io/a.T.Cloud", fake}},
		},
		{Path: "gopkg.in/yaml.v3", Funcs: []*Func{{Name: "gopkg.in/yaml.v3.Node.Decode"}}},
		{Path: "op", Funcs: []*Func{{Name: "op.F"}}},
	} {
		p.Link()
		loaders[p.Path] = func() *Package {
			*loaded = append(*loaded, p.Path)
			return p
		}
	}
	return NewProgram(loaders), loaded
}

func TestFuncLoadsOnlyItsPackage(t *testing.T) {
	for name, path := range map[FuncName]string{
		"x.io/a.F": "x.io/a", "x.io/a.F$1": "x.io/a", "x.io/a.T.M": "x.io/a", "x.io/a/b.F": "x.io/a/b",
		"gopkg.in/yaml.v3.Node.Decode": "gopkg.in/yaml.v3", "op.F": "op",
	} {
		p, loaded := sampleProgram()
		if f := p.Func(name); f == nil || f.Name != name || f.Package().Path != path || !slices.Equal(*loaded, []string{path}) {
			t.Errorf("Func(%s) = %v, having loaded %v", name, f, *loaded)
		}
	}
}

func TestWhatIsNotLoweredIsNotFound(t *testing.T) {
	p, _ := sampleProgram()
	for _, name := range []string{"", "F", "x.io/a", "x.io/a.G", "x.io/ab.F", "x.io/a/c.F", "x.io/damaged.F"} {
		if p.Func(FuncName(name)) != nil || p.Shape(TypeName(name)) != nil || p.Embedded(TypeName(name)) != nil || p.Targets(FieldKey(name)) != nil {
			t.Errorf("%q is found", name)
		}
	}
}

func TestPackagesComeInOrder(t *testing.T) {
	p, _ := sampleProgram()
	var got []string
	for pkg := range p.Packages {
		got = append(got, pkg.Path)
	}
	if want := []string{"gopkg.in/yaml.v3", "op", "x.io/a", "x.io/a/b"}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestTypeLookups(t *testing.T) {
	p, _ := sampleProgram()
	if got := p.Shape("x.io/api.Widget"); got == nil || got.Name != "x.io/api.Widget" {
		t.Errorf("the shape of a type that is used but not lowered is %v", got)
	}
	if got := p.Embedded("x.io/a.T"); !slices.Equal(got, []Embedded{{Field: "Client"}}) {
		t.Errorf("Embedded = %v", got)
	}
	want := []Target{{Type: Type{Name: "x.io/a.Real"}}, {Type: Type{Name: "x.io/a/b.Fake"}}}
	if got := p.Targets("x.io/a.T.Cloud"); !slices.Equal(got, want) {
		t.Errorf("Targets = %v, want %v", got, want)
	}
}

package ir

import (
	"cmp"
	"iter"
	"slices"
	"strings"
)

// A Program is a package together with the lowered packages that it imports, directly or not.
// It is safe for concurrent use if its loaders are.
type Program struct {
	packages map[string]func() *Package
	paths    []string
}

// NewProgram returns a program of the given packages, each loaded when it is first needed. A loader
// may return nil.
func NewProgram(packages map[string]func() *Package) *Program {
	p := &Program{packages: packages}
	for path := range packages {
		p.paths = append(p.paths, path)
	}
	slices.Sort(p.paths)
	return p
}

// Packages yields the packages in order of path.
func (p *Program) Packages(yield func(*Package) bool) {
	for _, path := range p.paths {
		if pkg := p.packages[path](); pkg != nil && !yield(pkg) {
			return
		}
	}
}

// Declaring returns the package that declares a qualified name, or nil.
func (p *Program) Declaring(name string) *Package {
	// The last element of a path may itself hold dots, so try each in turn.
	for i := strings.LastIndexByte(name, '/') + 1; i < len(name); i++ {
		if name[i] == '.' {
			if load, ok := p.packages[name[:i]]; ok {
				return load()
			}
		}
	}
	return nil
}

// Func returns the function of that name, or nil if its package was not lowered.
func (p *Program) Func(name FuncName) *Func {
	pkg := p.Declaring(string(name))
	if pkg == nil {
		return nil
	}
	i, ok := slices.BinarySearchFunc(pkg.Funcs, name, func(f *Func, n FuncName) int { return cmp.Compare(f.Name, n) })
	if !ok {
		return nil
	}
	return pkg.Funcs[i]
}

// Shape returns the shape of a type that some lowered package uses, or nil.
func (p *Program) Shape(name TypeName) *Shape {
	for pkg := range p.Packages {
		i, ok := slices.BinarySearchFunc(pkg.Shapes, name, func(s *Shape, n TypeName) int { return cmp.Compare(s.Name, n) })
		if ok {
			return pkg.Shapes[i]
		}
	}
	return nil
}

// Embedded returns the embedded fields of a struct type.
func (p *Program) Embedded(name TypeName) []Embedded {
	pkg := p.Declaring(string(name))
	if pkg == nil {
		return nil
	}
	i, ok := slices.BinarySearchFunc(pkg.Structs, name, func(s Struct, n TypeName) int { return cmp.Compare(s.Name, n) })
	if !ok {
		return nil
	}
	return pkg.Structs[i].Embedded
}

// Targets returns the distinct values that the program puts in a field.
func (p *Program) Targets(field FieldKey) []Target {
	var targets []Target
	for pkg := range p.Packages {
		i, _ := slices.BinarySearchFunc(pkg.Bindings, field, func(b Binding, k FieldKey) int { return cmp.Compare(b.Field, k) })
		for ; i < len(pkg.Bindings) && pkg.Bindings[i].Field == field; i++ {
			if t := pkg.Bindings[i].Target; !slices.Contains(targets, t) {
				targets = append(targets, t)
			}
		}
	}
	return targets
}

// Assigns reports whether anything assigns a package-level variable after its initialization.
func (p *Program) Assigns(variable string) bool {
	for pkg := range p.Packages {
		if _, ok := slices.BinarySearch(pkg.Assigned, variable); ok {
			return true
		}
	}
	return false
}

// HasFixedSpec reports whether the validation of a type seems to refuse any change of its spec.
func (p *Program) HasFixedSpec(object TypeName) bool {
	pkg := p.Declaring(string(object))
	return pkg != nil && slices.Contains(pkg.FixedSpecs, object)
}

// HasSubresource reports whether a marker or a status write shows that a type has a status subresource.
func (p *Program) HasSubresource(object TypeName) bool {
	if p.LacksSubresource(object) {
		return false
	}
	for pkg := range p.Packages {
		if _, ok := slices.BinarySearch(pkg.Subresources, object); ok {
			return true
		}
	}
	return false
}

// LacksSubresource reports whether a type's markers say that it has no status subresource, whatever code tries.
func (p *Program) LacksSubresource(object TypeName) bool {
	pkg := p.Declaring(string(object))
	return pkg != nil && slices.Contains(pkg.NoStatus, object)
}

// Wrapper returns the reconciler that Knative has generated for a type, if it has.
func (p *Program) Wrapper(object TypeName) (Wrapper, bool) {
	for pkg := range p.Packages {
		if i := slices.IndexFunc(pkg.Wrappers, func(w Wrapper) bool { return w.Object == object }); i >= 0 {
			return pkg.Wrappers[i], true
		}
	}
	return Wrapper{}, false
}

// Writers yields the owner of each [Mention] of a condition type by code that may be handling an object.
func (p *Program) Writers(conditionType string, object *Shape) iter.Seq[TypeName] {
	return func(yield func(TypeName) bool) {
		for pkg := range p.Packages {
			i, _ := slices.BinarySearchFunc(pkg.Mentions, conditionType, func(m Mention, text string) int { return cmp.Compare(m.Text, text) })
			for ; i < len(pkg.Mentions) && pkg.Mentions[i].Text == conditionType; i++ {
				owner := pkg.Mentions[i].Owner
				// A status that is no object's own may be embedded in this one's.
				other := p.Shape(owner)
				embedded := other != nil && !other.Object && slices.Contains(object.Conditions, owner.Short())
				if (embedded || object.HandledAs(owner)) && !yield(owner) {
					return
				}
			}
		}
	}
}

// PackageOf returns the import path in a qualified name. It is only right for paths whose last
// element has no dot, which holds of the standard library and of those that have models.
func PackageOf(name string) string {
	last := strings.LastIndexByte(name, '/') + 1
	base, _, _ := strings.Cut(name[last:], ".")
	return name[:last] + base
}

// Short returns the name without its package.
func (n TypeName) Short() string { return string(n[strings.LastIndexByte(string(n), '.')+1:]) }

// Short returns the name without the directories of its package.
func (n FuncName) Short() string { return string(n[strings.LastIndexByte(string(n), '/')+1:]) }

// Enum returns what is known of the values of a field, which may be nothing.
func (p *Program) Enum(f *Field) Enum {
	if pkg := p.Declaring(string(f.Owner)); pkg != nil && len(pkg.Enums) > 0 {
		key := f.Key()
		if i := slices.IndexFunc(pkg.Enums, func(e Enum) bool { return e.Field == key }); i >= 0 {
			return pkg.Enums[i]
		}
	}
	return Enum{}
}

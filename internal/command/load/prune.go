package load

import (
	"go/ast"
	"go/token"
	"maps"
	"slices"
	"strconv"

	"github.com/reconcilelint/reconcilelint/internal/engine/declname"
)

// A Demand says which exported declarations of a package are wanted.
type Demand struct {
	// Name is asked about those at the top level, and Method about the methods of the types that are kept.
	Name, Method func(string) bool
}

// Everything demands all that an importer can reach.
var Everything = Demand{token.IsExported, token.IsExported}

// Pruned is what pruning has found.
type Pruned struct {
	// Uses holds the names that the remaining declarations take from each package in [Syntax.Needs].
	Uses map[*Package]Names
	// Names and Methods are the exported ones that were dropped. The methods of a dropped type are not listed.
	Names, Methods []string
}

// Prune drops the declarations that the demanded ones do not reach, and the imports that only they and
// function bodies used. Whole libraries then need not be read at all. It goes by names alone, which
// errs on the side of keeping.
func (s *Syntax) Prune(demand Demand) Pruned {
	r := reach{
		demand: demand, units: map[string][]unit{}, methods: map[string][]unit{}, private: map[string]bool{},
		seen: map[string]bool{}, kept: map[ast.Node]bool{}, uses: map[qualifier]Names{},
	}
	for _, file := range s.Files {
		r.index(file)
	}
	for name := range r.units {
		if token.IsExported(name) && demand.Name(name) {
			r.visit(name)
		}
	}
	pruned := Pruned{Uses: map[*Package]Names{}, Methods: r.settleMethods()}
	for name := range r.units {
		if token.IsExported(name) && !r.seen[name] {
			pruned.Names = append(pruned.Names, name)
		}
	}
	for _, file := range s.Files {
		r.keepImports(s.pkg, file, pruned.Uses)
		file.Decls = slices.DeleteFunc(file.Decls, func(decl ast.Decl) bool {
			if group, ok := decl.(*ast.GenDecl); ok && group.Tok != token.CONST {
				group.Specs = slices.DeleteFunc(group.Specs, func(spec ast.Spec) bool { return !r.kept[spec] })
				return len(group.Specs) == 0
			}
			return !r.kept[decl]
		})
	}
	s.Needs = slices.SortedFunc(maps.Keys(pruned.Uses), byID)
	return pruned
}

// A unit is what is kept or dropped as a whole: a function, a method, a type, a variable
// specification, or a group of constants, whose values depend on their order.
type unit struct {
	file *ast.File
	node ast.Node
}

// A qualifier is the name of an import in a file. That of a dot import stands for all the file's unqualified names.
type qualifier struct {
	file *ast.File
	name string
}

type reach struct {
	demand  Demand
	units   map[string][]unit
	methods map[string][]unit // by receiver
	// private holds the unexported names that an interface lists or an initializer selects. No other unexported
	// method can make a difference outside the package.
	private map[string]bool
	// undemanded are the other exported methods of the types that are kept.
	undemanded []unit
	seen       map[string]bool
	kept       map[ast.Node]bool
	uses       map[qualifier]Names
}

func (r *reach) index(file *ast.File) {
	add := func(name string, node ast.Node) {
		if name != "_" {
			r.units[name] = append(r.units[name], unit{file, node})
		}
	}
	for _, decl := range file.Decls {
		switch decl := decl.(type) {
		case *ast.FuncDecl:
			if decl.Recv == nil {
				add(decl.Name.Name, decl)
			} else if len(decl.Recv.List) > 0 {
				receiver := declname.Receiver(decl.Recv.List[0].Type)
				r.methods[receiver] = append(r.methods[receiver], unit{file, decl})
			}
		case *ast.GenDecl:
			for _, spec := range decl.Specs {
				switch spec := spec.(type) {
				case *ast.TypeSpec:
					add(spec.Name.Name, spec)
					// Methods may be declared through an alias, and belong to its target.
					if spec.Assign.IsValid() {
						add(declname.Receiver(spec.Type), spec)
					}
				case *ast.ValueSpec:
					var node ast.Node = spec
					if decl.Tok == token.CONST {
						node = decl
					} else if spec.Type != nil {
						spec.Values = nil
					}
					for _, name := range spec.Names {
						add(name.Name, node)
					}
				}
			}
		}
	}
	ast.Inspect(file, r.notePrivate)
}

func (r *reach) notePrivate(n ast.Node) bool {
	note := func(name *ast.Ident) {
		if !name.IsExported() {
			r.private[name.Name] = true
		}
	}
	switch n := n.(type) {
	case *ast.SelectorExpr:
		note(n.Sel)
	case *ast.InterfaceType:
		for _, method := range n.Methods.List {
			for _, name := range method.Names {
				note(name)
			}
		}
	}
	return true
}

func (r *reach) visit(name string) {
	units := r.units[name]
	if len(units) == 0 || r.seen[name] {
		return
	}
	r.seen[name] = true
	for _, u := range units {
		r.keep(u)
	}
	for _, u := range r.methods[name] {
		switch method := u.node.(*ast.FuncDecl).Name; {
		case r.private[method.Name], method.IsExported() && r.demand.Method(method.Name):
			r.keep(u)
		case method.IsExported():
			r.undemanded = append(r.undemanded, u)
		}
	}
}

// settleMethods returns the undemanded methods that are dropped. Nothing calls them, but one may still make its type
// fit an interface. It cannot if it has a type that no other declaration mentions, as is usual in an SDK:
//
//	func (c *Client) DescribeVolumes(context.Context, *DescribeVolumesInput) (*DescribeVolumesOutput, error)
func (r *reach) settleMethods() (dropped []string) {
	for len(r.undemanded) > 0 {
		u := r.undemanded[0]
		r.undemanded = r.undemanded[1:]
		if method := u.node.(*ast.FuncDecl); r.hasUnseenType(method.Type) {
			dropped = append(dropped, method.Name.Name)
		} else {
			r.keep(u)
		}
	}
	return dropped
}

func (r *reach) hasUnseenType(signature *ast.FuncType) (found bool) {
	references(signature, func(from, name string) {
		if units := r.units[name]; from == "." && len(units) > 0 && !r.seen[name] {
			spec, ok := units[0].node.(*ast.TypeSpec)
			found = found || ok && !spec.Assign.IsValid()
		}
	})
	return found
}

func (r *reach) keep(u unit) {
	if r.kept[u.node] {
		return
	}
	r.kept[u.node] = true
	references(u.node, func(from, name string) {
		if from == "." {
			r.visit(name)
		}
		if key := (qualifier{u.file, from}); token.IsExported(name) && (from != "." || r.units[name] == nil) {
			if r.uses[key] == nil {
				r.uses[key] = Names{}
			}
			r.uses[key][name] = true
		}
	})
}

// references finds the names that a declaration may refer to, each with its qualifier, or else with ".".
func references(root ast.Node, found func(from, name string)) {
	var visit func(ast.Node) bool
	visit = func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.Ident:
			found(".", n.Name)
		case *ast.FuncDecl: // its own name refers to nothing, and nor do those of fields and parameters
			if n.Recv != nil {
				ast.Inspect(n.Recv, visit)
			}
			ast.Inspect(n.Type, visit)
			return false
		case *ast.Field:
			ast.Inspect(n.Type, visit)
			return false
		case *ast.SelectorExpr:
			if x, ok := n.X.(*ast.Ident); ok {
				found(x.Name, n.Sel.Name)
			}
			ast.Inspect(n.X, visit)
			return false
		}
		return true
	}
	ast.Inspect(root, visit)
}

// keepImports keeps those that a file's remaining declarations use, and adds what they take from each to uses.
func (r *reach) keepImports(p *Package, file *ast.File, uses map[*Package]Names) {
	file.Imports = slices.DeleteFunc(file.Imports, func(spec *ast.ImportSpec) bool {
		path, _ := strconv.Unquote(spec.Path.Value)
		dep := p.Imports[path]
		var name string
		switch {
		case spec.Name != nil:
			name = spec.Name.Name
		case dep != nil:
			name = dep.Name
		}
		used := r.uses[qualifier{file, name}]
		if name != "" && used == nil {
			return true
		}
		if r.kept[spec] = true; dep != nil {
			if uses[dep] == nil {
				uses[dep] = Names{}
			}
			maps.Copy(uses[dep], used)
		}
		return false
	})
}

package load

import (
	"go/ast"
	"go/token"
	"slices"
	"strconv"

	"github.com/reconcilelint/reconcilelint/internal/engine/declname"
)

// Prune drops the declarations that no importer can reach, and the imports that only they and
// function bodies used. Whole libraries then need not be read at all. It goes by names alone, which
// errs on the side of keeping.
func (s *Syntax) Prune() {
	r := reach{units: map[string][]*unit{}, seen: map[string]bool{}, kept: map[ast.Node]bool{}, qualifiers: map[qualifier]bool{}}
	for _, file := range s.Files {
		r.index(file)
	}
	for name := range r.units {
		if token.IsExported(name) {
			r.visit(name)
		}
	}

	s.Needs = nil
	for _, file := range s.Files {
		file.Imports = slices.DeleteFunc(file.Imports, func(spec *ast.ImportSpec) bool {
			path, _ := strconv.Unquote(spec.Path.Value)
			dep := s.pkg.Imports[path]
			var name string
			switch {
			case spec.Name != nil:
				name = spec.Name.Name
			case dep != nil:
				name = dep.Name
			}
			if name != "" && name != "." && !r.qualifiers[qualifier{file, name}] {
				return true
			}
			r.kept[spec] = true
			if dep != nil && !slices.Contains(s.Needs, dep) {
				s.Needs = append(s.Needs, dep)
			}
			return false
		})
		file.Decls = slices.DeleteFunc(file.Decls, func(decl ast.Decl) bool {
			if group, ok := decl.(*ast.GenDecl); ok && group.Tok != token.CONST {
				group.Specs = slices.DeleteFunc(group.Specs, func(spec ast.Spec) bool { return !r.kept[spec] })
				return len(group.Specs) == 0
			}
			return !r.kept[decl]
		})
	}
}

// A unit is what is kept or dropped as a whole: a function, a method, a type, a variable
// specification, or a group of constants, whose values depend on their order.
type unit struct {
	file *ast.File
	node ast.Node
}

type qualifier struct {
	file *ast.File
	name string
}

type reach struct {
	units      map[string][]*unit // methods are listed under their receiver
	seen       map[string]bool
	kept       map[ast.Node]bool
	qualifiers map[qualifier]bool
}

func (r *reach) index(file *ast.File) {
	add := func(name string, node ast.Node) {
		if name != "_" {
			r.units[name] = append(r.units[name], &unit{file, node})
		}
	}
	for _, decl := range file.Decls {
		switch decl := decl.(type) {
		case *ast.FuncDecl:
			if decl.Recv == nil {
				add(decl.Name.Name, decl)
			} else if len(decl.Recv.List) > 0 {
				add(declname.Receiver(decl.Recv.List[0].Type), decl)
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
}

func (r *reach) visit(name string) {
	units := r.units[name]
	if len(units) == 0 || r.seen[name] {
		return
	}
	r.seen[name] = true
	for _, u := range units {
		if !r.kept[u.node] {
			r.kept[u.node] = true
			r.walk(u.file, u.node)
		}
	}
}

func (r *reach) walk(file *ast.File, root ast.Node) {
	ast.Inspect(root, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.Ident:
			r.visit(n.Name)
		case *ast.Field: // the names of fields and parameters refer to nothing
			r.walk(file, n.Type)
			return false
		case *ast.SelectorExpr:
			if x, ok := n.X.(*ast.Ident); ok {
				r.qualifiers[qualifier{file, x.Name}] = true
			}
			r.walk(file, n.X)
			return false
		}
		return true
	})
}

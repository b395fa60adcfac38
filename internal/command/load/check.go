package load

import (
	"errors"
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"go/version"
	"slices"
	"strconv"
	"strings"
)

// Checked is a type-checked package.
type Checked struct {
	Types *types.Package
	// Info is complete enough for go/ssa. It is nil if bodies were left out.
	Info *types.Info
	// Problems is empty if the package is sound, and its function bodies can be analyzed.
	Problems []Problem
	// HasTypeErrors is set if the problems are the type checker's, so that they may come from an import.
	HasTypeErrors bool
}

// Check type-checks the syntax. typesOf must return the types of each package in s.Needs.
func (s *Syntax) Check(typesOf func(*Package) *types.Package) Checked {
	p := s.pkg
	if p.Path == "unsafe" {
		return Checked{Types: types.Unsafe}
	}
	c := Checked{Types: types.NewPackage(p.Path, p.Name)}
	config := types.Config{
		Importer:         importer{p, typesOf},
		Sizes:            p.sizes,
		IgnoreFuncBodies: !s.bodies,
		FakeImportC:      !s.bodies,
		Error: func(err error) {
			// The bodies that a dependency was spared leave imports unused, which does its types no harm.
			if e, ok := errors.AsType[types.Error](err); ok && (p.Own || !s.bodies || !e.Soft) {
				c.Problems = appendTypeError(c.Problems, e)
			}
		},
	}
	if s.bodies {
		if !tooNew(p.GoVersion) {
			config.GoVersion = p.GoVersion
		}
		// Growing these maps step by step takes about a tenth of the time of checking.
		size := s.codeSize()
		c.Info = &types.Info{
			Types:        make(map[ast.Expr]types.TypeAndValue, size/bytesPerExpression),
			Defs:         map[*ast.Ident]types.Object{},
			Uses:         make(map[*ast.Ident]types.Object, size/bytesPerUse),
			Implicits:    map[ast.Node]types.Object{},
			Instances:    map[*ast.Ident]types.Instance{},
			Scopes:       map[ast.Node]*types.Scope{},
			Selections:   map[*ast.SelectorExpr]*types.Selection{},
			FileVersions: map[*ast.File]string{},
		}
	}
	_ = types.NewChecker(&config, s.fset, c.Types, c.Info).Files(s.Files) // config.Error has them all

	// Only the first kind of problem is told, since the later kinds follow from it.
	switch missing := s.missingImports(); {
	case p.Own && tooNew(p.GoVersion):
		needed := version.Lang(p.GoVersion)
		c.Problems = []Problem{{Message: fmt.Sprintf("module %s needs %s, but %s", p.Module.Path, needed, RebuildAdvice(needed))}}
	case p.Problem != nil && (len(s.Problems) == 0 || len(s.Files) == 0):
		c.Problems = []Problem{*p.Problem}
	case len(s.Problems) > 0:
		c.Problems = s.Problems
	case len(missing) > 0:
		c.Problems = missing
	default:
		c.HasTypeErrors = len(c.Problems) > 0
	}
	return c
}

// How many bytes of code there are for each entry of a [types.Info], in operators and their libraries.
const bytesPerExpression, bytesPerUse = 12, 15

// codeSize returns the bytes that the functions span.
func (s *Syntax) codeSize() (size int) {
	for _, file := range s.Files {
		for _, decl := range file.Decls {
			if fn, ok := decl.(*ast.FuncDecl); ok {
				size += int(fn.End() - fn.Pos())
			}
		}
	}
	return size
}

func (s *Syntax) missingImports() []Problem {
	var problems []Problem
	for _, file := range s.Files {
		for _, spec := range file.Imports {
			path, _ := strconv.Unquote(spec.Path.Value)
			if dep := s.pkg.Imports[path]; dep != nil && dep.isMissing() {
				message := fmt.Sprintf("could not import %s: %s", path, dep.Problem.Message)
				problems = append(problems, Problem{At: s.fset.Position(spec.Path.Pos()), Message: message, Missing: path})
			}
		}
	}
	return problems
}

func (p *Package) isMissing() bool { return p.Problem != nil && len(p.Files) == 0 }

func appendTypeError(problems []Problem, e types.Error) []Problem {
	// go/types continues an error in further ones that start with a tab, such as "other declaration".
	if strings.HasPrefix(e.Msg, "\t") && len(problems) > 0 {
		return problems
	}
	return append(problems, Problem{At: e.Fset.Position(e.Pos), Message: e.Msg})
}

type importer struct {
	from    *Package
	typesOf func(*Package) *types.Package
}

func (i importer) Import(path string) (*types.Package, error) {
	dep := i.from.Imports[path]
	switch {
	case dep == nil:
		return nil, errors.New("import cycle not allowed")
	case dep.isMissing():
		return nil, errors.New(dep.Problem.Message)
	}
	return i.typesOf(dep), nil
}

// BrokenUse finds the first use of an imported name whose own declaration did not type-check.
// go/types passes over such uses without a word, and leaves holes on which go/ssa would crash.
func (c Checked) BrokenUse(fset *token.FileSet) (token.Position, types.Object, bool) {
	type use struct {
		at  token.Position
		obj types.Object
	}
	var uses []use
	for id, obj := range c.Info.Uses {
		if _, isPkg := obj.(*types.PkgName); !isPkg && obj.Pkg() != nil && obj.Pkg() != c.Types && obj.Pkg() != types.Unsafe && invalid(obj.Type(), 0) {
			uses = append(uses, use{fset.Position(id.Pos()), obj})
		}
	}
	if len(uses) == 0 {
		return token.Position{}, nil, false
	}
	first := slices.MinFunc(uses, func(a, b use) int {
		if a.at.Filename != b.at.Filename {
			return strings.Compare(a.at.Filename, b.at.Filename)
		}
		return a.at.Offset - b.at.Offset
	})
	return first.at, first.obj, true
}

// invalid looks for a failed type in t, short of the fields and methods of named types: a use of one
// of those is a use of its own.
func invalid(t types.Type, depth int) bool {
	const deepEnough = 6 // also ends the descent into types such as "type T []T"
	if depth > deepEnough {
		return false
	}
	switch t := t.Underlying().(type) {
	case *types.Basic:
		return t.Kind() == types.Invalid
	case *types.Signature:
		return invalid(t.Params(), depth+1) || invalid(t.Results(), depth+1)
	case *types.Tuple:
		for v := range t.Variables() {
			if invalid(v.Type(), depth) {
				return true
			}
		}
	case *types.Map:
		return invalid(t.Key(), depth+1) || invalid(t.Elem(), depth+1)
	case interface{ Elem() types.Type }:
		return invalid(t.Elem(), depth+1)
	}
	return false
}

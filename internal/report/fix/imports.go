package fix

import (
	"go/ast"
	"go/token"
	"go/types"
	"maps"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/tools/go/analysis"
	"honnef.co/go/tools/analysis/edit"
	"honnef.co/go/tools/go/ast/astutil"

	"github.com/reconcilelint/reconcilelint/internal/engine/model"
)

type importSpec struct {
	path    string
	renamed bool
}

// qualifier returns the name of a package at a position. If the file does not import it, the draft
// does, under the name that another file of this package uses.
func (d *Draft) qualifier(pkg *types.Package, at token.Pos) string {
	if imported := d.importOf(d.Src.Syntax, pkg); imported != nil {
		d.Require(d.Lookup(imported.Name(), at) == imported)
		return imported.Name()
	}
	name := pkg.Name()
	for _, file := range d.Pass.Files {
		if imported := d.importOf(file, pkg); imported != nil {
			name = imported.Name()
			break
		}
	}
	spec := importSpec{model.Canonical(pkg.Path()), name != pkg.Name()}
	earlier, taken := d.imports[name]
	d.Require(d.Lookup(name, at) == nil && (!taken || earlier == spec))
	d.imports[name] = spec
	return name
}

func (f *Fixer) importOf(file *ast.File, pkg *types.Package) *types.PkgName {
	for _, spec := range file.Imports {
		if name := f.Info.PkgNameOf(spec); name != nil && name.Imported().Path() == pkg.Path() && name.Name() != "_" && name.Name() != "." {
			return name
		}
	}
	return nil
}

func (d *Draft) importEdits() []analysis.TextEdit {
	var edits []analysis.TextEdit
	for _, name := range slices.SortedFunc(maps.Keys(d.imports), func(a, b string) int {
		return strings.Compare(d.imports[a].path, d.imports[b].path)
	}) {
		spec := d.imports[name]
		line := strconv.Quote(spec.path)
		if spec.renamed {
			line = name + " " + line
		}
		if pos := d.Src.importPlace(spec.path); pos.IsValid() {
			edits = append(edits, edit.ReplaceWithString(edit.Range{pos, pos}, "\t"+line+"\n"))
			continue
		}
		after := d.Src.Syntax.Name.End()
		for _, decl := range d.Src.Syntax.Decls {
			if decl, ok := decl.(*ast.GenDecl); ok && decl.Tok == token.IMPORT {
				after = decl.End()
			}
		}
		pos := d.Src.NextLine(after)
		edits = append(edits, edit.ReplaceWithString(edit.Range{pos, pos}, "\nimport "+line+"\n"))
	}
	return edits
}

// importPlace returns the line on which an import belongs: in order, in the group of the import that
// is most like it. It returns no position if the file has no list of imports.
func (s *Source) importPlace(importPath string) token.Pos {
	var best []ast.Spec
	bestScore := -1
	for _, group := range s.importGroups() {
		for _, spec := range group {
			if score := likeness(importPath, pathOfImport(spec)); score > bestScore {
				best, bestScore = group, score
			}
		}
	}
	if best == nil {
		return token.NoPos
	}
	for _, spec := range best {
		if pathOfImport(spec) > importPath {
			return s.above(spec)
		}
	}
	return s.NextLine(best[len(best)-1].End())
}

// importGroups returns the runs of imports that gofmt sorts together.
func (s *Source) importGroups() [][]ast.Spec {
	var groups [][]ast.Spec
	for _, decl := range s.Syntax.Decls {
		if decl, ok := decl.(*ast.GenDecl); ok && decl.Tok == token.IMPORT && decl.Lparen.IsValid() {
			specs := slices.DeleteFunc(slices.Clone(decl.Specs), func(spec ast.Spec) bool { return !s.OwnsLines(spec) })
			groups = append(groups, astutil.GroupSpecs(s.fset, specs)...)
		}
	}
	return groups
}

func pathOfImport(spec ast.Spec) string {
	return strings.Trim(spec.(*ast.ImportSpec).Path.Value, "\"`")
}

// likeness is 0 for a standard package and one that is not, and otherwise grows with their common prefix.
func likeness(a, b string) int {
	x, y := strings.Split(a, "/"), strings.Split(b, "/")
	if strings.Contains(x[0], ".") != strings.Contains(y[0], ".") {
		return 0
	}
	n := 0
	for n < min(len(x), len(y)) && x[n] == y[n] {
		n++
	}
	return 1 + n
}

// RemoveImport returns the edit that takes an import out of its list. It reports false if the import has a comment,
// or is not in a list with others.
func (s *Source) RemoveImport(name *types.PkgName) (analysis.TextEdit, bool) {
	path := s.PathTo(name.Pos())
	spec, decl := Innermost[*ast.ImportSpec](path), Innermost[*ast.GenDecl](path)
	if spec == nil || len(decl.Specs) == 1 || !s.OwnsLines(spec) || spec.Doc != nil || spec.Comment != nil {
		return analysis.TextEdit{}, false
	}
	return s.removeLines(spec, spec == decl.Specs[0]), true
}

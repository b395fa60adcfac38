package requeue

import (
	"go/ast"
	"go/types"
	"slices"

	"golang.org/x/tools/go/analysis"

	"github.com/reconcilelint/reconcilelint/internal/report/fix"
)

// removeDeclaration returns the edits that take away a constant or a variable of the package which only one Result
// uses, with the import that only it needs. It returns nil unless that is all that the Result leaves unused.
//
//	var defaultPause = 5 * time.Second
func (d *delayFixer) removeDeclaration(src *fix.Source, result ast.Expr) (edits []analysis.TextEdit, name string) {
	lit, ok := result.(*ast.CompositeLit)
	if !ok || len(lit.Elts) != 1 {
		return nil, ""
	}
	id, _ := d.Element(lit, delayField).(*ast.Ident)
	obj := d.Info.Uses[id]
	if u := d.usageOf(obj); obj == nil || obj.Parent() != d.Pass.Pkg.Scope() || u.kept || len(u.results) != 1 || !fix.Holds(src.Syntax, obj.Pos()) {
		return nil, ""
	}
	spec, ok := src.PathTo(obj.Pos())[1].(*ast.ValueSpec)
	if !ok || len(spec.Values) != 1 || d.Info.Types[spec.Values[0]].Value == nil || d.isNamedElsewhere(src, obj, id) {
		return nil, ""
	}
	removal, ok := src.RemoveValue(spec)
	if !ok {
		return nil, ""
	}
	edits = append(edits, removal)
	var imported *types.PkgName
	for part := range fix.All[*ast.Ident](spec) {
		switch used := d.Info.Uses[part].(type) {
		case nil:
		case *types.PkgName:
			if imported != nil && imported != used {
				return nil, ""
			}
			imported = used
		default:
			if used.Pkg() == d.Pass.Pkg {
				return nil, ""
			}
		}
	}
	if imported == nil {
		return edits, obj.Name()
	}
	switch others, stays := d.otherUses(src, imported, spec); {
	case stays:
		return edits, obj.Name()
	case others || d.needsTime(src):
		return nil, "" // other fixes may take the other uses, so this one waits for them
	}
	if removal, ok = src.RemoveImport(imported); !ok {
		return nil, ""
	}
	return append(edits, removal), obj.Name()
}

// isNamedElsewhere reports whether a declaration is assigned, or may be used by a file that was not loaded.
func (d *delayFixer) isNamedElsewhere(src *fix.Source, obj types.Object, use *ast.Ident) bool {
	for id, used := range d.Info.Uses {
		if used == obj && id != use {
			return true
		}
	}
	return slices.ContainsFunc(d.Neighbours(src, obj.Name()), func(n *fix.Neighbour) bool { return fix.MentionsName(n.Syntax, obj.Name()) })
}

// otherUses reports whether an import is used outside a declaration, and whether by code that no fix takes away.
func (d *delayFixer) otherUses(src *fix.Source, imported *types.PkgName, spec *ast.ValueSpec) (others, stays bool) {
	for id := range fix.All[*ast.Ident](src.Syntax) {
		if d.Info.Uses[id] != imported || fix.Holds(spec, id.Pos()) {
			continue
		}
		path := src.PathOf(id)
		if other := fix.Innermost[*ast.ValueSpec](path); other != nil && fix.Innermost[*ast.FuncDecl](path) == nil {
			u := d.usageOf(d.Info.Defs[other.Names[0]])
			_, removable := src.RemoveValue(other)
			stays = stays || u.kept || len(u.results) != 1 || !removable
		} else {
			stays = stays || d.ignoredResult(fix.Innermost[*ast.ReturnStmt](path)) == nil
		}
		others = true
	}
	return others, stays
}

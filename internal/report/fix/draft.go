package fix

import (
	"bytes"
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
	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
)

// A draft is a fix being written. Whatever cannot be done safely spoils it, and a spoilt draft
// yields no fix, so its writers need not check each step.
type draft struct {
	*Mender
	// reconciler is the one whose primary copied code may edit. It is nil for a fix that adds no edit.
	reconciler *trace.Reconciler
	src        *source
	edits      []analysis.TextEdit
	imports    map[string]importSpec // those to add, by name
	spoilt     bool
}

type importSpec struct {
	path    string
	renamed bool
}

// newDraft starts a fix in a file. The reconciler may be nil if the fix adds no edit of status.
func (m *Mender) newDraft(r *trace.Reconciler, src *source) *draft {
	return &draft{Mender: m, reconciler: r, src: src, imports: map[string]importSpec{}}
}

// require spoils the draft unless ok.
func (d *draft) require(ok bool) { d.spoilt = d.spoilt || !ok }

// fix returns the draft as one fix with a title, or none if it is spoilt or would not compile.
func (d *draft) fix(message string) []analysis.SuggestedFix {
	if d.spoilt || len(d.edits) == 0 {
		return nil
	}
	edits := append(d.importEdits(), d.edits...)
	sortEdits(edits)
	var merged []analysis.TextEdit
	for i, e := range edits {
		if i > 0 && e.Pos < edits[i-1].End {
			return nil
		}
		e.NewText = bytes.ReplaceAll(e.NewText, []byte("\n"), []byte(d.src.eol))
		// Drivers do not agree on the order of two edits at one position.
		if last := len(merged) - 1; last >= 0 && merged[last].End == e.Pos {
			merged[last].End, merged[last].NewText = e.End, append(merged[last].NewText, e.NewText...)
		} else {
			merged = append(merged, e)
		}
	}
	if !d.compiles(d.src, d.src.spliced(edit.Range{d.src.syntax.FileStart, d.src.syntax.FileEnd}, edits)) {
		return nil
	}
	return []analysis.SuggestedFix{edit.Fix(message, merged...)}
}

// refuse spoils the draft.
func (d *draft) refuse() { d.require(false) }

// isSpoilt reports whether the draft can no longer yield a fix.
func (d *draft) isSpoilt() bool { return d.spoilt }

// addsImports reports whether the draft needs a package that its file does not import.
func (d *draft) addsImports() bool { return len(d.imports) > 0 }

// add adds an edit as it is.
func (d *draft) add(e analysis.TextEdit) { d.edits = append(d.edits, e) }

// replace replaces a node or a range by text.
func (d *draft) replace(r edit.Ranger, text string) { d.add(edit.ReplaceWithString(r, text)) }

// insert puts text at a position.
func (d *draft) insert(pos token.Pos, text string) { d.replace(edit.Range{pos, pos}, text) }

// insertBefore puts statements before another, and above its comment.
func (d *draft) insertBefore(stmt ast.Stmt, statements ...string) {
	if len(statements) == 0 {
		return
	}
	text, ok := formatted(strings.Join(statements, "\n"), d.src.indent(stmt.Pos()))
	d.require(ok && d.src.startsLine(stmt.Pos()))
	pos := d.src.above(stmt)
	if strings.Count(text, "\n") > 1 && d.src.isBlankLine(pos-1) {
		text += "\n" // a paragraph of its own
	}
	d.insert(pos, text)
}

// rewrite replaces a statement by text that is yet to be formatted.
func (d *draft) rewrite(n ast.Stmt, text string) {
	text, ok := formatted(text, d.src.indent(n.Pos()))
	d.require(ok && !d.src.hasLongString(n))
	d.replace(n, strings.TrimSpace(text))
}

// move puts a statement before another of its block, and takes its comments along.
func (d *draft) move(stmt, before ast.Stmt) {
	d.copy(stmt, before.Pos())
	d.require(d.src.ownsLines(stmt) && d.src.startsLine(before.Pos()) && !d.hasLabel(before.Pos(), stmt.Pos()))
	pos, end := d.src.above(stmt), d.src.nextLine(stmt.End())
	d.insert(d.src.above(before), d.src.between(pos, end))
	// A paragraph that is taken away takes one of its blank lines with it.
	if d.src.isBlankLine(pos-1) && (d.src.isBlankLine(end) || d.src.trimmedLine(end) == "}") {
		pos = d.src.lineStart(pos - 1)
	}
	d.add(edit.Delete(edit.Range{pos, end}))
}

// hasLabel reports whether a goto could land between two positions, and so skip code that is moved up.
func (m *Mender) hasLabel(from, to token.Pos) bool {
	decl := m.declAt(from)
	return decl == nil || has(decl, func(s *ast.LabeledStmt) bool { return from <= s.Pos() && s.Pos() <= to })
}

// name returns how to spell a package-level object at a position.
func (d *draft) name(obj types.Object, at token.Pos) string {
	if d.lookup(obj.Name(), at) == obj {
		return obj.Name()
	}
	if obj.Pkg() == nil || obj.Pkg() == d.pass.Pkg || !obj.Exported() {
		d.refuse()
		return ""
	}
	return d.qualifier(obj.Pkg(), at) + "." + obj.Name()
}

// qualifier returns the name of a package at a position. If the file does not import it, the draft
// does, under the name that another file of this package uses.
func (d *draft) qualifier(pkg *types.Package, at token.Pos) string {
	if imported := d.importOf(d.src.syntax, pkg); imported != nil {
		d.require(d.lookup(imported.Name(), at) == imported)
		return imported.Name()
	}
	name := pkg.Name()
	for _, file := range d.pass.Files {
		if imported := d.importOf(file, pkg); imported != nil {
			name = imported.Name()
			break
		}
	}
	spec := importSpec{model.Canonical(pkg.Path()), name != pkg.Name()}
	earlier, taken := d.imports[name]
	d.require(d.lookup(name, at) == nil && (!taken || earlier == spec))
	d.imports[name] = spec
	return name
}

func (m *Mender) importOf(file *ast.File, pkg *types.Package) *types.PkgName {
	for _, spec := range file.Imports {
		if name := m.info.PkgNameOf(spec); name != nil && name.Imported().Path() == pkg.Path() && name.Name() != "_" && name.Name() != "." {
			return name
		}
	}
	return nil
}

func (d *draft) importEdits() []analysis.TextEdit {
	var edits []analysis.TextEdit
	for _, name := range slices.SortedFunc(maps.Keys(d.imports), func(a, b string) int {
		return strings.Compare(d.imports[a].path, d.imports[b].path)
	}) {
		spec := d.imports[name]
		line := strconv.Quote(spec.path)
		if spec.renamed {
			line = name + " " + line
		}
		if pos := d.src.importPlace(spec.path); pos.IsValid() {
			edits = append(edits, edit.ReplaceWithString(edit.Range{pos, pos}, "\t"+line+"\n"))
			continue
		}
		after := d.src.syntax.Name.End()
		for _, decl := range d.src.syntax.Decls {
			if decl, ok := decl.(*ast.GenDecl); ok && decl.Tok == token.IMPORT {
				after = decl.End()
			}
		}
		pos := d.src.nextLine(after)
		edits = append(edits, edit.ReplaceWithString(edit.Range{pos, pos}, "\nimport "+line+"\n"))
	}
	return edits
}

// importPlace returns the line on which an import belongs: in order, in the group of the import that
// is most like it. It returns no position if the file has no list of imports.
func (s *source) importPlace(importPath string) token.Pos {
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
	return s.nextLine(best[len(best)-1].End())
}

// importGroups returns the runs of imports that gofmt sorts together.
func (s *source) importGroups() [][]ast.Spec {
	var groups [][]ast.Spec
	for _, decl := range s.syntax.Decls {
		if decl, ok := decl.(*ast.GenDecl); ok && decl.Tok == token.IMPORT && decl.Lparen.IsValid() {
			specs := slices.DeleteFunc(slices.Clone(decl.Specs), func(spec ast.Spec) bool { return !s.ownsLines(spec) })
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

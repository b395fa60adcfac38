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
	spans      []span
	imports    map[string]importSpec // those to add, by name
	spoilt     bool
}

type importSpec struct {
	path    string
	renamed bool
}

func (m *Mender) newDraft(r *trace.Reconciler, src *source) *draft {
	return &draft{Mender: m, reconciler: r, src: src, imports: map[string]importSpec{}}
}

func (d *draft) require(ok bool) { d.spoilt = d.spoilt || !ok }

func (d *draft) fix(message string) []analysis.SuggestedFix {
	if d.spoilt || len(d.spans) == 0 {
		return nil
	}
	spans := append(d.importSpans(), d.spans...)
	sortSpans(spans)
	fix := analysis.SuggestedFix{Message: message}
	for i, s := range spans {
		if i > 0 && s.pos < spans[i-1].end {
			return nil
		}
		text := []byte(strings.ReplaceAll(s.text, "\n", d.src.eol))
		// Drivers do not agree on the order of two edits at one position.
		if last := len(fix.TextEdits) - 1; last >= 0 && fix.TextEdits[last].End == s.pos {
			fix.TextEdits[last].End, fix.TextEdits[last].NewText = s.end, append(fix.TextEdits[last].NewText, text...)
			continue
		}
		fix.TextEdits = append(fix.TextEdits, analysis.TextEdit{Pos: s.pos, End: s.end, NewText: text})
	}
	if !d.compiles(d.src, d.src.splicedBetween(d.src.syntax.FileStart, d.src.syntax.FileEnd, spans)) {
		return nil
	}
	return []analysis.SuggestedFix{fix}
}

func (d *draft) replace(n ast.Node, text string) { d.spans = append(d.spans, replacing(n, text)) }

func (d *draft) insert(pos token.Pos, text string) { d.spans = append(d.spans, span{pos, pos, text}) }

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
	d.spans = append(d.spans, span{pos, end, ""})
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
		d.spoilt = true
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

func (d *draft) importSpans() []span {
	var spans []span
	for _, name := range slices.SortedFunc(maps.Keys(d.imports), func(a, b string) int {
		return strings.Compare(d.imports[a].path, d.imports[b].path)
	}) {
		spec := d.imports[name]
		line := strconv.Quote(spec.path)
		if spec.renamed {
			line = name + " " + line
		}
		if pos := d.src.importPlace(spec.path); pos.IsValid() {
			spans = append(spans, span{pos, pos, "\t" + line + "\n"})
			continue
		}
		after := d.src.syntax.Name.End()
		for _, decl := range d.src.syntax.Decls {
			if decl, ok := decl.(*ast.GenDecl); ok && decl.Tok == token.IMPORT {
				after = decl.End()
			}
		}
		pos := d.src.nextLine(after)
		spans = append(spans, span{pos, pos, "\nimport " + line + "\n"})
	}
	return spans
}

// importPlace returns the line on which an import belongs: in order, in the group of the import that
// is most like it. It returns no position if the file has no list of imports.
func (s *source) importPlace(importPath string) token.Pos {
	var best []*ast.ImportSpec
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
func (s *source) importGroups() [][]*ast.ImportSpec {
	var groups [][]*ast.ImportSpec
	for _, decl := range s.syntax.Decls {
		decl, ok := decl.(*ast.GenDecl)
		if !ok || decl.Tok != token.IMPORT || !decl.Lparen.IsValid() {
			continue
		}
		line := -1
		for spec := range all[*ast.ImportSpec](decl) {
			if !s.ownsLines(spec) {
				continue
			}
			if s.line(spec.Pos()) > line+1 {
				groups = append(groups, nil)
			}
			groups[len(groups)-1], line = append(groups[len(groups)-1], spec), s.line(spec.End())
		}
	}
	return groups
}

func pathOfImport(spec *ast.ImportSpec) string { return strings.Trim(spec.Path.Value, "\"`") }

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

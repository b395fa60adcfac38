package fix

import (
	"bytes"
	"go/ast"
	"go/token"
	"go/types"
	"strings"

	"golang.org/x/tools/go/analysis"
	"honnef.co/go/tools/analysis/edit"

	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
)

// A Draft is a fix being written. Whatever cannot be done safely spoils it, and a spoilt draft
// yields no fix, so its writers need not check each step.
type Draft struct {
	*Fixer
	// reconciler is the one whose primary copied code may edit. It is nil for a fix that adds no edit.
	reconciler *trace.Reconciler
	Src        *Source
	edits      []analysis.TextEdit
	imports    map[string]importSpec // those to add, by name
	spoilt     bool
}

// NewDraft starts a fix in a file. The reconciler may be nil if the fix adds no edit of status.
func (f *Fixer) NewDraft(r *trace.Reconciler, src *Source) *Draft {
	return &Draft{Fixer: f, reconciler: r, Src: src, imports: map[string]importSpec{}}
}

// Require spoils the draft unless ok.
func (d *Draft) Require(ok bool) { d.spoilt = d.spoilt || !ok }

// Fix returns the draft as one fix with a title, or none if it is spoilt or would not compile.
func (d *Draft) Fix(message string) []analysis.SuggestedFix {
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
		e.NewText = bytes.ReplaceAll(e.NewText, []byte("\n"), []byte(d.Src.eol))
		// Drivers do not agree on the order of two edits at one position.
		if last := len(merged) - 1; last >= 0 && merged[last].End == e.Pos {
			merged[last].End, merged[last].NewText = e.End, append(merged[last].NewText, e.NewText...)
		} else {
			merged = append(merged, e)
		}
	}
	if !d.compiles(d.Src, d.Src.Spliced(edit.Range{d.Src.Syntax.FileStart, d.Src.Syntax.FileEnd}, edits)) {
		return nil
	}
	return []analysis.SuggestedFix{edit.Fix(message, merged...)}
}

// Refuse spoils the draft.
func (d *Draft) Refuse() { d.Require(false) }

// IsSpoilt reports whether the draft can no longer yield a fix.
func (d *Draft) IsSpoilt() bool { return d.spoilt }

// AddsImports reports whether the draft needs a package that its file does not import.
func (d *Draft) AddsImports() bool { return len(d.imports) > 0 }

// Add adds an edit as it is.
func (d *Draft) Add(e analysis.TextEdit) { d.edits = append(d.edits, e) }

// Replace replaces a node or a range by text.
func (d *Draft) Replace(r edit.Ranger, text string) { d.Add(edit.ReplaceWithString(r, text)) }

// ReplaceLines is Replace for a text that has the same lines, and perhaps more before the last. It edits only
// the part of each line that differs, so that another fix may edit the rest.
func (d *Draft) ReplaceLines(r edit.Ranger, text string) {
	old := strings.Split(d.Src.Between(r.Pos(), r.End()), "\n")
	lines := strings.SplitN(text, "\n", len(old))
	if len(lines) < len(old) {
		d.Replace(r, text)
		return
	}
	pos := r.Pos()
	for i, was := range old {
		is, head, tail := lines[i], 0, 0
		for head < min(len(was), len(is)) && was[head] == is[head] {
			head++
		}
		for head+tail < min(len(was), len(is)) && was[len(was)-1-tail] == is[len(is)-1-tail] {
			tail++
		}
		if was != is {
			d.Replace(edit.Range{pos + token.Pos(head), pos + token.Pos(len(was)-tail)}, is[head:len(is)-tail])
		}
		pos = d.Src.NextLine(pos)
	}
}

// Insert puts text at a position.
func (d *Draft) Insert(pos token.Pos, text string) { d.Replace(edit.Range{pos, pos}, text) }

// InsertBefore puts statements before another, and above its comment.
func (d *Draft) InsertBefore(stmt ast.Stmt, statements ...string) {
	if len(statements) == 0 {
		return
	}
	text, ok := Formatted(strings.Join(statements, "\n"), d.Src.Indent(stmt.Pos()))
	d.Require(ok && d.Src.StartsLine(stmt.Pos()))
	pos := d.Src.above(stmt)
	if strings.Count(text, "\n") > 1 && d.Src.isBlankLine(pos-1) {
		text += "\n" // a paragraph of its own
	}
	d.Insert(pos, text)
}

// InsertAfter puts a simple statement on the line below another.
func (d *Draft) InsertAfter(stmt ast.Stmt, statement string) {
	d.Require(d.Src.OwnsLines(stmt))
	d.Insert(d.Src.NextLine(stmt.End()), d.Src.Indent(stmt.Pos())+statement+"\n")
}

// Rewrite replaces a statement by text that is yet to be formatted.
func (d *Draft) Rewrite(n ast.Stmt, text string) {
	text, ok := Formatted(text, d.Src.Indent(n.Pos()))
	d.Require(ok && !d.Src.HasLongString(n))
	d.Replace(n, strings.TrimSpace(text))
}

// Move puts a statement before another of its block, and takes its comments along.
func (d *Draft) Move(stmt, before ast.Stmt) {
	d.Copy(stmt, before.Pos())
	d.Shift(stmt, before)
}

// Shift is Move for a caller that has itself made sure that the statement may run earlier.
func (d *Draft) Shift(stmt, before ast.Stmt) {
	d.Require(d.Src.OwnsLines(stmt) && d.Src.StartsLine(before.Pos()) && !d.HasLabel(before.Pos(), stmt.Pos()))
	pos, end := d.Src.above(stmt), d.Src.NextLine(stmt.End())
	d.Insert(d.Src.above(before), d.Src.Between(pos, end))
	// A paragraph that is taken away takes one of its blank lines with it.
	if d.Src.isBlankLine(pos-1) && (d.Src.isBlankLine(end) || d.Src.trimmedLine(end) == "}") {
		pos = d.Src.LineStart(pos - 1)
	}
	d.Add(edit.Delete(edit.Range{pos, end}))
}

// HasLabel reports whether a goto could land between two positions, and so skip code that is moved up.
func (f *Fixer) HasLabel(from, to token.Pos) bool {
	decl := f.declAt(from)
	return decl == nil || Has(decl, func(s *ast.LabeledStmt) bool { return from <= s.Pos() && s.Pos() <= to })
}

// Name returns how to spell a package-level object at a position.
func (d *Draft) Name(obj types.Object, at token.Pos) string {
	if d.Lookup(obj.Name(), at) == obj {
		return obj.Name()
	}
	if obj.Pkg() == nil || obj.Pkg() == d.Pass.Pkg || !obj.Exported() {
		d.Refuse()
		return ""
	}
	return d.qualifier(obj.Pkg(), at) + "." + obj.Name()
}

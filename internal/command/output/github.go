package output

import (
	"fmt"
	"go/token"
	"path/filepath"
	"strings"

	"github.com/reconcilelint/reconcilelint/internal/command/display"
	"github.com/reconcilelint/reconcilelint/internal/report/catalog"
)

// GitHub reads a workflow command up to the end of the line, and its properties up to a comma or
// colon. Left unescaped, a name in the user's code could end one command and begin another.
var (
	escapeMessage  = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A")
	escapeProperty = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A", ":", "%3A", ",", "%2C")
)

func (r *Report) writeAnnotations(b *strings.Builder) {
	paths := display.Paths{Base: r.Repository}
	annotate := func(level catalog.Level, at token.Position, title, message string) {
		fmt.Fprintf(b, "::%s ", level)
		if at.IsValid() {
			fmt.Fprintf(b, "file=%s,line=%d,", display.Printable(escapeProperty.Replace(filepath.ToSlash(paths.Name(at.Filename)))), at.Line)
		}
		if at.Column > 0 {
			fmt.Fprintf(b, "col=%d,", at.Column)
		}
		fmt.Fprintf(b, "title=%s::%s\n", escapeProperty.Replace(title), display.Printable(escapeMessage.Replace(message)))
	}

	// GitHub annotates only the first ten of each level. The rest are only in the log, which hides properties.
	for _, e := range JSONErrors(r.Run.Trouble, paths) {
		annotate(catalog.Error, e.at, "reconcilelint could not analyze this", e.Message)
	}
	for _, f := range r.Findings {
		message := fmt.Sprintf("%s:%d: %s", filepath.ToSlash(paths.Name(f.At.Position.Filename)), f.At.Position.Line, f.Text())
		for _, note := range f.Related() {
			message += fmt.Sprintf("\n%s: %s", paths.Near(note.At.Position, f.At.Position.Filename), note.Text)
		}
		annotate(f.Severity(), f.At.Position, "reconcilelint "+string(f.ID), message+"\n\n"+firstParagraph(f.ID.Doc().Mend))
	}
}

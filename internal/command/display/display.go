// Package display has what the command's views share: file names, colour, wrapping and tables.
package display

import (
	"fmt"
	"go/token"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"github.com/reconcilelint/reconcilelint/internal/report/printable"
)

// Paths shortens file names.
type Paths struct {
	// Base is what names are made relative to.
	Base string
	// Roots are the user's modules. Their files get a relative name even outside Base, so output is
	// the same in every checkout. Any other file keeps its absolute name.
	Roots []string
}

// Name returns the name to show for a file.
func (p Paths) Name(file string) string {
	for _, root := range append([]string{p.Base}, p.Roots...) {
		if rel, err := filepath.Rel(root, file); err != nil || !filepath.IsLocal(rel) {
			continue
		}
		if rel, err := filepath.Rel(p.Base, file); err == nil {
			return rel
		}
	}
	return file
}

// Position returns "file:line:column".
func (p Paths) Position(at token.Position) string {
	at.Filename = p.Name(at.Filename)
	return Printable(at.String())
}

// Near returns "file:line", with only the base name if the file is beside the given one.
func (p Paths) Near(at token.Position, beside string) string {
	name := p.Name(at.Filename)
	if filepath.Dir(at.Filename) == filepath.Dir(beside) {
		name = filepath.Base(name)
	}
	return Printable(fmt.Sprintf("%s:%d", name, at.Line))
}

// Printable returns users' text as part of a line.
func Printable(text string) string { return printable.Line(text) }

// Count returns "1 finding" or "2 findings".
func Count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// Wrap breaks a paragraph into lines of at most width characters, where the words allow.
func Wrap(paragraph string, width int) []string {
	var lines []string
	var line string
	for word := range strings.FieldsSeq(paragraph) {
		switch {
		case line == "":
			line = word
		case utf8.RuneCountInString(line)+1+utf8.RuneCountInString(word) > width:
			lines, line = append(lines, line), word
		default:
			line += " " + word
		}
	}
	return append(lines, line)
}

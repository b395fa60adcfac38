package display

import (
	"encoding/json"
	"fmt"
	"go/token"
	"io"
	"path/filepath"
	"strings"

	"github.com/reconcilelint/reconcilelint/internal/report/printable"
)

// A Location is a position as the JSON formats have it.
type Location struct {
	File   string `json:"file"`
	Line   int    `json:"line"`
	Column int    `json:"column"`
}

// Location returns nil for an invalid position.
func (p Paths) Location(at token.Position) *Location {
	if !at.IsValid() {
		return nil
	}
	return &Location{File: filepath.ToSlash(p.Name(at.Filename)), Line: at.Line, Column: at.Column}
}

// WriteJSON writes a document as all of the command's JSON is written: indented, with a final
// newline, and without HTML escapes.
func WriteJSON[T any](w io.Writer, document T) error {
	var encoded, safe strings.Builder
	enc := json.NewEncoder(&encoded)
	enc.SetIndent("", "  ")
	enc.SetEscapeHTML(false)
	if err := enc.Encode(document); err != nil {
		return err
	}
	// JSON lets a string hold some control characters, and a workflow command. Escaped, they decode the same.
	for _, r := range strings.ReplaceAll(encoded.String(), "##[", `##\u005b`) {
		if r != '\n' && printable.IsControl(r) {
			fmt.Fprintf(&safe, `\u%04x`, r)
		} else {
			safe.WriteRune(r)
		}
	}
	_, err := io.WriteString(w, safe.String())
	return err
}

package display

import (
	"encoding/json"
	"go/token"
	"io"
	"path/filepath"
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
	enc := json.NewEncoder(w)
	enc.SetIndent("", "  ")
	enc.SetEscapeHTML(false)
	return enc.Encode(document)
}

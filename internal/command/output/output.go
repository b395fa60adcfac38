// Package output writes the findings of a run in each of the command's formats.
package output

import (
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/reconcilelint/reconcilelint/internal/command/baseline"
	"github.com/reconcilelint/reconcilelint/internal/command/display"
	"github.com/reconcilelint/reconcilelint/internal/command/outcome"
	"github.com/reconcilelint/reconcilelint/internal/report/printable"
)

// A Format is a value of the -format flag.
type Format string

// The formats.
const (
	Text   Format = "text"
	JSON   Format = "json"
	SARIF  Format = "sarif"
	GitHub Format = "github"
)

// A Report is everything that is told about one run.
type Report struct {
	Run      *outcome.Run
	Findings []outcome.Finding
	// Baseline is nil if none was given.
	Baseline *baseline.Match
	Version  string // of reconcilelint

	Paths display.Paths
	// Repository is the directory that GitHub and SARIF readers resolve file names against.
	Repository string
	Screen     display.Screen

	sources map[string][]string
}

// Write writes the findings.
func (r *Report) Write(w io.Writer, format Format) error {
	var b strings.Builder
	switch format {
	case JSON:
		return display.WriteJSON(w, r.json())
	case SARIF:
		return display.WriteJSON(w, r.sarif())
	case GitHub:
		r.writeAnnotations(&b)
		_, err := io.WriteString(w, b.String())
		return err
	}
	if r.Screen.Terminal {
		for _, findings := range byExit(r.Findings) {
			r.writeRich(&b, findings)
		}
	} else {
		for _, f := range r.Findings {
			r.writePlain(&b, f)
		}
	}
	_, err := io.WriteString(w, printable.WithoutCommands(b.String()))
	return err
}

func (r *Report) writePlain(b *strings.Builder, f outcome.Finding) {
	fmt.Fprintf(b, "%s: %s\n", r.Paths.Position(f.At.Position), display.Printable(f.Text()))
	for _, note := range f.Related() {
		fmt.Fprintf(b, "\t%s: %s\n", r.Paths.Position(note.At.Position), display.Printable(note.Text))
	}
}

// sourceLine returns a line of a file. A //line directive can name one that does not exist.
func (r *Report) sourceLine(file string, line int) (string, bool) {
	lines, ok := r.sources[file]
	if !ok {
		if text, err := os.ReadFile(file); err == nil {
			lines = strings.Split(string(text), "\n")
		}
		if r.sources == nil {
			r.sources = map[string][]string{}
		}
		r.sources[file] = lines
	}
	if line < 1 || line > len(lines) {
		return "", false
	}
	return strings.TrimSuffix(lines[line-1], "\r"), true
}

func firstParagraph(prose string) string {
	first, _, _ := strings.Cut(prose, "\n\n")
	return first
}

package edit

import (
	"go/format"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"github.com/reconcilelint/reconcilelint/internal/report/fix"
)

const bom = "\ufeff"

// tidy drops the imports that the edits left unused, and formats what the edits disturbed. Every other line
// keeps its bytes.
func tidy(before, edited []byte) ([]byte, error) {
	old := plain(before)
	text, err := dropOrphanedImports(old, plain(edited))
	if err != nil {
		return nil, err
	}
	if text, err = formatEdits(old, text); err != nil {
		return nil, err
	}
	return savedLike(before, text), nil
}

// plain takes away the byte order mark and the carriage returns, as gofmt would.
func plain(text []byte) string {
	return strings.ReplaceAll(strings.TrimPrefix(string(text), bom), "\r\n", "\n")
}

// formatEdits keeps a formatted file formatted, which may realign the neighbours of a new field or comment.
// In any other file it makes only those of gofmt's changes that were not due before the edits.
func formatEdits(old, edited string) (string, error) {
	oldFormatted, err := format.Source([]byte(old))
	if err != nil {
		return "", err
	}
	formatted, err := format.Source([]byte(edited))
	if err != nil || string(oldFormatted) == old {
		return string(formatted), err
	}
	untidy := map[string]bool{}
	for _, e := range udiff.Lines(old, string(oldFormatted)) {
		for line := range strings.Lines(old[e.Start:e.End]) {
			untidy[line] = true
		}
	}
	return udiff.Apply(edited, slices.DeleteFunc(udiff.Lines(edited, string(formatted)), func(e udiff.Edit) bool {
		was := edited[e.Start:e.End]
		// A change of more than spacing, such as a sorted import, may be one half of a move.
		return was == "" || withoutSpace(was) != withoutSpace(e.New) ||
			slices.ContainsFunc(slices.Collect(strings.Lines(was)), func(line string) bool { return untidy[line] })
	}))
}

func withoutSpace(text string) string { return strings.Join(strings.Fields(text), "") }

// savedLike undoes [plain]. A line that is in the original keeps its ending, and a new one gets the usual one.
func savedLike(original []byte, text string) []byte {
	rest, hasBOM := strings.CutPrefix(string(original), bom)
	var out []byte
	if hasBOM {
		out = append(out, bom...)
	}
	old, ending := plain(original), fix.LineEnding(original)
	// take returns the original of the next lines of old.
	take := func(lines string) string {
		n := 0
		for line := range strings.Lines(lines) {
			if n += len(line); strings.HasSuffix(line, "\n") && rest[n-1] == '\r' {
				n++
			}
		}
		taken := rest[:n]
		rest = rest[n:]
		return taken
	}
	from := 0
	for _, e := range udiff.Lines(old, text) {
		out = append(out, take(old[from:e.Start])...)
		out = append(out, strings.ReplaceAll(e.New, "\n", ending)...)
		take(old[e.Start:e.End])
		from = e.End
	}
	return append(out, rest...)
}

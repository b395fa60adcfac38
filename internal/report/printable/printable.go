// Package printable keeps users' text from acting on whatever shows it. Messages quote constants, source
// and file names, which can hold anything.
package printable

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"
)

// IsControl reports whether a character commands a terminal, breaks a line or reorders one. A tab does not.
func IsControl(r rune) bool {
	return r != '\t' && unicode.IsControl(r) || r >= utf8.RuneSelf && unicode.In(r, unicode.Zl, unicode.Zp, unicode.Bidi_Control)
}

// Line returns text as one line, with no control character and no workflow command.
func Line(text string) string { return Lines(strings.ReplaceAll(text, "\n", " ")) }

// Lines is [Line] for a text that keeps its line breaks.
func Lines(text string) string {
	return WithoutCommands(strings.Map(func(r rune) rune {
		if r != '\n' && IsControl(r) {
			return utf8.RuneError
		}
		return r
	}, strings.ReplaceAll(text, "\r\n", "\n")))
}

// GitHub's runner obeys a line of either stream that starts with "::", after any white space. It also obeys the
// older "##[" anywhere in a line.
var commandStart = regexp.MustCompile(`(?m)^([\t\p{Zs}\p{Cf}]*)::`)

// WithoutCommands puts a backslash in each workflow command. Text needs it again once it is wrapped or joined.
func WithoutCommands(text string) string {
	if strings.Contains(text, "::") {
		text = commandStart.ReplaceAllString(text, `$1\::`)
	}
	return strings.ReplaceAll(text, "##[", `##\[`)
}

// Is reports whether lines can be shown as they are. They may end in CRLF.
func Is(text string) bool { return Lines(text) == strings.ReplaceAll(text, "\r\n", "\n") }

package sym

import (
	"regexp"
	"strings"

	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
)

// Strings that the pass puts together are not followed, but their constant parts are kept as a pattern. That
// is enough to tell the name of one child from that of another.

// maxPattern is the length of the longest name that an object can have.
const maxPattern = 253

// Concatenated returns the provenance of x + y, which is none unless that is seen to be a string.
func Concatenated(x, y *Value) trace.Provenance {
	first, second := patternOf(x), patternOf(y)
	if first == trace.Wildcard && second == trace.Wildcard {
		return nil
	}
	return patterned(first + second)
}

var verb = regexp.MustCompile(`%[^a-zA-Z%]*[a-zA-Z]`)

// Formatted returns the provenance of what fmt.Sprintf makes of a format.
func Formatted(format *Value) trace.Provenance {
	if format.Kind != KindString || strings.Contains(format.Text, " ") {
		return nil
	}
	return patterned(verb.ReplaceAllString(format.Text, trace.Wildcard))
}

func patternOf(v *Value) string {
	if v.Kind == KindString {
		return v.Text
	} else if patterns := v.Provenance.Only(trace.FromPattern); len(patterns) == 1 {
		return patterns[0].Text
	}
	return trace.Wildcard
}

func patterned(pattern string) trace.Provenance {
	if len(pattern) > maxPattern || strings.Contains(pattern, " ") {
		return nil // it is a message
	}
	return trace.Provenance{{Kind: trace.FromPattern, Text: strings.ReplaceAll(pattern, trace.Wildcard+trace.Wildcard, trace.Wildcard)}}
}

package accept

import (
	"go/scanner"
	"go/token"
	"regexp"
	"slices"
	"strings"
)

// code normalizes a line of Go, so that indenting it or commenting on it changes nothing.
func code(line string) string {
	file := token.NewFileSet().AddFile("", -1, len(line))
	var s scanner.Scanner
	s.Init(file, []byte(line), nil, scanner.ScanComments)
	var kept strings.Builder
	from, inComment := 0, false
	for tok := token.ILLEGAL; tok != token.EOF; {
		var pos token.Pos
		pos, tok, _ = s.Scan()
		offset := max(file.Offset(pos), from)
		if !inComment {
			kept.WriteString(line[from:offset])
		}
		from, inComment = offset, tok == token.COMMENT
	}
	return strings.ToValidUTF8(strings.Join(strings.Fields(kept.String()), " "), "?")
}

// A shape is the tokens of a line, with a blank for each name that may be a variable's. A line is seldom a whole
// statement, and a baseline has no more of it, so this goes by tokens and not by syntax.
type shape []string

const blank = "_"

// These bound the search for wrappers. A line that is past them matches as it is, or with other variables.
const (
	maxTokens   = 120
	maxBrackets = 8
)

// shapeOf also returns the names that it left out.
func shapeOf(line string) (s shape, variables []string) {
	var tokens scanner.Scanner
	tokens.Init(token.NewFileSet().AddFile("", -1, len(line)), []byte(line), nil, 0)
	for _, tok, text := tokens.Scan(); tok != token.EOF; _, tok, text = tokens.Scan() {
		if text == "" {
			text = tok.String()
		}
		if text != "\n" {
			s = append(s, text)
		}
	}
	for i, word := range s {
		selected, keyed := i > 0 && s[i-1] == ".", i+1 < len(s) && s[i+1] == ":" && s[0] != "case"
		if token.IsIdentifier(word) && !selected && !keyed && !slices.Contains([]string{"nil", "true", "false"}, word) {
			s[i], variables = blank, append(variables, word)
		}
	}
	return s, variables
}

// unwrapped returns the shapes that are left when one call or literal gives way to one of its arguments:
// fmt.Errorf("get: %w", err) to err. Of a call that goes on in the next lines, the argument is taken to be a variable.
func (s shape) unwrapped() []shape {
	var all []shape
	for open := 1; open < len(s); open++ {
		if s[open] != "(" && s[open] != "{" || !token.IsIdentifier(s[open-1]) {
			continue
		}
		start := open - 1
		for start >= 2 && s[start-1] == "." && token.IsIdentifier(s[start-2]) {
			start -= 2
		}
		if start > 0 && s[start-1] == "&" {
			start--
		}
		args, end := s.arguments(open)
		if end == len(s) {
			all = append(all, slices.Concat(s[:start], shape{blank}))
			continue
		}
		for _, arg := range args {
			all = append(all, slices.Concat(s[:start], arg, s[end+1:]))
		}
	}
	return all
}

// arguments returns what is between the bracket at open and its partner at end, which is len(s) if there is none.
func (s shape) arguments(open int) (args []shape, end int) {
	depth, from := 0, open+1
	for end = from; end < len(s); end++ {
		switch s[end] {
		case "(", "{", "[":
			depth++
		case ")", "}", "]":
			if depth--; depth < 0 {
				return append(args, s[from:end]), end
			}
		case ",", ":":
			if depth == 0 {
				args, from = append(args, s[from:end]), end+1
			}
		}
	}
	return args, end
}

// text leaves out the closing brackets at the end, which a wrapper may have pushed to a later line.
func (s shape) text() string { return strings.TrimRight(strings.Join(s, " "), " ),") }

// A line is what a line of code is compared by.
type line struct {
	shape     string
	variables []string
	// inner holds its shapes with one or two wrappers taken off.
	inner map[string]bool
}

func lineOf(code string) *line {
	s, variables := shapeOf(code)
	l := &line{shape: s.text(), variables: variables, inner: map[string]bool{}}
	if len(s) <= maxTokens && strings.Count(l.shape, "(")+strings.Count(l.shape, "{") <= maxBrackets {
		for _, once := range s.unwrapped() {
			for _, inner := range append(once.unwrapped(), once) {
				l.inner[inner.text()] = true
			}
		}
	}
	return l
}

// resembles reports whether two lines differ only in their variables, and in wrappers that one of them has.
func (l *line) resembles(other *line) bool {
	return l.shape == other.shape || l.inner[other.shape] || other.inner[l.shape]
}

var identifier = regexp.MustCompile(`[\pL_][\pL\pN_]*`)

// rename gives a text the names that the other line has for this one's variables. A subject may quote them.
func (l *line) rename(text string, other *line) string {
	if l.shape != other.shape || len(l.variables) != len(other.variables) {
		return text
	}
	return identifier.ReplaceAllStringFunc(text, func(name string) string {
		if i := slices.Index(l.variables, name); i >= 0 {
			return other.variables[i]
		}
		return name
	})
}

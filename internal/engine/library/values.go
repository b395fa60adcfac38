package library

import (
	"regexp"
	"strings"
	"unicode"

	"github.com/reconcilelint/reconcilelint/internal/engine/interp"
	"github.com/reconcilelint/reconcilelint/internal/engine/sym"
)

// Deref runs ptr.Deref and its like.
func Deref(c *interp.Call) *sym.Value {
	if c.Object().IsZero() && len(c.Args) > 1 {
		return c.Args[1] // the default
	}
	return c.State.Deref(c.Object())
}

// Ternary picks one of two values by a boolean.
func Ternary(c *interp.Call) []*interp.State {
	return c.State.Decide(c.Object(), c.At).Return(c.Arg(1), c.Arg(2))
}

// Message returns a formatted text.
func Message(c *interp.Call) *sym.Value {
	v := c.State.Fresh(c.At, 0)
	v.Node.NonEmpty = true
	v.Node.Composed = strings.ContainsFunc(Verb.ReplaceAllString(c.Object().Text, ""), unicode.IsLetter)
	return v.WithOrigins(sym.Formatted(c.Object())).Lost()
}

// Overwrite runs a function that fills its argument with what is not known.
func Overwrite(c *interp.Call) []*interp.State {
	if c.State.Reaches(c.Object()) {
		c.State.Escape(c.At, "is overwritten by "+c.Name())
	}
	c.State.Clobber(c.Object(), 0, c.State.Edit(c.At))
	return c.Try(interp.Local)
}

// Verb matches one in a format.
var Verb = regexp.MustCompile(`%[^a-zA-Z%]*[a-zA-Z]`)

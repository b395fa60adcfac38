package settings

import (
	"flag"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/reconcilelint/reconcilelint/internal/report/catalog"
)

// Overrides are the settings given as flags, which outweigh a file's. The zero value changes nothing.
type Overrides struct {
	Strict   *bool
	EachExit *bool
	Enable   []Selector
	Disable  []Selector
}

// Register defines -strict, -each-exit, -enable and -disable, which fill in o.
func (o *Overrides) Register(flags *flag.FlagSet) {
	flags.BoolFunc("strict", "also report the strict cases", setBool(&o.Strict))
	flags.BoolFunc("each-exit", "report each exit on its own line instead of grouping them", setBool(&o.EachExit))
	flags.Func("enable", "comma-separated `ids` of rules or cases to turn on", addSelectors(&o.Enable, &o.Disable))
	flags.Func("disable", "comma-separated `ids` of rules or cases to turn off", addSelectors(&o.Disable, &o.Enable))
}

func setBool(target **bool) func(string) error {
	return func(text string) error {
		value, err := strconv.ParseBool(text)
		if err != nil {
			return fmt.Errorf("want true or false, not %q", text)
		}
		*target = &value
		return nil
	}
}

func addSelectors(list, opposite *[]Selector) func(string) error {
	return func(text string) error {
		for _, word := range splitCommas(text) {
			selector, err := ParseSelector(word)
			if err != nil {
				return err
			}
			if slices.Contains(*opposite, selector) {
				return bothWays(selector)
			}
			*list = append(*list, selector)
		}
		return nil
	}
}

func bothWays(s Selector) error {
	return fmt.Errorf("%s is both enabled and disabled; remove one", s)
}

func splitCommas(text string) []string {
	var words []string
	for word := range strings.SplitSeq(text, ",") {
		if word = strings.TrimSpace(word); word != "" {
			words = append(words, word)
		}
	}
	return words
}

// Apply returns a copy of s with the overrides in force.
func (o *Overrides) Apply(s *Settings) *Settings {
	out := *s
	if o.Strict != nil {
		out.Strict = *o.Strict
	}
	if o.EachExit != nil {
		out.EachExit = *o.EachExit
	}
	// A flag for a rule also cancels what the file says of that rule's cases.
	overridden := func(old Selector) bool {
		return slices.ContainsFunc(slices.Concat(o.Enable, o.Disable), func(s Selector) bool {
			return s.Matches(catalog.ID(old))
		})
	}
	out.Enable = append(slices.DeleteFunc(slices.Clone(s.Enable), overridden), o.Enable...)
	out.Disable = append(slices.DeleteFunc(slices.Clone(s.Disable), overridden), o.Disable...)
	return &out
}

package settings

import (
	"slices"

	"github.com/reconcilelint/reconcilelint/internal/report/catalog"
)

// A Selector is a rule, or one case as "rule/case".
type Selector string

// ParseSelector reads a selector in any letter case. The error names the nearest valid one.
func ParseSelector(text string) (Selector, error) {
	rule, id, err := catalog.Lookup(text)
	if id != "" {
		return Selector(id), nil
	}
	return Selector(rule), err
}

// Rule returns the rule that the selector is, or is a case of.
func (s Selector) Rule() catalog.Rule { return catalog.ID(s).Rule() }

// Matches reports whether the selector is the case or its rule.
func (s Selector) Matches(id catalog.ID) bool {
	return s == Selector(id) || s == Selector(id.Rule())
}

// Reports says whether findings of the case are wanted at the given level, which is the case's own
// or Strict. What is said of a case outweighs what is said of its rule.
func (s *Settings) Reports(id catalog.ID, level catalog.Level) bool {
	for _, selector := range []Selector{Selector(id), Selector(id.Rule())} {
		if slices.Contains(s.Disable, selector) {
			return false
		}
		if slices.Contains(s.Enable, selector) {
			return true
		}
	}
	return level != catalog.Strict || s.Strict
}

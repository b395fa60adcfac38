package catalog

import (
	"fmt"
	"slices"
	"strings"

	"github.com/reconcilelint/reconcilelint/internal/report/spelling"
)

// Rules lists every rule, in the order of [Cases]. All but the last are analyzers.
var Rules = []Rule{
	ObservedGen, EarlyExit, CreatedUpdated, ConditionSet, StatusLost, StaleChild,
	Requeue, Finalizer, Watch, StatusValue, CacheWrite, Directive,
}

// Cases returns the cases of the rule, in order of precedence.
func (r Rule) Cases() []ID {
	var ids []ID
	for _, c := range Cases {
		if c.ID.Rule() == r {
			ids = append(ids, c.ID)
		}
	}
	return ids
}

// Name returns the part of the id after the slash.
func (id ID) Name() string {
	_, name, _ := strings.Cut(string(id), "/")
	return name
}

// Rank returns the index of the case in [Cases], or -1 for an id that is not one.
func (id ID) Rank() int {
	return slices.IndexFunc(Cases, func(c Case) bool { return c.ID == id })
}

// Lookup reads "rule" or "rule/case" in any letter case. For a rule alone, the id is empty.
// The error names the nearest valid spelling.
func Lookup(text string) (Rule, ID, error) {
	name := strings.ToLower(strings.TrimSpace(text))
	if slices.Contains(Rules, Rule(name)) {
		return Rule(name), "", nil
	}
	if id := ID(name); id.Rank() >= 0 {
		return id.Rule(), id, nil
	}
	return "", "", fmt.Errorf("unknown rule or case %q; did you mean %q?", text, nearest(name))
}

func nearest(name string) string {
	head, tail, hasCase := strings.Cut(strings.NewReplacer(".", "/", ":", "/").Replace(name), "/")
	rule, ruleEdits := spelling.Nearest(head, Rules)
	if !hasCase {
		tail = head
	}

	// A case filed under the wrong rule, or under none, is told by its own name. Several rules
	// share some names, so the nearest rule's come first.
	ids := rule.Cases()
	for _, c := range Cases {
		if !hasCase || c.ID.Name() == tail {
			ids = append(ids, c.ID)
		}
	}
	names := make([]string, len(ids))
	for i, id := range ids {
		names[i] = id.Name()
	}
	caseName, caseEdits := spelling.Nearest(tail, names)
	switch {
	case hasCase && (tail == "" || tail == "*"):
		return string(rule)
	case !hasCase && ruleEdits <= caseEdits:
		return string(rule)
	}
	return string(ids[slices.Index(names, caseName)])
}

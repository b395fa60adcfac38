package catalog_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/reconcilelint/reconcilelint/internal/report/catalog"
)

func TestEveryCaseHasAManual(t *testing.T) {
	for _, c := range catalog.Cases {
		doc := c.ID.Doc()
		parts := map[string]string{
			"summary": doc.Summary, "Why": doc.Why, "Mend": doc.Mend, "Limits": doc.Limits, "Bad": doc.Bad, "Good": doc.Good,
		}
		for name, text := range parts {
			if text == "" || strings.Contains(text, "```") {
				t.Errorf("%s: the %s part is missing or malformed: %q", c.ID, name, text)
			}
		}
		if strings.Contains(doc.Summary, "\n") {
			t.Errorf("%s: the summary must fit a table cell", c.ID)
		}
		if !strings.Contains(doc.Bad, "// reported") || strings.Contains(doc.Good, "// reported") {
			t.Errorf("%s: the bad example, and only that, must mark its finding", c.ID)
		}
	}
}

func TestRulesCoverTheCases(t *testing.T) {
	var ids []catalog.ID
	for _, rule := range catalog.Rules {
		ids = append(ids, rule.Cases()...)
		if doc := rule.Doc(); !strings.HasPrefix(doc.Summary, "report ") || doc.About == "" {
			t.Errorf("%s: incomplete manual: %+v", rule, doc)
		}
		for _, id := range rule.Cases() {
			if !strings.Contains(rule.Help(), string(id)) {
				t.Errorf("the help of %s lacks %s", rule, id)
			}
		}
	}
	if !slices.EqualFunc(ids, catalog.Cases, func(id catalog.ID, c catalog.Case) bool { return id == c.ID }) {
		t.Errorf("the rules' cases are %v, want those of Cases in order", ids)
	}
}

func TestLookup(t *testing.T) {
	rule, id, err := catalog.Lookup(" EarlyExit/Failure")
	if rule != catalog.EarlyExit || id != catalog.EarlyExitFailure || err != nil {
		t.Errorf("a case: got %q, %q, %v", rule, id, err)
	}
	rule, id, err = catalog.Lookup("statuslost")
	if rule != catalog.StatusLost || id != "" || err != nil {
		t.Errorf("a rule: got %q, %q, %v", rule, id, err)
	}
}

func TestLookupNamesTheNearest(t *testing.T) {
	for text, want := range map[string]string{
		"observegen":             "observedgen",
		"early-exit":             "earlyexit",
		"earlyexit/":             "earlyexit",
		"earlyexit/*":            "earlyexit",
		"earlyexit/fail":         "earlyexit/failure",
		"erlyexit/unsaved":       "earlyexit/unsaved",
		"statuslost/unsafed":     "statuslost/unsaved",
		"observedgen/stalewrite": "observedgen/stale-write",
		"nil-deref":              "conditionset/nil-deref",
		"earlyexit/stale-write":  "observedgen/stale-write",
		"earlyexit.failure":      "earlyexit/failure",
		"stalechild:unchecked":   "stalechild/unchecked",
	} {
		_, _, err := catalog.Lookup(text)
		if err == nil || !strings.HasSuffix(err.Error(), `did you mean "`+want+`"?`) {
			t.Errorf("Lookup(%q): %v, want a pointer to %s", text, err, want)
		}
	}
}

package main

import (
	"strings"
	"testing"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/gopls/internal/settings"
)

func named(name string) *analysis.Analyzer {
	return &analysis.Analyzer{Name: name, Doc: name, Run: func(*analysis.Pass) (any, error) { return nil, nil }}
}

func wantError(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got error %v, want one with %q", err, want)
	}
}

func TestExtendKeepsTheStockAnalyzers(t *testing.T) {
	ours := named("ours")
	all, err := extend(settings.AllAnalyzers, ours)
	if err != nil {
		t.Fatal(err)
	}
	if stock := len(settings.AllAnalyzers); len(all) != stock+1 || all[stock].Analyzer() != ours {
		t.Errorf("got %v, want the stock analyzers and then ours", all)
	}
}

func TestExtendRefusesATakenName(t *testing.T) {
	_, err := extend(settings.AllAnalyzers, named("printf"))
	wantError(t, err, "already has an analyzer named printf")
}

func TestWrapNoticesChangedInternals(t *testing.T) {
	type renamed struct{ Inner *analysis.Analyzer }
	_, err := wrap[renamed](named("ours"))
	wantError(t, err, `has no field "analyzer"`)

	type retyped struct {
		analyzer analysis.Analyzer //nolint:unused // wrap looks for it by name
	}
	_, err = wrap[retyped](named("ours"))
	wantError(t, err, `has no field "analyzer" of type *analysis.Analyzer`)
}

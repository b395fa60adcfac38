package catalog_test

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/reconcilelint/reconcilelint/internal/report/catalog"
)

var update = flag.Bool("update", false, "rewrite the generated pages in docs/rules")

const (
	pagesDir = "../../../docs/rules"
	notice   = "<!-- Generated from internal/report/catalog/text by `go generate ./internal/report/catalog`. Edit it there. -->\n\n"
)

func TestPagesAreCurrent(t *testing.T) {
	pages := map[string]string{"README.md": indexPage(t)}
	for _, rule := range catalog.Rules {
		pages[string(rule)+".md"] = rulePage(rule)
	}
	for name, page := range pages {
		path := filepath.Join(pagesDir, name)
		if *update {
			if err := os.WriteFile(path, []byte(notice+page), 0o644); err != nil {
				t.Fatal(err)
			}
		}
		if readFile(t, path) != notice+page {
			t.Errorf("docs/rules/%s is stale; run go generate ./internal/report/catalog", name)
		}
	}
}

func indexPage(t *testing.T) string {
	var tables strings.Builder
	for _, rule := range catalog.Rules {
		page := string(rule) + ".md"
		fmt.Fprintf(&tables, "### [%s](%s)\n\n%s\n\n%s\n", rule, page, sentence(rule.Doc().Summary), caseTable(rule, page))
	}
	return strings.Replace(readFile(t, "text/index.md"), "{{cases}}\n\n", tables.String(), 1)
}

func caseTable(rule catalog.Rule, page string) string {
	var b strings.Builder
	b.WriteString("| Case | Level | Fix | Reported when |\n|---|---|---|---|\n")
	for _, id := range rule.Cases() {
		fix := ""
		if id.HasFix() {
			fix = "yes"
		}
		fmt.Fprintf(&b, "| [`%s`](%s#%s) | %s | %s | %s |\n", id.Name(), page, id.Name(), id.Level(), fix, id.Doc().Summary)
	}
	return b.String()
}

func rulePage(rule catalog.Rule) string {
	var b strings.Builder
	fmt.Fprintf(&b, "# %s\n\n%s\n\n%s\n", rule, rule.Doc().About, caseTable(rule, ""))
	b.WriteString("See also the [terms](terms.md), and [what the examples take for granted](README.md#the-examples).\n")
	for _, id := range rule.Cases() {
		doc := id.Doc()
		fmt.Fprintf(&b, "\n## %s\n\n`%s` (%s): %s\n\n%s\n\n```go\n%s```\n%s\n```go\n%s```\n",
			id.Name(), id, id.Level(), doc.Summary, doc.Why, doc.Bad, part("Mend", doc.Mend), doc.Good)
		if id.HasFix() {
			b.WriteString(part("Automatic fix", doc.Fix))
		}
		b.WriteString(part("Limits", doc.Limits))
	}
	return b.String()
}

// part runs a title into the first paragraph of some prose. A list or a table has to start a line.
func part(title, prose string) string {
	separator := " "
	if strings.HasPrefix(prose, "- ") || strings.HasPrefix(prose, "|") {
		separator = "\n\n"
	}
	return "\n**" + title + ".**" + separator + prose + "\n"
}

// sentence turns "report this" into "Reports this."
func sentence(summary string) string {
	return "Reports" + strings.TrimPrefix(summary, "report") + "."
}

func readFile(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return strings.ReplaceAll(string(data), "\r\n", "\n")
}

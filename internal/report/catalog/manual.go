package catalog

import (
	"embed"
	"fmt"
	"strings"
	"sync"
)

// A CaseDoc is the manual of one case. Its prose is Markdown with no markup but `code`, flat lists and
// tables, so that it reads as well on a terminal. Each paragraph, item of a list or row of a table is one
// line, and a blank line separates the paragraphs, lists and tables.
type CaseDoc struct {
	Summary string // one sentence: what is reported
	Why     string // what goes wrong in a cluster
	Mend    string // what to change
	Limits  string // what is not reported, and what may be reported wrongly
	Fix     string // what the automatic fix does; empty if there is none
	Bad     string // Go declarations with the mistake, marked "// reported"
	Good    string // the same, mended
}

// A RuleDoc is the manual of one rule, in the same form as a [CaseDoc].
type RuleDoc struct {
	Summary string // a lowercase phrase, the first line of the analyzer's Doc
	About   string
}

// Doc returns the manual of the case. It is empty for an id that is not one.
func (id ID) Doc() CaseDoc { return manuals()[id.Rule()].cases[id] }

// Doc returns the manual of the rule. It is empty for a name that is not one.
func (r Rule) Doc() RuleDoc { return manuals()[r].RuleDoc }

// HasFix reports whether findings of the case carry a fix where one is safe.
func (id ID) HasFix() bool { return id.Doc().Fix != "" }

// DocsURL is where the docs directory is published.
const DocsURL = "https://github.com/reconcilelint/reconcilelint/blob/main/docs/"

// URL returns the address of the rule's page.
func (r Rule) URL() string { return DocsURL + "rules/" + string(r) + ".md" }

// URL returns the address of the case on its rule's page.
func (id ID) URL() string { return id.Rule().URL() + "#" + id.Name() }

// Help returns the text for the Doc of the rule's analyzer.
func (r Rule) Help() string {
	var b strings.Builder
	fmt.Fprintf(&b, "%s\n\n%s\n\nCases:\n", r.Doc().Summary, r.Doc().About)
	for _, id := range r.Cases() {
		fmt.Fprintf(&b, "\n  - %s (%s): %s", id, id.Level(), id.Doc().Summary)
	}
	return b.String()
}

// These files are the one source of explain, the analyzers' Doc and the rules' pages in docs/rules.
//
//go:generate go test -run=TestPagesAreCurrent -update .
//go:embed text/*.md
var text embed.FS

type manual struct {
	RuleDoc
	cases map[ID]CaseDoc
}

var manuals = sync.OnceValue(func() map[Rule]manual {
	all := make(map[Rule]manual)
	for _, rule := range Rules {
		source, err := text.ReadFile("text/" + string(rule) + ".md")
		if err != nil {
			panic(err) // the files are compiled in
		}
		all[rule] = parseManual(rule, string(source))
	}
	return all
})

// parseManual reads "# summary" and the rule's paragraphs, then for each case "## name", its
// summary, and a "### part" for each other field of [CaseDoc]. Tests catch a part that is missing.
func parseManual(rule Rule, source string) manual {
	source = strings.ReplaceAll(source, "\r\n", "\n") // git may check the files out that way
	intro, cases := sections(source, "## ")
	title, about, _ := strings.Cut(intro, "\n")
	m := manual{RuleDoc{strings.TrimPrefix(title, "# "), unwrap(about)}, make(map[ID]CaseDoc)}
	for name, body := range cases {
		summary, parts := sections(body, "### ")
		m.cases[ID(string(rule)+"/"+name)] = CaseDoc{
			Summary: unwrap(summary),
			Why:     unwrap(parts["Why"]),
			Mend:    unwrap(parts["Mend"]),
			Limits:  unwrap(parts["Limits"]),
			Fix:     unwrap(parts["Fix"]),
			Bad:     unfence(parts["Bad"]),
			Good:    unfence(parts["Good"]),
		}
	}
	return m
}

// sections splits Markdown at the headings of one level.
func sections(source, marker string) (intro string, byHeading map[string]string) {
	chunks := strings.Split(source, "\n"+marker)
	byHeading = make(map[string]string)
	for _, chunk := range chunks[1:] {
		heading, body, _ := strings.Cut(chunk, "\n")
		byHeading[heading] = body
	}
	return chunks[0], byHeading
}

// unwrap joins the lines of each paragraph and of each item of a list.
func unwrap(prose string) string {
	var b strings.Builder
	separator := ""
	for line := range strings.Lines(strings.TrimSpace(prose)) {
		words := strings.Fields(line)
		if len(words) == 0 {
			separator = "\n\n"
			continue
		}
		if separator == " " && (strings.HasPrefix(line, "- ") || strings.HasPrefix(line, "|")) {
			separator = "\n"
		}
		b.WriteString(separator + strings.Join(words, " "))
		separator = " "
	}
	return b.String()
}

func unfence(block string) string {
	return strings.TrimSuffix(strings.TrimPrefix(strings.TrimSpace(block), "```go\n"), "```")
}

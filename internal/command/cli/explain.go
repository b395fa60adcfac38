package cli

import (
	"fmt"
	"strings"

	"github.com/reconcilelint/reconcilelint/internal/command/display"
	"github.com/reconcilelint/reconcilelint/internal/report"
	"github.com/reconcilelint/reconcilelint/internal/report/catalog"
)

func (c *command) explain() error {
	m := manual{screen: c.stdout.Screen}
	if len(c.args) == 0 {
		m.index()
	}
	for i, arg := range c.args {
		name := strings.Trim(arg, "[]") // as copied from a finding
		if kind := report.FailureKind(name); kind == report.Crashed || kind == report.BadSettings {
			return usagef("%s is no rule or case: it says that a package was not fully checked, and its message gives the cause", name)
		}
		rule, id, err := catalog.Lookup(name)
		if err != nil {
			return usageError{err}
		}
		if i > 0 {
			m.WriteString("\n")
		}
		if id == "" {
			m.rule(rule)
		} else {
			m.oneCase(id)
		}
	}
	return c.print(m.String())
}

// A manual lays out the catalog's text for a terminal.
type manual struct {
	strings.Builder
	screen display.Screen
}

func (m *manual) index() {
	for _, rule := range catalog.Rules {
		m.heading(string(rule), rule.Doc().Summary)
		var rows [][]display.Cell
		for _, id := range rule.Cases() {
			rows = append(rows, []display.Cell{{Text: string(id)}, {Ink: display.Dim, Text: traits(id)}})
		}
		m.screen.Table(&m.Builder, "  ", rows)
		m.WriteString("\n")
	}
	m.WriteString("For more, run: reconcilelint explain RULE[/CASE]\n")
}

func (m *manual) rule(rule catalog.Rule) {
	m.heading(string(rule), rule.Doc().Summary)
	m.WriteString("\n")
	m.prose("", rule.Doc().About)
	for _, id := range rule.Cases() {
		m.WriteString("\n")
		m.heading(string(id), traits(id))
		m.prose("  ", id.Doc().Summary)
	}
	fmt.Fprintf(&m.Builder, "\nFor examples, run: reconcilelint explain %s/CASE\n", rule)
}

func (m *manual) oneCase(id catalog.ID) {
	doc := id.Doc()
	m.heading(string(id), traits(id))
	m.WriteString("\n")
	m.prose("", doc.Summary)
	for _, section := range []struct {
		title, text string
		write       func(indent, text string)
	}{
		{"Why it matters", doc.Why, m.prose},
		{"Reported", doc.Bad, m.code},
		{"Mend", doc.Mend, m.prose},
		{"Mended", doc.Good, m.code},
		{"What -fix does", doc.Fix, m.prose},
		{"Limits", doc.Limits, m.prose},
	} {
		if section.text != "" {
			fmt.Fprintf(&m.Builder, "\n%s\n", m.screen.Paint(display.Bold, section.title))
			section.write("  ", section.text)
		}
	}
}

func traits(id catalog.ID) string {
	if id.HasFix() {
		return string(id.Level()) + ", has a fix"
	}
	return string(id.Level())
}

func (m *manual) heading(name, text string) {
	fmt.Fprintf(&m.Builder, "%s: %s\n", m.screen.Paint(display.Bold, name), text)
}

func (m *manual) prose(indent, text string) {
	for i, block := range strings.Split(text, "\n\n") {
		if i > 0 {
			m.WriteString("\n")
		}
		if strings.HasPrefix(block, "|") {
			m.table(indent, block)
			continue
		}
		for line := range strings.Lines(block) {
			if item, ok := strings.CutPrefix(line, "- "); ok {
				m.wrap(indent+"- ", item)
			} else {
				m.wrap(indent, line)
			}
		}
	}
}

// table writes each row as an item of a list, with its cells under their headings. Cells hold
// sentences, which would not fit a terminal side by side.
func (m *manual) table(indent, text string) {
	var headings []string
	for i, row := range strings.Split(text, "\n") {
		cells := strings.Split(strings.Trim(row, "| "), " | ")
		switch i {
		case 0:
			headings = cells
		case 1: // the rule under the headings
		default:
			lead := indent + "- "
			for j := range min(len(cells), len(headings)) {
				m.wrap(lead, headings[j]+": "+cells[j])
				lead = indent + "  "
			}
		}
	}
}

// wrap writes a paragraph after a lead, and indents its other lines as far.
func (m *manual) wrap(lead, paragraph string) {
	for _, line := range display.Wrap(paragraph, m.screen.Width()-len(lead)) {
		fmt.Fprintln(&m.Builder, strings.TrimRight(lead+line, " "))
		lead = strings.Repeat(" ", len(lead))
	}
}

func (m *manual) code(indent, text string) {
	for line := range strings.Lines(strings.TrimSpace(text)) {
		fmt.Fprintln(&m.Builder, strings.TrimRight(indent+strings.ReplaceAll(line, "\t", "    "), " \n"))
	}
}

// Verdicts compares the command's findings on one repository with the recorded verdicts, and shows
// what a change gained and lost. It fetches and builds nothing.
//
// Usage:
//
//	reconcilelint -format=json PACKAGES | go run ./internal/evaluation/verdicts docs/verdicts.tsv OWNER/NAME
//
// It exits with 3 if anything was gained or lost.
package main

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
)

// A verdict is what reading the source made of a finding.
type verdict string

const (
	wouldAct verdict = "act"
	isTrue   verdict = "true"
	isFalse  verdict = "false"
)

var verdicts = []verdict{wouldAct, isTrue, isFalse}

// A key identifies a finding within one commit.
type key struct{ place, id string }

type row struct {
	key
	verdict verdict
	reason  string
}

func main() {
	if len(os.Args) != 3 {
		fmt.Fprintln(os.Stderr, "usage: reconcilelint -format=json PACKAGES | verdicts TABLE OWNER/NAME")
		os.Exit(2)
	}
	text, changed, err := run(os.Args[1], os.Args[2], os.Stdin)
	if err != nil {
		fmt.Fprintln(os.Stderr, "verdicts:", err)
		os.Exit(1)
	}
	fmt.Print(text)
	if changed {
		os.Exit(3)
	}
}

func run(table, repository string, report io.Reader) (text string, changed bool, err error) {
	rows, err := readTable(table, repository)
	if err != nil {
		return "", false, err
	}
	found, err := readFindings(report)
	if err != nil {
		return "", false, err
	}
	counts := map[verdict]int{}
	for _, r := range rows {
		if slices.Contains(found, r.key) {
			counts[r.verdict]++
		} else {
			text += fmt.Sprintf("lost    %s %s (%s: %s)\n", r.place, r.id, r.verdict, r.reason)
		}
	}
	for _, k := range found {
		if !slices.ContainsFunc(rows, func(r row) bool { return r.key == k }) {
			text += fmt.Sprintf("gained  %s %s\n", k.place, k.id)
		}
	}
	return text + fmt.Sprintf("kept    %d act, %d true, %d false\n", counts[wouldAct], counts[isTrue], counts[isFalse]), text != "", nil
}

func readTable(name, repository string) ([]row, error) {
	data, err := os.ReadFile(name)
	if err != nil {
		return nil, err
	}
	var rows []row
	for i, line := range strings.Split(strings.TrimSpace(string(data)), "\n")[1:] {
		cells := strings.Split(strings.TrimSuffix(line, "\r"), "\t")
		if len(cells) != 6 || !slices.Contains(verdicts, verdict(cells[4])) {
			return nil, fmt.Errorf("%s:%d: want repository, commit, place, id, verdict (act, true or false) and reason, between tabs", name, i+2)
		}
		if cells[0] == repository {
			rows = append(rows, row{key{cells[2], cells[3]}, verdict(cells[4]), cells[5]})
		}
	}
	return rows, nil
}

func readFindings(r io.Reader) ([]key, error) {
	var report struct {
		Version  int
		Errors   []json.RawMessage
		Findings []struct {
			ID       string
			Location struct {
				File string
				Line int
			}
		}
	}
	if err := json.NewDecoder(r).Decode(&report); err != nil || report.Version == 0 {
		return nil, fmt.Errorf("standard input is not the output of reconcilelint -format=json")
	}
	if len(report.Errors) > 0 {
		return nil, fmt.Errorf("the run had %d errors, so findings may be missing: mend those first", len(report.Errors))
	}
	var found []key
	for _, f := range report.Findings {
		found = append(found, key{fmt.Sprintf("%s:%d", f.Location.File, f.Location.Line), f.ID})
	}
	return found, nil
}

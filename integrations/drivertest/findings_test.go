package drivertest

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	gocmp "github.com/google/go-cmp/cmp"
)

// A finding is what every driver can tell of one.
type finding struct {
	File         string
	Line, Column int
	ID           string
	Message      string // without the id and related locations
}

func (f finding) place() string { return fmt.Sprintf("%s:%d %s", f.File, f.Line, f.ID) }

func sorted(findings []finding) []finding {
	return slices.SortedFunc(slices.Values(findings), func(a, b finding) int { return cmp.Compare(a.place(), b.place()) })
}

var (
	findingLine = regexp.MustCompile(`(?m)^(\S+\.go):(\d+):(\d+): (.*) \[([a-z]+/[a-z-]+)\]`)
	// What golangci-lint and the plugin put around a message.
	rulePrefix    = regexp.MustCompile(`^[a-z]+: `)
	foldedRelated = regexp.MustCompile(` \(\w+\.go:\d+: .*\)$`)
)

func (op operator) parse(t *testing.T, output string) []finding {
	t.Helper()
	var findings []finding
	for _, m := range findingLine.FindAllStringSubmatch(output, -1) {
		line, err := strconv.Atoi(m[2])
		must(t, err)
		column, err := strconv.Atoi(m[3])
		must(t, err)
		findings = append(findings, finding{op.relative(m[1]), line, column, m[5], m[4]})
	}
	return sorted(findings)
}

func viaCommand(t *testing.T, op operator) []finding {
	t.Helper()
	return op.parse(t, op.run(t, 3, reconcilelint, "./..."))
}

func viaVet(t *testing.T, op operator) []finding {
	t.Helper()
	return op.parse(t, op.run(t, 1, "go", "vet", "-vettool="+reconcilelint, "./..."))
}

func viaGolangci(t *testing.T, op operator) []finding {
	t.Helper()
	return op.parseGolangci(t, op.run(t, 1, golangciLint, "run", "./..."))
}

func (op operator) parseGolangci(t *testing.T, output string) []finding {
	t.Helper()
	findings := op.parse(t, output)
	if !strings.Contains(output, fmt.Sprintf("\n%d issues:\n", len(findings))) {
		t.Errorf("want one issue for each of the %d findings, got:\n%s", len(findings), output)
	}
	for i, f := range findings {
		findings[i].Message = foldedRelated.ReplaceAllString(rulePrefix.ReplaceAllString(f.Message, ""), "")
	}
	return findings
}

// viaGopls starts a new gopls at each call.
func viaGopls(t *testing.T, op operator) []finding {
	t.Helper()
	e := startEditor(t, op, nil)
	defer e.quit()
	return e.findings()
}

// A profile is a choice of settings, named as in the operator's comments.
type profile string

const (
	defaultProfile profile = "default"
	customProfile  profile = "custom"
)

// customSettings adds two findings and removes two, one of them through a key and a value that
// golangci-lint's reader could mangle.
const customSettings = `enable: [earlyexit/skip, finalizer/blocked]
disable: [createdupdated]
eachExit: true
types:
  - type: api/v1.Widget
    policy: on-write
    readyConditions: [Ready]
`

var expectation = regexp.MustCompile(`(want|default|custom): ([a-z]+/[a-z-]+)`)

// marked returns the places of the findings that the operator's comments ask for.
func (op operator) marked(t *testing.T, p profile) []string {
	t.Helper()
	var places []string
	for _, name := range op.goFiles(t) {
		for i, line := range strings.Split(op.read(t, name), "\n") {
			for _, m := range expectation.FindAllStringSubmatch(line, -1) {
				if m[1] == "want" || profile(m[1]) == p {
					places = append(places, finding{File: name, Line: i + 1, ID: m[2]}.place())
				}
			}
		}
	}
	slices.Sort(places)
	return places
}

func checkPlaces(t *testing.T, driver string, want []string, findings []finding) {
	t.Helper()
	var got []string
	for _, f := range findings {
		got = append(got, f.place())
	}
	checkEqual(t, driver, want, got)
}

func checkEqual[T any](t *testing.T, what string, want, got T) {
	t.Helper()
	if diff := gocmp.Diff(want, got); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

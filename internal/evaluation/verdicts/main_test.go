package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

const header = "repository\tcommit\tplace\tid\tverdict\treason\n"

func table(t *testing.T, rows string) string {
	name := filepath.Join(t.TempDir(), "verdicts.tsv")
	if err := os.WriteFile(name, []byte(header+rows), 0o666); err != nil {
		t.Fatal(err)
	}
	return name
}

func TestGainedAndLost(t *testing.T) {
	name := table(t, "a/b\tc\tx.go:1\tr/kept\tact\twhy\na/b\tc\tx.go:2\tr/gone\tfalse\tinfeasible\nother/repo\tc\tx.go:3\tr/new\ttrue\twhy\n")
	const report = `{"version":1,"findings":[{"id":"r/kept","location":{"file":"x.go","line":1}},{"id":"r/new","location":{"file":"x.go","line":3}}]}`
	got, changed, err := run(name, "a/b", strings.NewReader(report))
	want := "lost    x.go:2 r/gone (false: infeasible)\ngained  x.go:3 r/new\nkept    1 act, 0 true, 0 false\n"
	if got != want || !changed || err != nil {
		t.Errorf("got %q, %t, %v; want %q", got, changed, err, want)
	}
}

func TestBadInput(t *testing.T) {
	for _, c := range []struct{ rows, report, want string }{
		{"a/b\tc\tx.go:1\tr/c\tmaybe\twhy\n", `{"version":1}`, "verdicts.tsv:2: want"},
		{"", "x.go:1:1: a finding", "-format=json"},
		{"", `{"version":1,"errors":[{}]}`, "findings may be missing"},
	} {
		if _, _, err := run(table(t, c.rows), "a/b", strings.NewReader(c.report)); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v, want %q", err, c.want)
		}
	}
}

func TestRecordedTableReads(t *testing.T) {
	if rows, err := readTable("../../../docs/verdicts.tsv", "kubernetes-sigs/lws"); err != nil || len(rows) == 0 {
		t.Errorf("got %d rows, %v", len(rows), err)
	}
}

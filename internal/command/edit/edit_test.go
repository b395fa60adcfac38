package edit

import (
	"crypto/sha256"
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/reconcilelint/reconcilelint/internal/command/outcome"
)

type source struct {
	outcome.File
	text string
}

func write(t *testing.T, text string) source {
	t.Helper()
	name := filepath.Join(t.TempDir(), "p.go")
	if err := os.WriteFile(name, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return source{outcome.File{Name: name, Digest: sha256.Sum256([]byte(text))}, text}
}

func (s source) replace(old, with string) outcome.Edit {
	start := strings.Index(s.text, old)
	return outcome.Edit{File: s.File, Start: start, End: start + len(old), NewText: with}
}

func finding(edits ...outcome.Edit) outcome.Finding {
	return outcome.Finding{Fix: &outcome.Fix{Edits: edits}}
}

func TestTidying(t *testing.T) {
	for _, test := range []struct{ name, before, old, with, want string }{
		{"byte order mark and CRLF", "\ufeffpackage p\r\n\r\nvar a = 1\r\n", "1", "1\nvar b=2", "\ufeffpackage p\r\n\r\nvar a = 1\r\nvar b = 2\r\n"},
		{
			"only an orphaned import goes",
			"package p\n\nimport (\n\t_ \"embed\"\n\t\"example.com/go-name\"\n\t\"os\"\n)\n\nvar a, b = os.Args, name.X\n", "os.Args", "1",
			"package p\n\nimport (\n\t_ \"embed\"\n\t\"example.com/go-name\"\n)\n\nvar a, b = 1, name.X\n",
		},
		{"mixed endings", "package p\r\n\nvar a = 1\r\nvar b = 2\n", "1", "3", "package p\r\n\nvar a = 3\nvar b = 2\n"},
		{
			"a formatted file stays so",
			"package p\n\nvar a = T{\n\tA: 1,\n}\n", "1,", "1,\n\tLong: 2,", "package p\n\nvar a = T{\n\tA:    1,\n\tLong: 2,\n}\n",
		},
		{
			"what was not formatted stays as it is",
			"package p\nimport (\n\t\"os\"\n\t\"io\"\n)\n\n\n//text \nvar b=0X1F\n\nvar a = T{\n\tA: 1,\n}\n\nvar c  = io.EOF", "1,", "1,\n\tLong: 2,",
			"package p\nimport (\n\t\"os\"\n\t\"io\"\n)\n\n\n//text \nvar b=0X1F\n\nvar a = T{\n\tA:    1,\n\tLong: 2,\n}\n\nvar c  = io.EOF",
		},
		{
			"indented with spaces",
			"package p\n\nfunc f() {\n  a()\n  b()\n}\n", "b()", "c()", "package p\n\nfunc f() {\n  a()\n  c()\n}\n",
		},
		{"the only import", "package p\n\nimport \"os\" // Args\n\nvar a=0\nvar b = os.Args\n", "os.Args", "1", "package p\n\nvar a=0\nvar b = 1\n"},
		{
			"imports on one line",
			"package p\n\nimport (\"os\"; \"io\")\n\nvar a, b = os.Args, io.EOF\n", "os.Args", "1", "package p\n\nimport (\n\t\"io\"\n)\n\nvar a, b = 1, io.EOF\n",
		},
	} {
		s := write(t, test.before)
		plan := NewPlan([]outcome.Finding{finding(s.replace(test.old, test.with))})
		if len(plan.Changes) != 1 || string(plan.Changes[0].After) != test.want {
			t.Errorf("%s: got %q, want %q", test.name, plan.Changes, test.want)
		}
	}
}

func TestAFixIsMadeWholeOrNotAtAll(t *testing.T) {
	one, two := write(t, "package p\n\nvar a = 1 + 2\n"), write(t, "package p\n\nvar b = 3\n")
	plan := NewPlan([]outcome.Finding{
		finding(one.replace("1 + 2", "4")),
		finding(two.replace("3", "5"), one.replace("2", "6")),
		finding(one.replace("1 + 2", "4")),
	})
	if plan.Fixed != 2 || len(plan.Skipped) != 1 || !errors.Is(plan.Skipped[0].Reason, ErrOverlap) {
		t.Errorf("fixed %d and skipped %v, want 2 and one overlap", plan.Fixed, plan.Skipped)
	}
	if len(plan.Changes) != 1 || string(plan.Changes[0].After) != "package p\n\nvar a = 4\n" {
		t.Errorf("got %q", plan.Changes)
	}
}

func TestAFileSavedDuringTheRunIsLeftAlone(t *testing.T) {
	s := write(t, "package p\n\nvar a = 1\n")
	if err := os.WriteFile(s.Name, []byte("package p\n\nvar b = 2\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	if plan := NewPlan([]outcome.Finding{finding(s.replace("1", "3"))}); len(plan.Changes) != 0 || len(plan.Skipped) != 1 {
		t.Errorf("got %+v, want one skipped fix", plan)
	}
}

func TestWriteKeepsModeAndLink(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("needs Unix modes and links")
	}
	s := write(t, "old")
	link := filepath.Join(t.TempDir(), "link.go")
	if err := errors.Join(os.Chmod(s.Name, 0o750), os.Symlink(s.Name, link), Change{File: link, After: []byte("new")}.Write()); err != nil {
		t.Fatal(err)
	}
	text, _ := os.ReadFile(s.Name)
	info, _ := os.Stat(s.Name)
	entries, _ := os.ReadDir(filepath.Dir(s.Name))
	if string(text) != "new" || info.Mode().Perm() != 0o750 || len(entries) != 1 {
		t.Errorf("the target holds %q with mode %v, among %v", text, info.Mode(), entries)
	}
}

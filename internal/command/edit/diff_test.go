package edit

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/reconcilelint/reconcilelint/internal/command/outcome"
	"github.com/reconcilelint/reconcilelint/internal/report/printable"
)

func TestDiffApplies(t *testing.T) {
	const text = "package p\n\nconst s = `\n::error::\x1b\n`\nconst a = 1\nconst b = 0\n"
	for _, tool := range [][]string{{"git", "apply"}, {"patch", "-p1"}} {
		if _, err := exec.LookPath(tool[0]); err != nil {
			t.Skip(err)
		}
		for _, name := range []string{"p.go", "my op.go", "contrôleur.go", "é è.go", "a\"b\\c.go", "a\n::error::\x1b\t##[x].go"} {
			for _, saved := range []string{text, bom + strings.ReplaceAll(text, "\n", "\r\n"), strings.TrimSuffix(text, "\n")} {
				s := write(t, saved)
				_, diff := NewDiff([]outcome.Finding{finding(s.replace("1", "2"))}, func(string) string { return name })
				cmd := exec.CommandContext(t.Context(), tool[0], tool[1:]...)
				cmd.Dir, cmd.Stdin = filepath.Dir(s.Name), strings.NewReader(diff)
				file := filepath.Join(cmd.Dir, name)
				if err := os.Rename(s.Name, file); err != nil {
					t.Skip("the file system refuses the name: ", err)
				}
				out, err := cmd.CombinedOutput()
				if got, _ := os.ReadFile(file); err != nil || string(got) != strings.Replace(saved, "1", "2", 1) || !printable.Is(diff) {
					t.Errorf("%s made %q of the diff %q: %v\n%s", tool, got, diff, err, out)
				}
			}
		}
	}
}

func TestDiffLeavesOutWhatCannotBePrinted(t *testing.T) {
	bad, good := write(t, "package p\n\nvar a = 1 // \x1b[2J\n"), write(t, "package p\n\nvar b = 3\n")
	plan, diff := NewDiff([]outcome.Finding{finding(bad.replace("1", "2")), finding(good.replace("3", "4"))}, filepath.Base)
	if plan.Fixed != 1 || len(plan.Skipped) != 1 || !errors.Is(plan.Skipped[0].Reason, errUnprintable) || !strings.Contains(diff, "+var b = 4") || !printable.Is(diff) {
		t.Errorf("got %+v and %q", plan, diff)
	}
}

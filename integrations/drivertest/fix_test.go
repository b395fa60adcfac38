package drivertest

import (
	"os"
	"strings"
	"testing"
)

// quickfixFiles gives, for each file of testdata/quickfix, the findings whose fix is the whole of its golden file.
var quickfixFiles = map[string][]string{
	"quickfix/widget.go":  {"earlyexit/failure", "observedgen/unrecorded"},
	"quickfix/stocked.go": {"conditionset/never-set"},
}

func newQuickfix(t *testing.T) operator {
	t.Helper()
	op := newOperator(t)
	must(t, os.CopyFS(op.path("quickfix"), os.DirFS("testdata/quickfix")))
	return op
}

// Two rules offer the same edits for a group of exits, and a driver must make them once.
func TestCommandsFixInOneRun(t *testing.T) {
	t.Parallel()
	for driver, command := range map[string][]string{
		"reconcilelint":                      {reconcilelint, "-fix"},
		"go vet":                             {"go", "vet", "-vettool=" + reconcilelint, "-fix"},
		"go vet, each exit":                  {"go", "vet", "-vettool=" + reconcilelint, "-each-exit", "-fix"},
		"golangci-lint":                      {golangciLint, "run", "--fix"},
		"golangci-lint, one issue on a line": {golangciLint, "run", "--fix", "--uniq-by-line"},
	} {
		t.Run(driver, func(t *testing.T) {
			op := newQuickfix(t)
			for range 2 {
				op.run(t, 0, command[0], append(command[1:], "./quickfix")...)
				for file := range quickfixFiles {
					checkEqual(t, file, op.read(t, file+".golden"), op.read(t, file))
				}
			}
			op.run(t, 0, reconcilelint, "./quickfix")
		})
	}
}

// An editor applies a quick fix as it is, so it must have the file's indentation and line endings.
func TestQuickFixesNeedNoFormatting(t *testing.T) {
	t.Parallel()
	for name, eol := range map[string]string{"LF": "\n", "CRLF": "\r\n"} {
		t.Run(name, func(t *testing.T) {
			op := newQuickfix(t)
			for file := range quickfixFiles {
				op.write(t, file, strings.ReplaceAll(op.read(t, file), "\n", eol))
			}
			e := startEditor(t, op, nil)
			defer e.quit()
			for file, ids := range quickfixFiles {
				want := strings.ReplaceAll(op.read(t, file+".golden"), "\n", eol)
				for _, id := range ids {
					// gopls has fixes only for what it has published, and an edit makes it publish again.
					e.edit(file, op.read(t, file))
					checkEqual(t, file+" after the fix for "+id, want, e.quickFix(file, e.await(file, id)))
				}
			}
		})
	}
}

package drivertest

import (
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

var (
	moduleDir = flag.String("module", "", "absolute `directory` of the module to measure; it is not changed")
	patterns  = flag.String("packages", "./...", "space-separated `patterns` for golangci-lint")
	editFile  = flag.String("edit", "", "`file` to edit in gopls, relative to -module")
)

// BenchmarkGopls times an unsaved edit until its diagnostics, in our gopls and in the stock one, by turns.
func BenchmarkGopls(b *testing.B) {
	if *moduleDir == "" || *editFile == "" {
		b.Skip("name a module with -module, and a file with -edit")
	}
	stock := filepath.Join(b.TempDir(), "gopls")
	if out, err := exec.Command("go", "build", "-C", filepath.Join(repo, "integrations/gopls"), "-o", stock, "golang.org/x/tools/gopls").CombinedOutput(); err != nil {
		b.Fatalf("building stock gopls: %v\n%s", err, out)
	}
	op := operator(*moduleDir)
	var editors [2]*editor
	for i, server := range []string{stock, gopls} {
		editors[i] = openIn(b.Context(), b, server, op, nil, []string{*editFile})
		defer editors[i].quit()
		editors[i].diagnostics(*editFile) // which analyzes the dependencies
	}
	text := op.read(b, *editFile)
	var waited [2]time.Duration
	for b.Loop() {
		for i, e := range editors {
			time.Sleep(3 * time.Second) // gopls diagnoses the rest of the workspace a second after an edit
			start := time.Now()
			e.edit(*editFile, fmt.Sprintf("%s\nfunc _() int { return %d }\n", text, e.version))
			e.diagnostics(*editFile)
			waited[i] += time.Since(start)
		}
	}
	compare(b, "wall-s", waited)
}

// BenchmarkGolangci runs golangci-lint's standard set without the plugin and with it. Its own cache is empty each
// time, and the dependencies are compiled.
func BenchmarkGolangci(b *testing.B) {
	if *moduleDir == "" {
		b.Skip("name a module with -module")
	}
	const standard = "version: \"2\"\nlinters:\n  default: standard\n"
	configs := [2]string{standard, standard + "  enable: [reconcilelint]\n  settings: {custom: {reconcilelint: {type: module}}}\n"}
	// golangci-lint compiles the export data of what it has no results for.
	compile := exec.CommandContext(b.Context(), "go", append([]string{"list", "-export", "-deps", "-test"}, strings.Fields(*patterns)...)...)
	compile.Dir = *moduleDir
	must(b, compile.Run())

	var cpu [2]time.Duration
	for b.Loop() {
		for i, config := range configs {
			file := filepath.Join(b.TempDir(), "golangci.yml")
			must(b, os.WriteFile(file, []byte(config), 0o644))
			cmd := exec.CommandContext(b.Context(), golangciLint, append([]string{"run", "--issues-exit-code=0", "-c", file}, strings.Fields(*patterns)...)...)
			cmd.Dir, cmd.Env = *moduleDir, append(os.Environ(), "GOLANGCI_LINT_CACHE="+b.TempDir())
			if out, err := cmd.CombinedOutput(); err != nil {
				b.Fatalf("%v: %v\n%s", cmd, err, out)
			}
			cpu[i] += cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()
		}
	}
	compare(b, "cpu-s", cpu)
}

// compare reports the totals of the stock program and of ours.
func compare(b *testing.B, unit string, totals [2]time.Duration) {
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(totals[0].Seconds()/float64(b.N), "stock-"+unit)
	b.ReportMetric(totals[1].Seconds()/float64(b.N), unit)
	b.ReportMetric(float64(totals[1])/float64(totals[0]), "x-stock")
}

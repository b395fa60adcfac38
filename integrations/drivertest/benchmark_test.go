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
// Diagnostics are published unasked by default, and pulled by an editor that is set up for it.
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
	time.Sleep(35 * time.Second) // by then each has begun to scan the module cache

	text := op.read(b, *editFile)
	measure := func(wait func(*editor)) func(*testing.B) {
		return func(b *testing.B) {
			var waited [2]time.Duration
			for b.Loop() {
				for i, e := range editors {
					awaitIdle(b, editors)
					start := time.Now()
					// All analyzers' diagnostics come together, and this draws one from a stock analyzer.
					e.edit(*editFile, fmt.Sprintf("%s\nfunc _(x int) int { x = x; return x + %d }\n", text, start.UnixNano()))
					wait(e)
					waited[i] += time.Since(start)
				}
			}
			compare(b, "wall-s", waited)
		}
	}
	b.Run("published", measure(func(e *editor) {
		e.awaitMatch(*editFile, "self-assignment", func(d diagnostic) bool { return d.Source == "assign" })
	}))
	b.Run("pulled", measure(func(e *editor) { e.diagnostics(*editFile) }))
}

// awaitIdle waits until the servers have used next to no CPU for longer than gopls puts off its diagnostics.
func awaitIdle(b *testing.B, editors [2]*editor) {
	used := func() (ticks int) {
		for _, e := range editors {
			stat, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", e.server.Process.Pid))
			if err != nil {
				b.Skipf("needs Linux, to tell when gopls is idle: %v", err)
			}
			var user, system int
			_, err = fmt.Sscan(strings.Join(strings.Fields(string(stat))[13:], " "), &user, &system)
			must(b, err)
			ticks += user + system
		}
		return ticks
	}
	const fewTicks = 15 // of 100 in a second
	for {
		before := used()
		if time.Sleep(1500 * time.Millisecond); used()-before < fewTicks {
			return
		}
	}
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

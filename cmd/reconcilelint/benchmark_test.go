//go:build unix

package main

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"
)

var (
	moduleDir = flag.String("module", "", "`directory` of the module to measure; it is not changed")
	patterns  = flag.String("packages", "./...", "space-separated `patterns` to measure")
	editFile  = flag.String("edit", "", "`file` to edit, relative to -module; by default the largest that has a Reconcile method")
)

// BenchmarkModule measures the command on a module, each run beside one of "go list -deps -json",
// which is the least that any Go analyzer does:
//
//	go test ./cmd/reconcilelint -run=NONE -bench=Module -benchtime=5x -module=DIR [-packages=PATTERNS]
func BenchmarkModule(b *testing.B) {
	m := newModule(b)
	list := append([]string{"list", "-deps", "-json"}, m.patterns...)
	measure := func(name string, before func(*testing.B) (buildCache, ourCache string)) {
		b.Run(name, func(b *testing.B) {
			var ours, goList cost
			for b.Loop() {
				buildCache, ourCache := before(b)
				ours.add(m.run(b, buildCache, ourCache, m.tool, m.patterns...))
				buildCache, _ = before(b)
				goList.add(m.run(b, buildCache, "", "go", list...))
			}
			ours.report(b)
			b.ReportMetric(goList.cpu.Seconds()/float64(b.N), "golist-cpu-s")
			b.ReportMetric(float64(ours.cpu)/float64(goList.cpu), "x-golist")
		})
	}

	measure("cold", func(b *testing.B) (string, string) { return b.TempDir(), b.TempDir() })

	buildCache, ourCache := b.TempDir(), b.TempDir()
	m.run(b, buildCache, ourCache, m.tool, m.patterns...)
	m.run(b, buildCache, "", "go", list...)
	measure("second", func(*testing.B) (string, string) { return buildCache, ourCache })
	measure("edit", func(b *testing.B) (string, string) {
		m.edit(b)
		return buildCache, ourCache
	})
}

// BenchmarkVet measures a first run of go vet, with its own analyzers and with ours. Most of that is
// compiling, which takes minutes and is the same for both, so it is done once. Use -benchtime=1x.
// Staticcheck, if it is on the PATH, is measured on what has then been compiled.
func BenchmarkVet(b *testing.B) {
	m := newModule(b)
	var cold, stock, ours, staticcheck cost
	_, missing := exec.LookPath("staticcheck")
	for b.Loop() {
		buildCache := b.TempDir()
		vet := func(flags ...string) cost {
			return m.run(b, buildCache, "", "go", slices.Concat([]string{"vet"}, flags, m.patterns)...)
		}
		cold.add(vet())
		stock.add(vet("-printf.funcs=Unused")) // a flag is part of the cache key
		ours.add(vet("-vettool=" + m.tool))
		if missing == nil {
			b.Setenv("STATICCHECK_CACHE", b.TempDir())
			staticcheck.add(m.run(b, buildCache, "", "staticcheck", append([]string{"-tests=false"}, m.patterns...)...))
		}
	}
	ours.report(b)
	b.ReportMetric(stock.cpu.Seconds()/float64(b.N), "stock-cpu-s")
	b.ReportMetric(cold.cpu.Seconds()/float64(b.N), "stock-cold-cpu-s")
	b.ReportMetric(float64(cold.cpu-stock.cpu+ours.cpu)/float64(cold.cpu), "x-stock-cold")
	if missing == nil {
		b.ReportMetric((cold.cpu-stock.cpu+staticcheck.cpu).Seconds()/float64(b.N), "staticcheck-cold-cpu-s")
	}
}

// A module is a scratch copy of the one to measure.
type module struct {
	dir, tool string
	patterns  []string
	edited    string
}

func newModule(b *testing.B) *module {
	if *moduleDir == "" {
		b.Skip("name a module with -module")
	}
	m := &module{dir: filepath.Join(b.TempDir(), "module"), tool: filepath.Join(b.TempDir(), "reconcilelint"), patterns: strings.Fields(*patterns)}
	if out, err := exec.CommandContext(b.Context(), "go", "build", "-o", m.tool, ".").CombinedOutput(); err != nil {
		b.Fatalf("%v\n%s", err, out)
	}
	if err := copyTree(*moduleDir, m.dir); err != nil {
		b.Fatal(err)
	}
	return m
}

// copyTree keeps the times of the files, since the go command does not index young ones. The siblings
// of the directory are linked beside the copy, for replace directives that name them.
func copyTree(from, to string) error {
	from, err := filepath.Abs(from)
	if err != nil {
		return err
	}
	if out, err := exec.Command("cp", "-Rp", from+"/.", to).CombinedOutput(); err != nil {
		return fmt.Errorf("copying the module: %w\n%s", err, out)
	}
	siblings, err := os.ReadDir(filepath.Dir(from))
	for _, s := range siblings {
		if s.IsDir() && s.Name() != filepath.Base(to) {
			err = errors.Join(err, os.Symlink(filepath.Join(filepath.Dir(from), s.Name()), filepath.Join(filepath.Dir(to), s.Name())))
		}
	}
	return err
}

func (m *module) edit(b *testing.B) {
	if m.edited == "" {
		m.edited = m.fileToEdit(b)
		b.Logf("editing %s", strings.TrimPrefix(m.edited, m.dir+"/"))
	}
	text, err := os.ReadFile(m.edited)
	if err == nil {
		err = os.WriteFile(m.edited, append(text, "\nfunc _() {}\n"...), 0o666)
	}
	if err != nil {
		b.Fatal(err)
	}
}

func (m *module) fileToEdit(b *testing.B) string {
	if *editFile != "" {
		return filepath.Join(m.dir, *editFile)
	}
	cmd := exec.CommandContext(b.Context(), "go", append([]string{"list", "-f", `{{range .GoFiles}}{{$.Dir}}/{{.}}{{"\n"}}{{end}}`}, m.patterns...)...)
	cmd.Dir = m.dir
	out, err := cmd.Output()
	if err != nil {
		b.Fatal(err)
	}
	largest, size := "", 0
	for name := range strings.SplitSeq(string(out), "\n") {
		if text, _ := os.ReadFile(name); len(text) > size && strings.Contains(string(text), ") Reconcile") {
			largest, size = name, len(text)
		}
	}
	if largest == "" {
		b.Fatal("no file has a Reconcile method; name one with -edit")
	}
	return largest
}

// A cost covers a process and its children. The peak is that of the largest one.
type cost struct {
	cpu, wall time.Duration
	peakBytes int64
}

func (m *module) run(b *testing.B, buildCache, ourCache, program string, args ...string) cost {
	var stderr strings.Builder
	cmd := exec.CommandContext(b.Context(), program, args...)
	cmd.Dir, cmd.Stderr = m.dir, &stderr
	cmd.Env = append(cmd.Environ(), "GOCACHE="+buildCache, "RECONCILELINT_CACHE="+ourCache)
	start := time.Now()
	err := cmd.Run()
	wall := time.Since(start)
	findings := cmd.ProcessState.ExitCode() == 3 || (args[0] == "vet" || program == "staticcheck") && cmd.ProcessState.ExitCode() == 1
	if err != nil && !findings {
		b.Fatalf("%v: %v\n%s", cmd, err, &stderr)
	}
	peak := int64(cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss) //nolint:unconvert // narrower on 32-bit systems
	if runtime.GOOS != "darwin" {
		peak *= 1024
	}
	return cost{cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime(), wall, peak}
}

func (c *cost) add(more cost) {
	*c = cost{c.cpu + more.cpu, c.wall + more.wall, max(c.peakBytes, more.peakBytes)}
}

func (c *cost) report(b *testing.B) {
	b.ReportMetric(0, "ns/op") // it would count the runs compared against too
	b.ReportMetric(c.cpu.Seconds()/float64(b.N), "cpu-s")
	b.ReportMetric(c.wall.Seconds()/float64(b.N), "wall-s")
	b.ReportMetric(float64(c.cpu)/float64(c.wall), "cores")
	b.ReportMetric(float64(c.peakBytes)/1e6, "peak-MB")
}

package execcheck

import (
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/reconcilelint/reconcilelint/internal/evaluation/execcheck/generate"
	"github.com/reconcilelint/reconcilelint/internal/evaluation/execcheck/protocol"
	"github.com/reconcilelint/reconcilelint/internal/evaluation/execcheck/scratch"
)

var (
	programs = flag.Int("programs", quick, "how many programs to generate")
	seed     = flag.Uint64("seed", 1, "the series of programs")
	first    = flag.Int("first", 0, "`number` of the first program")
	wide     = flag.Bool("wide", false, "take the series whose programs also use counters, maps, iterators and other idioms")
)

// quick is the size of the batch that every test run makes.
const quick = 120

// perPackage spreads the cost of reading imports, while packages stay the size of real ones.
const perPackage = 50

// A sample is a program that has been written into a module.
type sample struct {
	*generate.Program
	generate.Source
	file string // of Main
}

// hard holds the seeds of programs, by number, whose shapes are too rare for a quick batch to meet.
var hard = map[int]uint64{
	351: 8, 373: 7, 584: 11, 648: 3, 673: 3, 719: 3, 838: 11, 996: 10,
	1110: 4, 1251: 12, 1351: 3, 1382: 12, 1416: 4, 1561: 8, 1677: 9, 3793: 3, 4039: 8,
}

func isQuick() bool { return *first == 0 && *programs == quick }

// chosen returns the programs that the flags ask for. Half of the quick batch is wide in any case, and it
// also gets the hard ones.
func chosen() []*generate.Program {
	var all []*generate.Program
	for number := *first; number < *first+*programs; number++ {
		if *wide || isQuick() && number >= quick/2 {
			all = append(all, generate.NewWide(*seed, number))
		} else {
			all = append(all, generate.New(*seed, number))
		}
	}
	if isQuick() {
		for _, number := range slices.Sorted(maps.Keys(hard)) {
			all = append(all, generate.New(hard[number], number))
		}
	}
	return all
}

// write generates the batch that the flags ask for into a directory of the module.
func write(t *testing.T, m *scratch.Module, dir string, change func(*generate.Program)) []sample {
	t.Helper()
	var batch []sample
	for _, p := range chosen() {
		number := p.Number
		change(p)
		pkg := fmt.Sprintf("%s/p%d", dir, number/perPackage)
		s := sample{p, p.Print(pkg), fmt.Sprintf("%s/program%d.go", pkg, number)}
		m.Write(t, s.file, s.Main.Text)
		if s.Helpers.Text != "" {
			m.Write(t, path.Join(pkg, "helpers", path.Base(s.file)), s.Helpers.Text)
		}
		batch = append(batch, s)
	}
	return batch
}

func unchanged(*generate.Program) {}

// listing numbers the lines of a file, leaving out its imports.
func listing(f generate.File) string {
	var b strings.Builder
	started := false
	for i, line := range strings.Split(f.Text, "\n") {
		if started = started || strings.HasPrefix(line, "func "); started && line != "" {
			fmt.Fprintf(&b, "%3d %s\n", i+1, line)
		}
	}
	return b.String()
}

// A runner is the binary that holds a whole batch, with its arguments.
type runner []string

// compile builds a copy of the batch that records its returns. The engine never sees that copy, whose
// lines have the same numbers.
func compile(t *testing.T, m *scratch.Module, batch []sample) runner {
	t.Helper()
	tables := map[string]string{}
	for _, s := range batch {
		lines := strings.Split(s.Main.Text, "\n")
		for number, line := range s.Main.Lines {
			if line.Role&generate.Returns != 0 {
				lines[number-1] = "returning(); " + lines[number-1]
			}
		}
		pkg := path.Join("traced", path.Base(path.Dir(s.file)))
		m.Write(t, path.Join(pkg, path.Base(s.file)), strings.Join(lines, "\n"))
		tables[pkg] += fmt.Sprintf("harness.Register(%d, func(c client.Client, w world.World) reconcile.Reconciler { return &%s{c, w} })\n", s.Number, s.Type)
	}
	var imports strings.Builder
	for pkg, table := range tables {
		m.Write(t, pkg+"/register.go", fmt.Sprintf(registerFile, generate.Module, table))
		fmt.Fprintf(&imports, "import _ \"%s/%s\"\n", generate.Module, pkg)
	}
	m.Write(t, "runner/main.go", fmt.Sprintf("package main\nimport \"%s/harness\"\n%sfunc main() { harness.Main() }\n", generate.Module, &imports))
	binary := filepath.Join(t.TempDir(), "runner.exe")
	m.Go(t, "build", "-gcflags="+generate.Module+"/traced/...=-N -l", "-ldflags=-s -w", "-o", binary, "./runner")
	return runner{binary}.onChosenServer()
}

const registerFile = `package programs

import (
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"%[1]s/harness"
	"%[1]s/world"
)

var returning = harness.Returning

func init() {
%[2]s}
`

func (r runner) run(t *testing.T, requests []protocol.Request) []protocol.Reply {
	t.Helper()
	var stdin, stderr bytes.Buffer
	for _, request := range requests {
		if err := json.NewEncoder(&stdin).Encode(request); err != nil {
			t.Fatal(err)
		}
	}
	cmd := exec.CommandContext(t.Context(), r[0], r[1:]...)
	cmd.Stdin, cmd.Stderr = &stdin, &stderr
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("running the programs: %v\n%s", err, &stderr)
	}
	replies, decoder := make([]protocol.Reply, len(requests)), json.NewDecoder(bytes.NewReader(out))
	for i := range replies {
		if err := decoder.Decode(&replies[i]); err != nil {
			t.Fatal(err)
		}
	}
	return replies
}

// staleStarts is a new generation with the last one's Ready=True, for each spec that the program tells apart.
func staleStarts(p *generate.Program) []protocol.Start {
	starts := []protocol.Start{{Status: protocol.Status{Ready: protocol.ReadyEarlier}, Applied: slices.Contains(p.Idioms, generate.Apply)}}
	if p.Mentions("Fast") {
		starts = vary(starts, func(s *protocol.Start, v bool) { s.Fast = v }, false, true)
	}
	if p.Mentions("Large") {
		starts = vary(starts, func(s *protocol.Start, v bool) { s.Large = v }, false, true)
	}
	if p.Mentions("Image") {
		starts = vary(starts, func(s *protocol.Start, v string) { s.Image = v }, "", "image")
	}
	if p.Mentions("Size") {
		starts = vary(starts, func(s *protocol.Start, v int) { s.Size = v }, 0, 1, 2)
	}
	return starts
}

// allStarts adds the other statuses that a pass may find, and a third turn of each loop, which some exits need.
func allStarts(p *generate.Program) []protocol.Start {
	starts := staleStarts(p)
	for _, s := range starts {
		if s.Size == 2 {
			s.Size++
			starts = append(starts, s)
		}
	}
	starts = vary(starts, func(s *protocol.Start, v protocol.Ready) { s.Status.Ready = v },
		protocol.ReadyEarlier, protocol.ReadyTrue, protocol.ReadyFalse, protocol.ReadyUnknown, protocol.ReadyAbsent)
	if slices.Contains(p.Idioms, generate.OtherCondition) {
		starts = vary(starts, func(s *protocol.Start, v protocol.Ready) { s.Provisioned = v }, "", protocol.ReadyTrue, protocol.ReadyFalse)
	}
	starts = vary(starts, func(s *protocol.Start, v bool) { s.Status.Current = v }, false, true)
	return vary(starts, func(s *protocol.Start, v bool) { s.UpToDate = v }, false, true)
}

func vary[T any](starts []protocol.Start, set func(*protocol.Start, T), values ...T) []protocol.Start {
	var all []protocol.Start
	for _, start := range starts {
		for _, v := range values {
			set(&start, v)
			all = append(all, start)
		}
	}
	return all
}

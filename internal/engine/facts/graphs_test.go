package facts_test

import (
	"bytes"
	"crypto/sha256"
	"encoding/gob"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"slices"
	"sync"
	"testing"

	"golang.org/x/tools/go/analysis"

	"github.com/reconcilelint/reconcilelint/internal/command/driver"
	"github.com/reconcilelint/reconcilelint/internal/command/load"
	"github.com/reconcilelint/reconcilelint/internal/engine/facts"
	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
	"github.com/reconcilelint/reconcilelint/internal/report"
	"github.com/reconcilelint/reconcilelint/internal/report/suite"
	"github.com/reconcilelint/reconcilelint/internal/settings"
)

const (
	stubbedDir = "../../../integrations/drivertest/testdata/operator"
	casesDir   = "../../../testdata/cases"
)

// results runs the analyzer on a module, and returns its result for each package by path.
func results(t *testing.T, dir string) map[string]*facts.Result {
	t.Helper()
	dir, err := filepath.Abs(dir)
	if err != nil {
		t.Fatal(err)
	}
	var mu sync.Mutex
	all := map[string]*facts.Result{}
	// The driver shows facts only to the engine, so this takes the engine's place.
	tapped := func(source settings.Source, options *report.Options) *suite.Suite {
		s := suite.New(source, options)
		s.Rules = nil
		s.Engine.Run = func(pass *analysis.Pass) (any, error) {
			mu.Lock()
			defer mu.Unlock()
			all[pass.Pkg.Path()] = pass.ResultOf[s.Facts].(*facts.Result)
			return &trace.Package{}, nil
		}
		return s
	}
	run, err := driver.Run(t.Context(), driver.Options{Load: load.Config{Dir: dir}, Patterns: []string{"./..."}, Settings: settings.Nearest, NewSuite: tapped})
	if err != nil {
		t.Fatal(err)
	}
	if run.Failed() || len(all) == 0 {
		t.Fatalf("%d packages, with %+v", len(all), run.Trouble)
	}
	for path, r := range all {
		if r.Package == nil {
			t.Fatalf("%s was not lowered: %s", path, r.Panic)
		}
	}
	return all
}

func encode(t *testing.T, g *facts.Graphs) []byte {
	t.Helper()
	data, err := g.GobEncode()
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func decode(t *testing.T, data []byte) *facts.Graphs {
	t.Helper()
	g := new(facts.Graphs)
	if err := g.GobDecode(data); err != nil {
		t.Fatal(err)
	}
	return g
}

func packages(r *facts.Result) []*ir.Package { return slices.Collect(r.Program().Packages) }

func TestFacts(t *testing.T) {
	for _, test := range []struct {
		name, dir string
		// The caps are in bytes, up to a quarter above the sizes. Every importer pays for a fact, so
		// raise them only for growth that is meant.
		largest, mean int
	}{
		{"stubs", stubbedDir, 60_000, 21_000},
		{"cases", casesDir, 170_000, 29_000}, // the largest holds the v1beta1 API of Cluster API
	} {
		t.Run(test.name, func(t *testing.T) {
			if testing.Short() && test.dir == casesDir {
				t.Skip("needs the Kubernetes modules")
			}
			again := results(t, test.dir)
			largest, total := 0, 0
			for path, r := range results(t, test.dir) {
				data := encode(t, r.Fact())
				largest, total = max(largest, len(data)), total+len(data)
				if !bytes.Equal(data, encode(t, again[path].Fact())) {
					t.Errorf("%s: a second run gives other bytes", path)
				}
				decoded := decode(t, data)
				if !reflect.DeepEqual(packages(decoded.Result()), packages(r)) {
					t.Errorf("%s: decoding does not give the packages that were encoded", path)
				}
				if !bytes.Equal(data, encode(t, decoded)) {
					t.Errorf("%s: passing the fact on changes its bytes", path)
				}
			}
			mean := total / len(again)
			t.Logf("%d facts; the largest has %d bytes and the mean is %d", len(again), largest, mean)
			if largest > test.largest || mean > test.mean {
				t.Errorf("the caps are %d and %d", test.largest, test.mean)
			}
		})
	}
}

// Gob numbers types for each process, so this takes a second one that encodes something else first.
func TestBytesDoNotDependOnWhatWasEncodedBefore(t *testing.T) {
	const childEnv = "RECONCILELINT_TEST_CHILD"
	child := os.Getenv(childEnv) != ""
	if child {
		if err := gob.NewEncoder(new(bytes.Buffer)).Encode(struct{ Other []ir.Shape }{}); err != nil {
			t.Fatal(err)
		}
	}
	all, hash := results(t, stubbedDir), sha256.New()
	for _, path := range slices.Sorted(maps.Keys(all)) {
		hash.Write(encode(t, all[path].Fact()))
	}
	digest := fmt.Sprintf("%x", hash.Sum(nil))
	if child {
		t.Log(digest)
		return
	}
	cmd := exec.CommandContext(t.Context(), os.Args[0], "-test.v", "-test.run=^"+t.Name()+"$")
	cmd.Env = append(os.Environ(), childEnv+"=1")
	if out, err := cmd.CombinedOutput(); err != nil || !bytes.Contains(out, []byte(digest)) {
		t.Errorf("want the digest %s, got %v:\n%s", digest, err, out)
	}
}

func TestDamageMakesOnePackageUnknown(t *testing.T) {
	r := results(t, stubbedDir)["example.com/operator/controller"]
	var units []struct {
		Path string
		Data []byte
	}
	data := encode(t, r.Fact())
	if err := gob.NewDecoder(bytes.NewReader(data)).Decode(&units); err != nil {
		t.Fatal(err)
	}
	units[0].Data = units[0].Data[:len(units[0].Data)/2]
	var damaged bytes.Buffer
	if err := gob.NewEncoder(&damaged).Encode(units); err != nil {
		t.Fatal(err)
	}
	if got, want := packages(decode(t, damaged.Bytes()).Result()), packages(r)[1:]; len(want) == 0 || !reflect.DeepEqual(got, want) {
		t.Errorf("got %d packages, want the %d that are whole", len(got), len(want))
	}
	if new(facts.Graphs).GobDecode(data[:len(data)/2]) == nil {
		t.Error("half a fact decodes")
	}
}

package stress

import (
	"fmt"
	"slices"
	"testing"

	"github.com/reconcilelint/reconcilelint/internal/evaluation/execcheck/scratch"
)

// BenchmarkTenfold measures the command on a shape and on one ten times its size, with the imports
// cached. The target is at most 12 times the CPU and the memory.
//
// The ratios of whole runs flatter, since much of a small run is the go command's listing. The net
// ratios leave out what a run costs for a size of 1.
func BenchmarkTenfold(b *testing.B) {
	m := scratch.New(b)
	edits := 0
	measure := func(b *testing.B, s shape) scratch.Cost {
		dir := s.write(b, m)
		edits++
		m.Write(b, dir+"/edit.go", fmt.Sprintf("package shape\n\nconst edit = %d\n", edits)) // or the result would be cached
		findings, cost := m.Lint(b, dir)
		if len(findings) != 1 || findings[0].ID != planted {
			b.Fatalf("%s: got %+v, want the planted bug: giving up early is no way to be fast", dir, findings)
		}
		return cost
	}
	for _, small := range []shape{{"reconcilers", 100, true}, {"branches", 100, true}, {"edits", 64, true}} {
		b.Run(small.name(), func(b *testing.B) {
			shapes := [3]shape{{small.Template, 1, true}, small, {small.Template, 10 * small.Size, true}}
			measure(b, shapes[0])
			var cpu, peak [3][]float64
			for b.Loop() {
				for i, s := range shapes {
					cost := measure(b, s)
					cpu[i], peak[i] = append(cpu[i], cost.CPU.Seconds()), append(peak[i], float64(cost.PeakBytes)/1e6)
				}
			}
			b.ReportMetric(0, "ns/op") // it would add up the three sizes
			report(b, "cpu", "s", cpu)
			report(b, "peak", "MB", peak)
		})
	}
}

func report(b *testing.B, measure, unit string, samples [3][]float64) {
	floor, small, large := median(samples[0]), median(samples[1]), median(samples[2])
	b.ReportMetric(floor, "floor-"+unit)
	b.ReportMetric(small, "small-"+unit)
	b.ReportMetric(large, "large-"+unit)
	b.ReportMetric(large/small, "x-"+measure)
	if small > 1.1*floor { // a smaller difference is noise
		b.ReportMetric((large-floor)/(small-floor), "x-net-"+measure)
	}
}

func median(values []float64) float64 { return slices.Sorted(slices.Values(values))[len(values)/2] }

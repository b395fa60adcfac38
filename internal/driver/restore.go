package driver

import (
	"bytes"
	"go/types"
	"reflect"
	"slices"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/gcexportdata"

	"github.com/reconcilelint/reconcilelint/internal/facts"
	"github.com/reconcilelint/reconcilelint/internal/load"
	"github.com/reconcilelint/reconcilelint/internal/outcome"
)

// The cache holds the outcome of each analyzed package, and a summary of each package that own code
// imports: its types as export data, and its fact. After an edit, the changed packages are analyzed
// against the summaries of their imports, and nothing below those is parsed.

// restore takes what it can from the cache, and returns the roots that are still to be analyzed.
func (s *session) restore(graph *load.Graph, roots []*node) (pending []*node) {
	if s.cache = openCache(s.options.CacheDir, graph.Toolchain); s.cache == nil {
		return roots
	}
	all := make([]*node, len(graph.Packages))
	for i, p := range graph.Packages {
		all[i] = s.nodes[p]
	}
	s.each(all, func(n *node) {
		s.onCore(func() {
			var err error
			if n.digest, err = n.Digest(); err != nil {
				n.volatile.Store(true)
			}
		})
	})
	for _, n := range all {
		n.key = s.cache.packageKey(n)
	}

	for _, n := range roots {
		if n.outcome = s.loadOutcome(n); n.outcome != nil {
			n.job = nil
		} else {
			pending = append(pending, n)
		}
	}
	s.loadSummaries(all, s.planSummaries(all, pending))
	return pending
}

func (s *session) loadOutcome(n *node) *outcome.Package {
	key, ok := s.outcomeKey(n)
	if !ok {
		return nil
	}
	out := new(outcome.Package)
	if data, ok := s.cache.get(key); !ok || decode(data, out) != nil {
		return nil
	}
	out.Settings = n.job.settings // gob cannot tell a pointer to zero from nil
	return out
}

func (s *session) saveOutcome(n *node) {
	if s.cache == nil || n.outcome == nil || n.volatile.Load() || s.ctx.Err() != nil {
		return
	}
	key, ok := s.outcomeKey(n)
	if data, err := encode(n.outcome); ok && err == nil {
		s.cache.put(key, data)
	}
}

// A summary is the cached form of a package for its importers.
type summary struct {
	Types []byte
	Cause *load.Problem
	fact  []byte // an entry of its own, since many packages pass on the same fact
}

func (s *session) saveSummary(n *node) {
	// A package rebuilt for a test shares its path with the real one, and export data goes by path.
	if s.cache == nil || n.restored || n.ForTest || n.types == types.Unsafe || n.volatile.Load() || s.ctx.Err() != nil {
		return
	}
	var export bytes.Buffer
	if gcexportdata.Write(&export, s.fset, n.types) != nil {
		return
	}
	var fact []byte
	data, err := encode(summary{Types: export.Bytes(), Cause: n.cause})
	if err == nil && n.fact != nil {
		fact, err = encode(n.fact)
	}
	if err == nil {
		s.cache.put(n.entryKey(factEntry), fact)
		s.cache.put(n.entryKey(typesEntry), data)
	}
}

func (s *session) readSummary(n *node) *summary {
	sum := new(summary)
	data, ok := s.cache.get(n.entryKey(typesEntry))
	if !ok || decode(data, sum) != nil {
		return nil
	}
	if sum.fact, ok = s.cache.get(n.entryKey(factEntry)); !ok {
		return nil
	}
	return sum
}

// planSummaries picks the packages to take from summaries. Export data brings its own copy of the
// types that it mentions, so no such package may depend on one that is checked from source.
func (s *session) planSummaries(all, pending []*node) map[*node]*summary {
	summaries := map[*node]*summary{}
	fromSource := map[*node]bool{}
	var useSource func(*node)
	useSource = func(n *node) {
		fromSource[n] = true
		delete(summaries, n)
		for _, dep := range n.deps {
			if fromSource[dep] || summaries[dep] != nil || dep.Path == "unsafe" {
				continue
			}
			if sum := s.readSummary(dep); sum != nil {
				summaries[dep] = sum
			} else {
				useSource(dep)
			}
		}
	}
	for _, n := range pending {
		useSource(n)
	}

	for changed := true; changed; {
		changed = false
		aboveSource := map[*node]bool{}
		for _, n := range all {
			aboveSource[n] = slices.ContainsFunc(n.deps, func(dep *node) bool { return fromSource[dep] || aboveSource[dep] })
			if aboveSource[n] && summaries[n] != nil {
				useSource(n)
				changed = true
			}
		}
	}
	return summaries
}

// loadSummaries decodes all of the summaries, or if one is unreadable, none. It runs before anything
// is checked, because reading export data adds to packages that were read earlier.
func (s *session) loadSummaries(all []*node, summaries map[*node]*summary) {
	imported := map[string]*types.Package{}
	decoded := map[string]analysis.Fact{"": nil}
	for _, n := range all {
		sum := summaries[n]
		if sum == nil {
			continue
		}
		if _, err := gcexportdata.Read(bytes.NewReader(sum.Types), s.fset, imported, n.Path); err != nil {
			return
		}
		if _, ok := decoded[string(sum.fact)]; !ok {
			fact := reflect.New(reflect.TypeOf(facts.Analyzer.FactTypes[0]).Elem()).Interface().(analysis.Fact)
			if decode(sum.fact, fact) != nil {
				return
			}
			decoded[string(sum.fact)] = fact
		}
	}
	for n, sum := range summaries {
		n.types, n.fact, n.cause, n.restored = imported[n.Path], decoded[string(sum.fact)], sum.Cause, true
	}
}

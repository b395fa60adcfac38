package driver

import (
	"crypto/sha256"
	"fmt"
	"go/types"
	"maps"
	"slices"

	"github.com/reconcilelint/reconcilelint/internal/command/load"
	"github.com/reconcilelint/reconcilelint/internal/engine/facts"
)

// Besides outcomes, the cache holds the fact and the types of each package that own code imports.
// After an edit, the changed packages are analyzed against those, and nothing below them is parsed.

// A shelf holds the types that some earlier run had. It is found by the project and not by its
// contents, so a package in it counts only if its key is still the same.
type shelf struct {
	Keys   map[string]cacheKey // by path
	Bundle load.Bundle
	// Omitted are the names that it lacks, as no code spelled them then.
	Omitted []string
}

// shelfKeys returns where to look: first for these very packages, then for whichever were last named.
func (s *session) shelfKeys() []cacheKey {
	project := fmt.Sprintf("shelf %s %q", s.cache.salt, s.cache.project)
	o := s.options
	return []cacheKey{
		sha256.Sum256(fmt.Appendf(nil, "%s %q %q %q %t", project, o.Load.Dir, o.Patterns, o.Load.Tags, o.Load.Tests)),
		sha256.Sum256([]byte(project)),
	}
}

func (s *session) readShelf() *shelf {
	for _, key := range s.shelfKeys() {
		sh := new(shelf)
		if data, ok := s.cache.get(key); ok && decode(data, sh) == nil {
			return sh
		}
	}
	return nil
}

// restoreImports gives types and facts to the packages that need not be read for the pending ones.
func (s *session) restoreImports(pending []*node) {
	sh := s.readShelf()
	if sh == nil || len(sh.Omitted) > 0 && s.spelled == nil {
		return
	}
	p := plan{session: s, shelf: sh, fromSource: map[*node]bool{}, facts: map[*node]*facts.Graphs{}}
	p.assembler = &facts.Assembler{Read: func(digest [sha256.Size]byte) ([]byte, bool) { return s.cache.get(digest) }}
	for _, n := range pending {
		p.useSource(n)
	}
	usable := p.usable()
	if len(usable) == 0 || p.spellsOmitted() {
		return
	}
	decoded, err := sh.Bundle.Decode(s.fset)
	if err != nil {
		return
	}
	s.omitted.add(sh.Omitted)
	for _, n := range usable {
		n.types, n.fact, n.restored = decoded[n.Path], p.facts[n], true
	}
}

// A plan divides the packages into those read from source and those taken from the shelf.
type plan struct {
	*session
	shelf      *shelf
	assembler  *facts.Assembler
	fromSource map[*node]bool
	facts      map[*node]*facts.Graphs // only of those that a package read from source imports
}

func (p plan) isShelved(n *node) bool { return p.shelf.Keys[n.Path] == n.key }

func (p plan) useSource(n *node) {
	p.fromSource[n] = true
	for _, dep := range n.deps {
		if _, done := p.facts[dep]; done || p.fromSource[dep] || dep.Path == "unsafe" {
			continue
		}
		if !p.isShelved(dep) || !p.readFact(dep) {
			p.useSource(dep)
		}
	}
}

func (p plan) readFact(n *node) bool {
	data, ok := p.cache.get(n.entryKey(factEntry))
	var fact *facts.Graphs
	if ok && len(data) > 0 {
		var parts []facts.Part
		if ok = decode(data, &parts) == nil; ok {
			fact, ok = p.assembler.Assemble(parts)
		}
	}
	if ok {
		p.facts[n] = fact
	}
	return ok
}

// usable returns the packages to take from the shelf. That has its own copy of every type that it
// mentions, so none of them may depend on a package that is read from source.
func (p plan) usable() []*node {
	for {
		var usable []*node
		changed := false
		tainted := map[*node]bool{}
		for _, n := range p.all {
			tainted[n] = p.fromSource[n] || slices.ContainsFunc(n.deps, func(dep *node) bool { return tainted[dep] })
			if _, needed := p.facts[n]; needed && tainted[n] && !p.fromSource[n] {
				p.useSource(n)
				changed = true
			}
			if !tainted[n] && p.isShelved(n) {
				usable = append(usable, n)
			}
		}
		if !changed {
			return usable
		}
	}
}

// spellsOmitted reports whether a package that is read from source may need a declaration that the shelf lacks.
func (p plan) spellsOmitted() bool {
	for n := range p.fromSource {
		// The standard library imports nothing else, and is on the shelf with all that it exports.
		if !n.Standard && n.ExportedNames().HasAny(p.shelf.Omitted) {
			return true
		}
	}
	return false
}

// saveFact caches the fact of a package, and marks its types for the shelf.
func (s *session) saveFact(n *node) {
	// A package rebuilt for a test shares its path with the real one, and export data goes by path.
	if s.cache == nil || n.restored || n.ForTest || n.types == types.Unsafe || n.cause != nil || n.volatile.Load() || s.ctx.Err() != nil {
		return
	}
	var data []byte
	if n.fact != nil {
		parts, err := n.fact.Parts()
		if err != nil {
			return
		}
		for i, part := range parts {
			if _, done := s.savedParts.LoadOrStore(part.Digest, true); !done {
				s.cache.put(part.Digest, part.Data)
			}
			parts[i].Data = nil
		}
		if data, err = encode(parts); err != nil {
			return
		}
	}
	s.cache.put(n.entryKey(factEntry), data)
	n.saved = true
}

// saveImports writes a new shelf if a package was read only for its importers' sake. The package that
// is being edited is no reason: it will have changed again by the next run.
func (s *session) saveImports() {
	if s.omitted.missed.Load() || !slices.ContainsFunc(s.all, func(n *node) bool { return n.saved && n.job == nil }) {
		return
	}
	sh := shelf{Keys: map[string]cacheKey{}, Omitted: slices.Sorted(maps.Keys(s.omitted.names))}
	var packages []*types.Package
	for _, n := range s.all {
		if n.saved || n.restored {
			sh.Keys[n.Path] = n.key
			packages = append(packages, n.types)
		}
	}
	var err error
	if sh.Bundle, err = load.NewBundle(s.fset, packages); err != nil {
		return
	}
	if data, err := encode(sh); err == nil {
		for _, key := range s.shelfKeys() {
			s.cache.put(key, data)
		}
	}
}

package driver

import (
	"maps"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"unicode"

	"github.com/reconcilelint/reconcilelint/internal/command/load"
	"github.com/reconcilelint/reconcilelint/internal/engine/model"
)

// An operator uses a few names of a cloud's SDK, which declares a hundred thousand. So of a dependency only
// those declarations are checked that the importers' text or declarations can reach.

// omissions are the exported names that were left out, and that code which is read whole could come to spell.
type omissions struct {
	mu    sync.Mutex
	names load.Names
	// missed is set once a type error speaks of one. The run is then made again, with nothing left out.
	missed atomic.Bool
}

func (o *omissions) add(names []string) {
	o.mu.Lock()
	defer o.mu.Unlock()
	for _, name := range names {
		o.names[name] = true
	}
}

// suspect notes problems that may be due to an omission, such as that of a method which only a dependency's
// variable is initialized with. It reports whether there is one.
func (o *omissions) suspect(problems []load.Problem) bool {
	o.mu.Lock()
	defer o.mu.Unlock()
	for _, p := range problems {
		for word := range strings.FieldsFuncSeq(p.Message, func(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
			if o.names[word] {
				o.missed.Store(true)
			}
		}
	}
	return o.missed.Load()
}

// spelledNames returns the exported names in the text of the packages that are read whole. It takes those that are
// not analyzed now too, so that the shelf goes on serving them.
func (s *session) spelledNames() load.Names {
	all := load.Names{}
	var mu sync.Mutex
	s.each(s.all, func(n *node) {
		if s.isWhole(n) {
			s.onCore(func() {
				names := n.ExportedNames()
				mu.Lock()
				defer mu.Unlock()
				maps.Copy(all, names)
			})
		}
	})
	return all
}

// declare parses and prunes the declarations of a package that is not read whole, unless no importer needs them.
func (s *session) declare(n *node) {
	n.declareOnce.Do(func() {
		direct := slices.ContainsFunc(n.importers, s.isWhole)
		demand, needed := s.demandOn(n, direct)
		if !needed {
			n.declarations = nil
			return
		}
		s.onCore(func() {
			if n.declarations == nil {
				n.declarations = n.ParseDeclarations(s.fset)
			}
			pruned := n.declarations.Prune(demand)
			n.uses = pruned.Uses
			s.omitted.add(pruned.Methods)
			if direct {
				s.omitted.add(pruned.Names)
			}
		})
	})
}

// demandOn returns what is wanted of a package. With direct, one that is read whole imports it.
func (s *session) demandOn(n *node, direct bool) (demand load.Demand, needed bool) {
	if s.spelled == nil {
		return load.Everything, true
	}
	spelled := s.spelled()
	// Models look names up in the libraries that they know, and fixes bring in names that the code does not spell yet.
	if direct && (n.Standard || n.mayMatter || model.Modelled(n.Path)) {
		return load.Everything, true
	}
	importers := slices.DeleteFunc(slices.Clone(n.importers), s.isWhole)
	s.each(importers, s.declare)
	used := load.Names{}
	for _, importer := range importers {
		names, imports := importer.uses[n.Package]
		needed = needed || imports
		maps.Copy(used, names)
	}
	return load.Demand{
		Name:   func(name string) bool { return used[name] || direct && spelled[name] },
		Method: func(name string) bool { return spelled[name] },
	}, needed || direct
}

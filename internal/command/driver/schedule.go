package driver

import (
	"context"
	"fmt"
	"go/token"
	"go/types"
	"runtime"
	"sync"
	"sync/atomic"

	"github.com/reconcilelint/reconcilelint/internal/command/display"
	"github.com/reconcilelint/reconcilelint/internal/command/load"
	"github.com/reconcilelint/reconcilelint/internal/command/outcome"
	"github.com/reconcilelint/reconcilelint/internal/engine/facts"
)

// A session analyzes some packages of one graph. It works on demand, from the named packages down,
// so a package that only its importers' function bodies use is never parsed.
type session struct {
	ctx     context.Context
	options *Options
	fset    *token.FileSet
	nodes   map[*load.Package]*node
	all     []*node // imports first
	cache   *cache  // nil if there is none
	// savedParts has the digests of the parts of facts that have been put in the cache.
	savedParts sync.Map
	// spelled is [session.spelledNames], once. It is nil if no declaration is to be left out for want of demand.
	spelled func() load.Names
	omitted omissions

	// cores is held while a package is worked on and never while waiting for another, which
	// bounds how many packages have their syntax and types.Info in memory.
	cores chan struct{}
	// walkers bounds the goroutines, and with them the declarations that wait for their imports.
	walkers chan struct{}

	total          int
	read, finished atomic.Int64
}

// A node is the state of one package in a session.
type node struct {
	*load.Package
	deps, importers []*node
	// job is set if the rules are to run on the package.
	job *job
	// mayHaveFact is false if neither the package nor any that it depends on can matter.
	mayMatter, mayHaveFact bool

	digest   load.Digest // of its files, when the cache was consulted
	key      cacheKey
	restored bool // types and fact came from the cache
	saved    bool // the fact was put in the cache, and the types are to be
	// volatile is set if what was made of the package rests on more than its key covers.
	volatile atomic.Bool

	depthOnce, declareOnce, typesOnce, factOnce, saveOnce sync.Once

	whole        bool         // its function bodies are read
	declarations *load.Syntax // kept until they are checked
	// uses holds what those take from each import.
	uses  map[*load.Package]load.Names
	types *types.Package
	fact  *facts.Graphs
	// cause is the first problem in the package or below it that could have left holes in its types.
	cause *load.Problem
	// trouble is recorded for any package, named or not.
	trouble outcome.Trouble
	// outcome is set once linting is over.
	outcome *outcome.Package
	linting sync.WaitGroup
}

// sawFiles notes a file that was saved between the hashing and the parsing.
func (n *node) sawFiles(digest load.Digest) {
	if digest != n.digest {
		n.volatile.Store(true)
	}
}

// inheritVolatile passes the mark up from the imports, so call it after they have been used.
func (n *node) inheritVolatile() {
	for _, dep := range n.deps {
		if dep.volatile.Load() {
			n.volatile.Store(true)
		}
	}
}

func newSession(ctx context.Context, graph *load.Graph, options *Options) *session {
	procs := runtime.GOMAXPROCS(0)
	s := &session{
		ctx:     ctx,
		options: options,
		fset:    token.NewFileSet(),
		nodes:   make(map[*load.Package]*node, len(graph.Packages)),
		cores:   make(chan struct{}, procs),
		walkers: make(chan struct{}, 8*procs),
		omitted: omissions{names: load.Names{}},
	}
	for _, p := range graph.Packages {
		n := &node{Package: p, mayMatter: facts.MayMatter(p.Path, p.Own, p.ImportPaths())}
		n.mayHaveFact = n.mayMatter
		for _, dep := range p.Deps {
			n.deps = append(n.deps, s.nodes[dep])
			s.nodes[dep].importers = append(s.nodes[dep].importers, n)
			n.mayHaveFact = n.mayHaveFact || s.nodes[dep].mayHaveFact
		}
		s.nodes[p] = n
		s.all = append(s.all, n)
	}
	return s
}

// each calls f for the nodes, in parallel as far as walkers are free.
func (s *session) each(nodes []*node, f func(*node)) {
	var wg sync.WaitGroup
	for _, n := range nodes {
		select {
		case s.walkers <- struct{}{}:
			wg.Go(func() {
				defer func() { <-s.walkers }()
				f(n)
			})
		default:
			f(n)
		}
	}
	wg.Wait()
}

func (s *session) onCore(f func()) {
	s.cores <- struct{}{}
	defer func() { <-s.cores }()
	f()
}

// isWhole decides whether the function bodies of a package are read.
func (s *session) isWhole(n *node) bool {
	n.depthOnce.Do(func() {
		if n.whole = n.Own && n.mayMatter; n.whole || !n.mayMatter {
			return
		}
		s.onCore(func() {
			syntax := n.ParseDeclarations(s.fset)
			if n.whole = facts.Matters(n.Path, n.Own, syntax.Files); !n.whole {
				n.sawFiles(syntax.Digest)
				n.declarations = syntax
			}
		})
	})
	return n.whole
}

// needTypes sets n.types. For a package that is read whole, it also sets the fact and starts the job.
func (s *session) needTypes(n *node) {
	n.typesOnce.Do(func() {
		switch {
		case n.restored:
			return
		case s.ctx.Err() != nil:
			n.types = types.NewPackage(n.Path, n.Name)
			return
		case s.isWhole(n):
			s.each(n.deps, func(dep *node) {
				s.needTypes(dep)
				s.needFact(dep)
				// Own packages are what changes, so their imports are what a later run needs.
				if n.Own {
					dep.saveOnce.Do(func() { s.onCore(func() { s.saveFact(dep) }) })
				}
			})
			s.analyzeWhole(n)
		default:
			s.checkDeclarations(n)
		}
		n.inheritVolatile()
		s.read.Add(1)
		s.showProgress()
	})
}

// needFact sets n.fact, which stays nil if the package has none.
func (s *session) needFact(n *node) {
	n.factOnce.Do(func() {
		switch {
		case n.restored, !n.mayHaveFact:
		case s.isWhole(n):
			s.needTypes(n)
		default:
			s.each(n.deps, s.needFact)
			s.onCore(func() { mergeFacts(n, s.fset) })
			n.inheritVolatile()
		}
	})
}

func (s *session) checkDeclarations(n *node) {
	s.declare(n)
	syntax := n.declarations
	n.declarations = nil
	needs := make([]*node, len(syntax.Needs))
	for i, p := range syntax.Needs {
		needs[i] = s.nodes[p]
	}
	s.each(needs, s.needTypes)
	s.onCore(func() {
		syntax.BlankNames()
		if s.check(n, syntax); !n.Own {
			syntax.DropLines()
		}
	})
}

func (s *session) check(n *node, syntax *load.Syntax) load.Checked {
	checked := syntax.Check(func(p *load.Package) *types.Package { return s.nodes[p].types })
	n.types = checked.Types
	n.sawFiles(syntax.Digest)
	if len(checked.Problems) > 0 && s.omitted.suspect(checked.Problems) {
		n.volatile.Store(true)
	}
	// Type errors above a missing package are most likely its doing, and would bury it.
	for _, p := range syntax.Needs {
		if below := s.nodes[p].cause; below != nil && below.Missing != "" && checked.HasTypeErrors {
			checked.Problems = []load.Problem{*below}
			break
		}
	}
	// Without running cgo, the declarations that mention C cannot be checked: that is expected.
	if len(checked.Problems) > 0 && (!n.Cgo || n.whole) {
		n.cause = &checked.Problems[0]
	}
	for _, p := range syntax.Needs {
		if n.cause == nil {
			n.cause = s.nodes[p].cause
		}
	}
	return checked
}

// analyzeWhole returns as soon as importers can go on. The engine can take longer than all the rest,
// so it runs behind them, on the same core: letting go of that would let syntax pile up.
func (s *session) analyzeWhole(n *node) {
	s.cores <- struct{}{}
	u := s.summarize(n)
	n.linting.Go(func() {
		defer func() { <-s.cores }()
		if n.job == nil {
			return
		}
		if u != nil {
			n.outcome = u.lint()
		}
		s.finished.Add(1)
		s.showProgress()
	})
}

// summarize checks a package with its bodies and makes its fact. It returns nil if the engine cannot
// go on from there.
func (s *session) summarize(n *node) *unit {
	syntax := n.ParseAll(s.ctx, s.fset)
	checked := s.check(n, syntax)
	if n.Cgo {
		n.volatile.Store(true) // C headers are in no key
	}
	problems := checked.Problems
	if len(problems) == 0 && n.cause != nil {
		if at, obj, broken := checked.BrokenUse(s.fset); broken {
			cause := *n.cause
			cause.At.Filename = display.Paths{Base: s.options.Load.Dir}.Name(cause.At.Filename)
			problems = []load.Problem{{At: at, Message: fmt.Sprintf("cannot tell the type of %s.%s, because of %v", obj.Pkg().Name(), obj.Name(), cause)}}
		}
	}
	if len(problems) > 0 {
		// Importers may still be sound, and the engine takes a missing summary as unknown.
		mergeFacts(n, s.fset)
		if n.Own {
			n.trouble.Problems = abridge(n.Package, problems)
			n.volatile.Store(true) // so that the next run tells of them too
		}
		return nil
	}
	if u := newUnit(n, s.fset, syntax, checked); u.summarize() {
		return u
	}
	return nil
}

func (s *session) showProgress() {
	if s.options.Progress != nil {
		s.options.Progress(fmt.Sprintf("analyzed %d of %d packages, read %d", s.finished.Load(), s.total, s.read.Load()))
	}
}

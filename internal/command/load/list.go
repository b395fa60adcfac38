package load

import (
	"cmp"
	"context"
	"fmt"
	"go/types"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// List finds the packages that match the patterns. It fails only if the go command does; what is
// wrong with one pattern or one package is recorded in the graph.
func List(ctx context.Context, cfg Config, patterns []string) (*Graph, error) {
	l := &lister{cfg}
	toolchain, err := l.toolchain(ctx)
	if err != nil {
		return nil, err
	}
	if patterns, err = l.expandWorkspace(ctx, toolchain, patterns); err != nil {
		return nil, toolchain.withVendorAdvice(err)
	}
	flags := []string{"-deps", "-json=" + listFields}
	if cfg.Tests {
		flags = append(flags, "-test")
	}
	all, err := l.list(ctx, flags, patterns)
	if toolchain.outsideModule() && (err != nil || slices.ContainsFunc(all, failedRoot)) {
		return nil, fmt.Errorf("there is no go.mod in %s or above it; run reconcilelint inside the operator's module, or name that directory with -C", cfg.Dir)
	}
	if err != nil {
		return nil, toolchain.withVendorAdvice(err)
	}

	b := builder{lister: l, listed: map[string]*listed{}, built: map[string]*Package{}, open: map[string]bool{}}
	b.graph.Toolchain = toolchain
	for _, p := range all {
		b.listed[p.ImportPath] = p
	}
	matched := map[string]bool{}
	for _, p := range all {
		for _, pattern := range p.Match {
			matched[pattern] = true
		}
		if b.isNamed(p) {
			b.graph.Named = append(b.graph.Named, b.build(p))
		}
	}
	for _, pattern := range patterns {
		if strings.Contains(pattern, "...") && !matched[pattern] && !matched[cleanPattern(pattern)] {
			advice := cmp.Or(l.forgottenDot(pattern), "check the directory, and -tags if the files have build constraints (a nested module needs its own run, with -C)")
			b.graph.Problems = append(b.graph.Problems, Problem{Message: fmt.Sprintf("%s matches no packages; %s", pattern, advice)})
		}
	}
	slices.SortFunc(b.graph.Named, byID)
	markOwn(&b.graph)
	return &b.graph, nil
}

// expandWorkspace lets ./... stand for the modules below a workspace directory that is in no module
// itself, where the go command would refuse it.
func (l *lister) expandWorkspace(ctx context.Context, toolchain Toolchain, patterns []string) ([]string, error) {
	i := slices.Index(patterns, "./...")
	if i < 0 || toolchain.GoMod != os.DevNull || toolchain.outsideModule() {
		return patterns, nil
	}
	out, err := l.run(ctx, "list", "-m", "-f", "{{.Dir}}")
	if err != nil {
		return nil, err
	}
	var modules []string
	for line := range strings.Lines(string(out)) {
		if rel, inside := within(l.Dir, strings.TrimRight(line, "\r\n")); inside {
			modules = append(modules, "./"+rel+"/...")
		}
	}
	if len(modules) == 0 {
		return patterns, nil
	}
	return slices.Concat(patterns[:i], modules, patterns[i+1:]), nil
}

func failedRoot(p *listed) bool { return !p.DepOnly && p.Error != nil }

func byID(a, b *Package) int { return cmp.Compare(a.ID, b.ID) }

// cleanPattern spells a pattern as the go command does in Match.
func cleanPattern(pattern string) string {
	clean := filepath.Clean(pattern)
	if filepath.IsAbs(clean) {
		return clean
	}
	if strings.HasPrefix(filepath.ToSlash(pattern), "./") {
		return "./" + filepath.ToSlash(clean)
	}
	return filepath.ToSlash(clean)
}

type builder struct {
	lister *lister
	graph  Graph
	listed map[string]*listed
	built  map[string]*Package
	open   map[string]bool // on the stack of build
}

// isNamed picks the packages to analyze. With tests, that is the variant of each package that has
// its test files, and its external test, but not the generated main.
func (b *builder) isNamed(p *listed) bool {
	path := pathOf(p.ImportPath)
	switch {
	case p.DepOnly, p.ImportPath == "unsafe":
		return false
	case p.ForTest != "":
		return path == p.ForTest || path == p.ForTest+"_test"
	case b.lister.Tests && p.Name == "main" && strings.HasSuffix(path, ".test") && len(p.Match) == 0:
		return false
	}
	_, hasVariant := b.listed[fmt.Sprintf("%s [%[1]s.test]", path)]
	return !hasVariant && (p.Error != nil || len(p.GoFiles)+len(p.CgoFiles) > 0)
}

func pathOf(id string) string {
	path, _, _ := strings.Cut(id, " [")
	return path
}

func (b *builder) build(l *listed) *Package {
	if p := b.built[l.ImportPath]; p != nil {
		return p
	}
	p := &Package{
		ID:        l.ImportPath,
		Path:      pathOf(l.ImportPath),
		Name:      l.Name,
		Dir:       l.Dir,
		Files:     absolute(l.Dir, slices.Concat(l.GoFiles, l.CgoFiles)),
		Imports:   make(map[string]*Package, len(l.Imports)),
		Module:    l.Module,
		GoVersion: languageVersion(l),
		Standard:  l.Standard,
		Cgo:       len(l.CgoFiles) > 0,
		ForTest:   l.ForTest != "",
		sizes:     types.SizesFor("gc", b.graph.Toolchain.Arch),
		lister:    b.lister,
	}
	if l.Module == nil && l.Root != "" {
		p.gopathSrc = filepath.Join(l.Root, "src")
	}
	if l.Error != nil {
		p.Problem = b.lister.problemOf(l)
	}

	spelled := make(map[string]string, len(l.ImportMap))
	for source, id := range l.ImportMap {
		spelled[id] = source
	}
	imports := l.Imports
	if p.Cgo {
		imports = append(slices.Clone(imports), "runtime/cgo", "syscall", "unsafe") // cgo's output imports them
	}
	b.open[p.ID] = true
	for _, id := range imports {
		if dep := b.listed[id]; dep != nil && !b.open[id] {
			p.Imports[cmp.Or(spelled[id], id)] = b.build(dep)
		}
	}
	delete(b.open, p.ID)
	p.Deps = slices.SortedFunc(maps.Values(p.Imports), byID)

	b.built[p.ID] = p
	b.graph.Packages = append(b.graph.Packages, p)
	return p
}

// languageVersion gives the version that the go command would pass to the compiler.
func languageVersion(l *listed) string {
	if l.Module == nil || l.Standard {
		return ""
	}
	return "go" + cmp.Or(l.Module.GoVersion, "1.16")
}

func absolute(dir string, names []string) []string {
	for i, name := range names {
		if !filepath.IsAbs(name) {
			names[i] = filepath.Join(dir, name)
		}
	}
	return names
}

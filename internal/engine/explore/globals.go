package explore

import (
	"slices"

	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
)

// global returns a package-level variable. Condition sets, step lists and predicates live in them.
func (r *run) global(name string) *node {
	n := r.globals[name]
	if n == nil {
		n = r.newRoot()
		named := r.newRoot()
		named.global = name
		n.global, n.lasting, n.initial = name, true, symbol(named)
		r.globals[name] = n
	}
	return n
}

// initialize runs, once, the initializers of the package that declares a variable.
func (r *run) initialize(variable *node) {
	pkg := r.program.Declaring(variable.global)
	if pkg == nil || r.initialized[pkg] {
		return
	}
	r.initialized[pkg] = true
	fn := r.function(ir.FuncName(pkg.Path + ".init"))
	if fn == nil || fn.Blocks == nil {
		return
	}
	outer := r.initializing
	r.initializing = true
	defer func() { r.initializing = outer }()
	ends := r.execute(r.contextFor(site{}, fn), []*state{{}})
	if len(ends) == 0 {
		return
	}
	end := ends[0]
	for _, other := range ends[1:] {
		r.join(end, other)
	}
	for _, c := range end.heap {
		if c.root.global == "" || r.settled(c.root.global, c.v) {
			c.root.initial = c.v
		}
	}
}

// settled reports whether a variable can be trusted to keep its initial value. Numbers and booleans
// are mostly flags, set through a pointer.
func (r *run) settled(name string, v *value) bool {
	if v.kind == kZero || v.kind == kTrue || v.kind == kInt || v.kind == kUnknown || v.kind == kSymbol && v.typ.Name == "" || v.kind == kError {
		return false
	}
	for pkg := range r.program.Packages {
		if _, assigned := slices.BinarySearch(pkg.Assigned, name); assigned {
			return false
		}
	}
	return true
}

package explore

import (
	"go/token"
	"slices"
	"strings"

	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
)

// touchesStatus is what makes a function able to change or store a status by itself.
const touchesStatus = ir.EditsStatus | ir.EditsConditions | ir.WritesStatus

// possibleCallees returns the functions that an unresolved call may be to, as far as the package and
// its imports show: the methods that fit the interface, the values that are put in the field or, for an
// element of a list or a map, the function values of its type.
// It returns nil if they show none, or that the value may come from anywhere.
//
// The call is not resolved to any of them. They only tell whether code of this kind touches status.
func (r *run) possibleCallees(c *invocation) []*ir.Func {
	var callees []*ir.Func
	if c.call.Method != "" {
		for _, fn := range r.methodsNamed(c.call.Method) {
			typ := ir.TypeName(strings.TrimSuffix(string(fn.Name), "."+c.call.Method))
			if int(fn.Params) == len(c.args) && !slices.ContainsFunc(c.call.Siblings, func(name string) bool {
				sibling, embedded := r.method(typ, name)
				return sibling == nil && embedded == nil
			}) {
				callees = append(callees, fn)
			}
		}
		return callees
	}
	if c.call.Name != "" {
		return nil
	}
	if c.from == nil {
		return r.valuesOf(c.call.Signature)
	}
	for _, target := range r.targets(c.from.Key()) {
		fn := r.function(target.Func)
		if fn == nil {
			return nil
		}
		callees = append(callees, fn)
	}
	return callees
}

// seenHarmless reports whether there are possible callees, and none of them touches what exits are judged by.
// If they may edit other fields of the status, it is from then on not known to equal any other.
func (r *run) seenHarmless(c *invocation) bool {
	callees := r.possibleCallees(c)
	var traits ir.Traits
	for _, fn := range callees {
		traits |= fn.Traits
	}
	switch {
	case len(callees) == 0, traits&ir.WritesStatus != 0, traits&ir.Retains != 0 && c.call.Method != "" && r.reaches(c.s, c.args[0]):
		return false
	case traits&ir.EditsStatus == 0:
		return true
	case traits&(ir.EditsConditions|ir.SetsGeneration|ir.ReplacesStatus) != 0 || r.topField != nil || r.generationPath != nil:
		return false
	}
	return r.editUnseen(c)
}

// editUnseen notes that a call may edit the status of a primary that is among its arguments, if one is.
func (r *run) editUnseen(c *invocation) bool {
	i := slices.IndexFunc(c.args, func(v *value) bool { return v.kind == kPointer && r.partOfPrimary(c.s, v.node) == r.object })
	if i >= 0 {
		r.excuseEdits(c.s)
		r.put(c.s, r.descend(c.args[i].node, []string{"Status", someField}), unknown)
	}
	return i >= 0
}

// someField stands for the fields of a status that code which is not entered may have assigned.
const someField = "?"

// lowersWhichever makes a call through an interface of which there are several implementations, if
// they all do the same to what exits are judged by: they lower the top, and nothing else. Errors that
// know how to mark a status are like that.
func (r *run) lowersWhichever(c *invocation) ([]*state, bool) {
	if c.fn != nil || c.call.Method == "" || c.call.Harmless || len(c.call.Results) > 0 || r.top == "" || c.s.silent() || !r.holdsPrimary(c) {
		return nil, false
	}
	callees := r.possibleCallees(c)
	if len(callees) < 2 || slices.ContainsFunc(callees, func(fn *ir.Func) bool {
		return fn.Blocks == nil || fn.Weight > smallBudget || fn.Traits&ir.EditsConditions == 0 || fn.Traits&(ir.WritesAPI|ir.SetsGeneration|ir.Remote) != 0
	}) {
		return nil, false
	}
	var out []*state
	for _, fn := range callees {
		one := *c
		one.s, one.fn = c.s.fork(), fn
		one.args = append([]*value{r.fresh(one.s, c.at, 0)}, c.args[1:]...)
		out = append(out, r.enter([]*invocation{&one})...)
	}
	return out, !slices.ContainsFunc(out, func(s *state) bool { return s.memoryTop != lowered })
}

// cannotFail reports whether a call is to a function that only ever returns a nil error, or computes a
// value through an interface whose visible implementations are all like that.
func (r *run) cannotFail(c *invocation) bool {
	if c.fn != nil {
		return c.fn.Infallible && r.declared[c.fn.Name] == nil
	}
	if c.call.Method == "" || c.call.Remote || c.call.Harmless || c.call.Model.Effect != ir.NoEffect || len(c.call.Results) < 2 {
		return false
	}
	callees := r.possibleCallees(c)
	return len(callees) > 0 && !slices.ContainsFunc(callees, func(fn *ir.Func) bool { return !fn.Infallible })
}

// valuesOf returns the functions of a signature that are used as values.
func (e *Explorer) valuesOf(sig ir.Signature) []*ir.Func {
	if e.values == nil {
		e.values = map[ir.Signature][]*ir.Func{}
		add := func(name ir.FuncName) {
			if fn := e.function(name); fn != nil {
				e.values[fn.Signature] = append(e.values[fn.Signature], fn)
			}
		}
		for pkg := range e.program.Packages {
			for _, fn := range slices.DeleteFunc(slices.Clone(pkg.Funcs), inTest) {
				for _, name := range fn.Values {
					add(name)
				}
			}
		}
	}
	return e.values[sig]
}

// testHook reports whether a call is of an unexported field that is tested for nil, and that nothing
// outside tests assigns.
func (r *run) testHook(s *state, f *node) bool {
	return f.field != nil && f.field.Owner != "" && !token.IsExported(f.field.Name) && s.differs(f, zero) && len(r.targets(f.field.Key())) == 0
}

func inTest(fn *ir.Func) bool {
	return fn.Pos.Line != 0 && ir.IsTestFile(fn.Package().Files[fn.Pos.File])
}

func (e *Explorer) methodsNamed(name string) []*ir.Func {
	if e.methods == nil {
		e.methods = map[string][]*ir.Func{}
		for pkg := range e.program.Packages {
			for _, fn := range pkg.Funcs {
				if _, method, ok := strings.Cut(fn.Short, "."); ok && !strings.Contains(string(fn.Name), "$") && !inTest(fn) {
					e.methods[method] = append(e.methods[method], fn)
				}
			}
		}
	}
	return e.methods[name]
}

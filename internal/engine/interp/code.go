package interp

import (
	"slices"
	"strings"

	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
	"github.com/reconcilelint/reconcilelint/internal/engine/sym"
	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
	"github.com/reconcilelint/reconcilelint/internal/settings"
)

// Code is the program, with the indexes that the runs on one package share.
type Code struct {
	Program *ir.Program
	Source  *trace.Source
	// Declared holds the functions that the settings describe.
	Declared map[ir.FuncName]*settings.Function
	// EventFields holds the fields that event handlers set according to the kind of event.
	EventFields map[ir.FieldKey]bool

	// Built holds what the reconciler that is being run was made with, if that is known.
	Built []ir.Binding

	funcs map[ir.FuncName]*ir.Func

	shapes   map[ir.TypeName]*ir.Shape
	bindings map[ir.FieldKey][]ir.Target
	methods  map[string][]*ir.Func // by their own name
	values   map[ir.Signature][]*ir.Func
}

// NewCode returns the code of a package and its imports.
func NewCode(program *ir.Program, source *trace.Source, declared []settings.Function) *Code {
	c := &Code{
		Program: program, Source: source, Declared: map[ir.FuncName]*settings.Function{}, EventFields: map[ir.FieldKey]bool{},
		funcs: map[ir.FuncName]*ir.Func{}, shapes: map[ir.TypeName]*ir.Shape{"": nil}, bindings: map[ir.FieldKey][]ir.Target{},
	}
	for i := range declared {
		c.Declared[ir.FuncName(declared[i].Name)] = &declared[i]
	}
	return c
}

func memo[K comparable, V any](cache map[K]V, key K, compute func(K) V) V {
	v, ok := cache[key]
	if !ok {
		v = compute(key)
		cache[key] = v
	}
	return v
}

// Func returns a function, or nil if its package was not lowered.
func (c *Code) Func(name ir.FuncName) *ir.Func { return memo(c.funcs, name, c.Program.Func) }

// Shape returns the shape of an object or a status, or nil.
func (c *Code) Shape(typ ir.TypeName) *ir.Shape { return memo(c.shapes, typ, c.Program.Shape) }

func (c *Code) targets(field *ir.Field) []ir.Target {
	if i := slices.IndexFunc(c.Built, func(b ir.Binding) bool { return b.Field == field.Key() }); i >= 0 {
		return []ir.Target{c.Built[i].Target}
	}
	return memo(c.bindings, field.Key(), c.Program.Targets)
}

// Method finds a method, and the embedded fields that promote it. If it finds none, it returns the way
// to an embedded interface that may have it.
func (c *Code) Method(typ ir.TypeName, name string) (*ir.Func, []ir.Embedded) {
	const maxEmbedding = 4
	type candidate struct {
		typ  ir.TypeName
		path []ir.Embedded
	}
	var viaInterface []ir.Embedded
	for queue := []candidate{{typ: typ}}; len(queue) > 0 && typ != ""; queue = queue[1:] {
		at := queue[0]
		if fn := c.Func(ir.FuncName(string(at.typ) + "." + name)); fn != nil {
			return fn, at.path
		}
		for _, e := range c.Program.Embedded(at.typ) {
			path := append(slices.Clip(at.path), e)
			if !e.Interface && len(path) <= maxEmbedding {
				queue = append(queue, candidate{e.Type.Name, path})
			} else if e.Interface && viaInterface == nil {
				viaInterface = path
			}
		}
	}
	return nil, viaInterface
}

// methodTraits returns what any method of a type may do, leaving out those that are promoted.
func (c *Code) methodTraits(typ ir.TypeName) ir.Traits {
	var traits ir.Traits
	if pkg := c.Program.Declaring(string(typ)); pkg != nil {
		prefix := string(typ) + "."
		i, _ := slices.BinarySearchFunc(pkg.Funcs, prefix, func(fn *ir.Func, name string) int { return strings.Compare(string(fn.Name), name) })
		for ; i < len(pkg.Funcs) && strings.HasPrefix(string(pkg.Funcs[i].Name), prefix); i++ {
			traits |= pkg.Funcs[i].Traits
		}
	}
	return traits
}

// boundTo returns the one value that the program puts in a field, or the zero target. Constructors of
// objects count as one, as a reconciler that is built for several kinds takes the same paths for each:
//
//	&Reconciler{newObject: func() client.Object { return &v1.Widget{} }}
//	&Reconciler{newObject: func() client.Object { return &v1.Gadget{} }}
func (c *Code) boundTo(field *ir.Field) ir.Target {
	if field == nil || field.Owner == "" {
		return ir.Target{}
	}
	targets := c.targets(field)
	if len(targets) == 0 || len(targets) > 1 && slices.ContainsFunc(targets, func(t ir.Target) bool { return !c.makesObject(c.Func(t.Func)) }) {
		return ir.Target{}
	}
	return targets[0]
}

func (c *Code) makesObject(fn *ir.Func) bool {
	if fn == nil || fn.Params != 0 || len(fn.Yields) != 1 {
		return false
	}
	typ := fn.Yields[0].Type.Name
	return c.Shape(typ) != nil || slices.ContainsFunc(c.Program.Embedded(typ), func(e ir.Embedded) bool { return c.Shape(e.Type.Name) != nil })
}

// BoundType returns the type of the one value that the program puts in the field that v was read from, or "".
func (s *State) BoundType(v *sym.Value) ir.TypeName {
	if v.Kind != sym.KindSymbol {
		return ""
	}
	return s.machine.Code.boundTo(v.Node.Field).Type.Name
}

// instantiate returns what a type stands for at a site. That of a type parameter is in the call of the generic
// function, and is zero if there was none, as for the function that a run starts from.
func instantiate(t ir.Type, at trace.Site) ir.Type {
	if t.Param == 0 {
		return t
	}
	generic, _, _ := strings.Cut(string(at.Context.Func.Name), "$") // a closure has the parameters of its parent
	for in := range at.Stack {
		if call := in.Context.Caller; call.IsValid() && string(in.Context.Func.Name) == generic {
			if args := call.Instruction().Call.TypeArgs; int(t.Param) <= len(args) {
				arg := instantiate(args[t.Param-1], call)
				arg.Pointer = arg.Name != "" && (arg.Pointer || t.Pointer)
				return arg
			}
			break
		}
	}
	return ir.Type{}
}

// Package lower turns a package's SSA into effect graphs.
package lower

import (
	"cmp"
	"go/ast"
	"go/token"
	"go/types"
	"maps"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/reconcilelint/reconcilelint/internal/engine/boilerplate"
	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
	"github.com/reconcilelint/reconcilelint/internal/engine/model"
)

// A Source is a type-checked package.
type Source struct {
	Fset  *token.FileSet
	Types *types.Package
	Info  *types.Info
	// Files may leave out the tests, which Types and Info then still hold.
	Files []*ast.File
	// Own is set for the user's packages, where findings and reconcilers can lie.
	Own bool
	// Module is the path of the package's module, if it has one.
	Module string
	// Imports holds the lowered packages that this one imports, directly or not.
	Imports *ir.Program
}

// A Lowerer holds what the functions of one package share, with each other and with the surveys.
type Lowerer struct {
	Source
	Out     *ir.Package
	Funcs   []*ssa.Function
	Lowered map[*ssa.Function]*ir.Func
	ByName  map[ir.FuncName]*ir.Func
	Callers map[*ssa.Function][]ssa.CallInstruction
	files   map[*token.File]int32
	Shapes  map[ir.TypeName]*ir.Shape // nil for a type that has none
	fields  map[*types.Var]*ir.Field
	names   map[*types.TypeName]ir.TypeName
	callees map[calleeKey]*ir.Call
}

// A Survey adds what it finds in a package to the output. It runs once the functions have their graphs and traits.
type Survey func(*Lowerer)

// Package lowers a package, and runs the surveys in their order.
func Package(src Source, surveys ...Survey) *ir.Package {
	l := &Lowerer{
		Source:  src,
		Out:     &ir.Package{Path: model.Canonical(src.Types.Path())},
		Lowered: map[*ssa.Function]*ir.Func{},
		ByName:  map[ir.FuncName]*ir.Func{},
		Callers: map[*ssa.Function][]ssa.CallInstruction{},
		files:   map[*token.File]int32{},
		Shapes:  map[ir.TypeName]*ir.Shape{},
		fields:  map[*types.Var]*ir.Field{},
		names:   map[*types.TypeName]ir.TypeName{},
		callees: map[calleeKey]*ir.Call{},
	}
	l.build()
	for _, fn := range l.Funcs {
		f := l.function(fn)
		l.Lowered[fn], l.ByName[f.Name] = f, f
		l.Out.Funcs = append(l.Out.Funcs, f)
	}
	l.declareTypes()
	l.bindFields()
	l.followAliases()
	l.propagateTraits()
	for _, survey := range surveys {
		survey(l)
	}
	l.followTaints()
	l.dropInertBodies()

	slices.SortFunc(l.Out.Funcs, func(a, b *ir.Func) int { return cmp.Compare(a.Name, b.Name) })
	for _, name := range slices.Sorted(maps.Keys(l.Shapes)) {
		if shape := l.Shapes[name]; shape != nil {
			l.Out.Shapes = append(l.Out.Shapes, shape)
		}
	}
	l.Out.Link()
	return l.Out
}

// build builds the package's SSA and lists its functions in source order.
func (l *Lowerer) build() {
	prog := ssa.NewProgram(l.Fset, 0)
	createImports(prog, l.Types, l.Info)
	files := make([]*ast.File, len(l.Files))
	for i, f := range l.Files {
		files[i] = boilerplate.Without(l.Fset, f)
	}
	info := *l.Info
	info.InitOrder = slices.DeleteFunc(slices.Clone(info.InitOrder), func(init *types.Initializer) bool {
		return !slices.ContainsFunc(files, func(f *ast.File) bool { return f.FileStart <= init.Rhs.Pos() && init.Rhs.Pos() < f.FileEnd })
	})
	pkg := prog.CreatePackage(l.Types, files, &info, false)
	// An If has no position of its own; debug references give it its condition's.
	pkg.SetDebugMode(l.Own)
	pkg.Build()

	var add func(*ssa.Function)
	add = func(fn *ssa.Function) {
		if fn == nil || len(fn.Blocks) == 0 || fn.Name() == "_" {
			return
		}
		l.Funcs = append(l.Funcs, fn)
		for instr := range Instructions(fn) {
			if call, ok := instr.(ssa.CallInstruction); ok && !l.InTest(fn) {
				if callee := StaticCallee(call.Common()); callee != nil {
					l.Callers[callee] = append(l.Callers[callee], call)
				}
			}
		}
		for _, anon := range fn.AnonFuncs {
			add(anon)
		}
	}
	add(pkg.Func("init"))
	for _, f := range files {
		for _, decl := range f.Decls {
			if decl, ok := decl.(*ast.FuncDecl); ok {
				if obj, ok := l.Info.Defs[decl.Name].(*types.Func); ok {
					add(prog.FuncValue(obj))
				}
			}
		}
	}
}

// InTest reports whether a function is in a test file. Only some drivers load those, so what they
// assign and write must not change what is known of the rest.
func (l *Lowerer) InTest(fn *ssa.Function) bool {
	file := l.Fset.File(fn.Pos())
	return file != nil && ir.IsTestFile(file.Name())
}

// Instructions yields those of a function, block by block.
func Instructions(fn *ssa.Function) func(func(ssa.Instruction) bool) {
	return func(yield func(ssa.Instruction) bool) {
		for _, b := range fn.Blocks {
			for _, instr := range b.Instrs {
				if !yield(instr) {
					return
				}
			}
		}
	}
}

// StaticCallee returns the function that is called, as it is declared: a generic one, and not its instance.
func StaticCallee(c *ssa.CallCommon) *ssa.Function { return origin(c.StaticCallee()) }

func origin(fn *ssa.Function) *ssa.Function {
	if fn != nil && fn.Origin() != nil {
		return fn.Origin()
	}
	return fn
}

// Outermost returns the declared function that a closure is in.
func Outermost(fn *ssa.Function) *ssa.Function {
	for fn.Parent() != nil {
		fn = fn.Parent()
	}
	return fn
}

// Pos lowers a position.
func (l *Lowerer) Pos(p token.Pos) ir.Pos {
	file := l.Fset.File(p)
	if file == nil {
		return ir.Pos{}
	}
	index, ok := l.files[file]
	if !ok {
		index = int32(len(l.Out.Files))
		l.files[file] = index
		l.Out.Files = append(l.Out.Files, file.Name())
	}
	position := file.PositionFor(p, false)
	return ir.Pos{File: index, Line: int32(position.Line), Col: int32(position.Column)}
}

// FuncName returns the name under which a function's graph is stored.
func (l *Lowerer) FuncName(fn *ssa.Function) ir.FuncName {
	fn = origin(fn)
	if parent := fn.Parent(); parent != nil {
		name := fn.Name()
		return l.FuncName(parent) + ir.FuncName(name[max(0, strings.LastIndexByte(name, '$')):])
	}
	if obj, ok := fn.Object().(*types.Func); ok && obj.Name() != "init" {
		return l.objectName(obj)
	}
	return ir.FuncName(l.Out.Path + "." + fn.Name())
}

func (l *Lowerer) objectName(obj *types.Func) ir.FuncName {
	if recv := obj.Signature().Recv(); recv != nil {
		return ir.FuncName(string(l.TypeOf(recv.Type()).Name) + "." + obj.Name())
	}
	return ir.FuncName(Qualified(obj))
}

// Qualified returns the name of an object with the canonical path of its package.
func Qualified(obj types.Object) string {
	if obj.Pkg() == nil {
		return obj.Name()
	}
	return model.Canonical(obj.Pkg().Path()) + "." + obj.Name()
}

// Resolve returns the graph of a function of this package or of one that it imports, or nil.
func (l *Lowerer) Resolve(name ir.FuncName) *ir.Func {
	if f, ok := l.ByName[name]; ok {
		return f
	}
	return l.Imports.Func(name)
}

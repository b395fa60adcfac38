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

// A lowerer holds what the functions of one package share.
type lowerer struct {
	Source
	out     *ir.Package
	funcs   []*ssa.Function
	lowered map[*ssa.Function]*ir.Func
	byName  map[ir.FuncName]*ir.Func
	callers map[*ssa.Function][]ssa.CallInstruction
	files   map[*token.File]int32
	shapes  map[ir.TypeName]*ir.Shape // nil for a type that has none
	fields  map[*types.Var]*ir.Field
	names   map[*types.TypeName]ir.TypeName
	callees map[calleeKey]*ir.Call
}

// A Survey adds what it finds in a package to the output. It runs once the functions have their graphs and traits.
type Survey func(*lowerer)

// Package lowers a package, and runs the surveys in their order.
func Package(src Source, surveys ...Survey) *ir.Package {
	l := &lowerer{
		Source:  src,
		out:     &ir.Package{Path: model.Canonical(src.Types.Path())},
		lowered: map[*ssa.Function]*ir.Func{},
		byName:  map[ir.FuncName]*ir.Func{},
		callers: map[*ssa.Function][]ssa.CallInstruction{},
		files:   map[*token.File]int32{},
		shapes:  map[ir.TypeName]*ir.Shape{},
		fields:  map[*types.Var]*ir.Field{},
		names:   map[*types.TypeName]ir.TypeName{},
		callees: map[calleeKey]*ir.Call{},
	}
	l.build()
	for _, fn := range l.funcs {
		f := l.function(fn)
		l.lowered[fn], l.byName[f.Name] = f, f
		l.out.Funcs = append(l.out.Funcs, f)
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

	slices.SortFunc(l.out.Funcs, func(a, b *ir.Func) int { return cmp.Compare(a.Name, b.Name) })
	for _, name := range slices.Sorted(maps.Keys(l.shapes)) {
		if shape := l.shapes[name]; shape != nil {
			l.out.Shapes = append(l.out.Shapes, shape)
		}
	}
	l.out.Link()
	return l.out
}

// build builds the package's SSA and lists its functions in source order.
func (l *lowerer) build() {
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
		l.funcs = append(l.funcs, fn)
		for instr := range instructions(fn) {
			if call, ok := instr.(ssa.CallInstruction); ok && !l.inTest(fn) {
				if callee := staticCallee(call.Common()); callee != nil {
					l.callers[callee] = append(l.callers[callee], call)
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

// inTest reports whether a function is in a test file. Only some drivers load those, so what they
// assign and write must not change what is known of the rest.
func (l *lowerer) inTest(fn *ssa.Function) bool {
	file := l.Fset.File(fn.Pos())
	return file != nil && ir.IsTestFile(file.Name())
}

func instructions(fn *ssa.Function) func(func(ssa.Instruction) bool) {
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

func staticCallee(c *ssa.CallCommon) *ssa.Function { return origin(c.StaticCallee()) }

func origin(fn *ssa.Function) *ssa.Function {
	if fn != nil && fn.Origin() != nil {
		return fn.Origin()
	}
	return fn
}

func outermost(fn *ssa.Function) *ssa.Function {
	for fn.Parent() != nil {
		fn = fn.Parent()
	}
	return fn
}

func (l *lowerer) pos(p token.Pos) ir.Pos {
	file := l.Fset.File(p)
	if file == nil {
		return ir.Pos{}
	}
	index, ok := l.files[file]
	if !ok {
		index = int32(len(l.out.Files))
		l.files[file] = index
		l.out.Files = append(l.out.Files, file.Name())
	}
	position := file.PositionFor(p, false)
	return ir.Pos{File: index, Line: int32(position.Line), Col: int32(position.Column)}
}

// funcName returns the name under which a function's graph is stored.
func (l *lowerer) funcName(fn *ssa.Function) ir.FuncName {
	fn = origin(fn)
	if parent := fn.Parent(); parent != nil {
		name := fn.Name()
		return l.funcName(parent) + ir.FuncName(name[max(0, strings.LastIndexByte(name, '$')):])
	}
	if obj, ok := fn.Object().(*types.Func); ok && obj.Name() != "init" {
		return l.objectName(obj)
	}
	return ir.FuncName(l.out.Path + "." + fn.Name())
}

func (l *lowerer) objectName(obj *types.Func) ir.FuncName {
	if recv := obj.Signature().Recv(); recv != nil {
		return ir.FuncName(string(l.typeOf(recv.Type()).Name) + "." + obj.Name())
	}
	return ir.FuncName(qualified(obj))
}

func qualified(obj types.Object) string {
	if obj.Pkg() == nil {
		return obj.Name()
	}
	return model.Canonical(obj.Pkg().Path()) + "." + obj.Name()
}

// resolve returns the graph of a function of this package or of one that it imports, or nil.
func (l *lowerer) resolve(name ir.FuncName) *ir.Func {
	if f, ok := l.byName[name]; ok {
		return f
	}
	return l.Imports.Func(name)
}

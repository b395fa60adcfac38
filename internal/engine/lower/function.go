package lower

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
	"github.com/reconcilelint/reconcilelint/internal/engine/model"
)

// A draft is an instruction whose arguments are still SSA values.
type draft struct {
	ir.Instr
	args []ssa.Value
	// root is set if the instruction matters even when nothing uses its result.
	root bool
	kept bool
}

// A slicer lowers one function. It keeps the instructions that have an effect or decide a branch,
// and the values that those depend on.
type slicer struct {
	*Lowerer
	fn        *ssa.Function
	f         *ir.Func
	drafts    map[ssa.Instruction]*draft
	stores    map[ssa.Value][]*draft // into a local: they matter only if it does
	registers map[ssa.Value]ir.Operand
	consts    map[ir.Const]ir.Operand
	work      []ssa.Value
	kept      int // how many drafts are
}

func (l *Lowerer) function(fn *ssa.Function) *ir.Func {
	s := &slicer{
		Lowerer: l, fn: fn, f: l.header(fn),
		drafts:    map[ssa.Instruction]*draft{},
		stores:    map[ssa.Value][]*draft{},
		registers: map[ssa.Value]ir.Operand{},
		consts:    map[ir.Const]ir.Operand{},
	}
	for _, p := range fn.Params {
		s.allocate(p)
	}
	for _, v := range fn.FreeVars {
		s.allocate(v)
	}
	blocks := orderBlocks(fn)
	var roots []*draft
	for _, b := range blocks {
		for i, instr := range b.Instrs {
			if d := s.draft(instr); d != nil {
				if d.Pos == (ir.Pos{}) {
					d.Pos = l.Pos(nearestPos(b, i))
				}
				s.drafts[instr] = d
				if d.root {
					roots = append(roots, d)
				}
			}
		}
	}
	for _, d := range roots {
		s.keep(d)
	}
	for len(s.work) > 0 {
		v := s.work[len(s.work)-1]
		s.work = s.work[:len(s.work)-1]
		s.keepDefinition(v)
	}
	s.emit(blocks)
	s.f.Traits = s.ownTraits()
	return s.f
}

func (l *Lowerer) header(fn *ssa.Function) *ir.Func {
	f := &ir.Func{
		Name: l.FuncName(fn), Pos: l.Pos(fn.Pos()), Signature: hashSignature(fn.Signature),
		Params: int32(len(fn.Params)), FreeVars: int32(len(fn.FreeVars)),
	}
	f.Short = strings.TrimPrefix(string(l.FuncName(Outermost(fn))), l.Out.Path+".")
	if recv := fn.Signature.Recv(); recv != nil {
		f.ValueReceiver = !l.TypeOf(recv.Type()).Pointer
	}
	results := fn.Signature.Results()
	f.Fallible = results.Len() > 0 && model.IsError(results.At(results.Len()-1).Type())
	f.LoopBody = fn.Synthetic != "" && fn.Parent() != nil
	f.Predicate = results.Len() > 0 && !f.LoopBody
	for r := range fn.Signature.Results().Variables() {
		_, basic := r.Type().Underlying().(*types.Basic)
		f.Predicate = f.Predicate && (basic || model.IsCondition(r.Type()))
	}
	return f
}

// nearestPos returns the position of an instruction or, as Ifs and implicit returns have none, of
// what stands for it.
func nearestPos(b *ssa.BasicBlock, i int) token.Pos {
	instr := b.Instrs[i]
	if _, ok := instr.(*ssa.RunDefers); ok {
		return nearestPos(b, len(b.Instrs)-1)
	}
	if instr.Pos().IsValid() {
		return instr.Pos()
	}
	if _, ok := instr.(*ssa.Return); ok {
		switch syntax := b.Parent().Syntax().(type) {
		case *ast.FuncDecl, *ast.FuncLit:
			return syntax.End() - 1
		}
	}
	for ; i >= 0; i-- {
		if _, phi := b.Instrs[i].(*ssa.Phi); !phi && b.Instrs[i].Pos().IsValid() {
			return b.Instrs[i].Pos()
		}
	}
	if idom := b.Idom(); idom != nil {
		return nearestPos(idom, len(idom.Instrs)-1)
	}
	return b.Parent().Pos()
}

func (s *slicer) allocate(v ssa.Value) {
	s.f.Registers++
	s.registers[v] = ir.Operand(s.f.Registers)
}

func (s *slicer) keep(d *draft) {
	if d == nil || d.kept {
		return
	}
	d.kept = true
	s.kept++
	for _, arg := range d.args {
		s.need(arg)
	}
}

func (s *slicer) need(v ssa.Value) {
	v = s.dealias(v)
	if _, ok := v.(ssa.Instruction); ok && s.registers[v] == 0 {
		s.allocate(v)
		s.work = append(s.work, v)
	}
}

func (s *slicer) keepDefinition(v ssa.Value) {
	if phi, ok := v.(*ssa.Phi); ok {
		for _, edge := range phi.Edges {
			s.need(edge)
		}
		return
	}
	s.keep(s.drafts[v.(ssa.Instruction)])
	for _, store := range s.stores[v] {
		s.keep(store)
	}
}

// dealias skips the conversions that need no instruction.
func (s *slicer) dealias(v ssa.Value) ssa.Value {
	for {
		switch c := v.(type) {
		case *ssa.ChangeType:
			v = c.X
		case *ssa.ChangeInterface:
			v = c.X
		case *ssa.Convert:
			v = c.X
		case *ssa.MultiConvert:
			v = c.X
		case *ssa.MakeInterface:
			if model.Named(c.X.Type()) != nil {
				return v
			}
			v = c.X
		default:
			return v
		}
	}
}

func (s *slicer) operand(v ssa.Value) ir.Operand {
	switch v := s.dealias(v).(type) {
	case nil:
		return 0
	case *ssa.Const:
		if c, ok := ConstOf(v); ok {
			return s.constant(c)
		}
		return 0
	case *ssa.Function:
		return s.constant(ir.Const{Kind: ir.ConstFunc, Text: string(s.FuncName(v))})
	case *ssa.Global:
		if v.Object() == nil {
			return 0 // init$guard
		}
		return s.constant(ir.Const{Kind: ir.ConstGlobal, Text: Qualified(v.Object())})
	default:
		return s.registers[v]
	}
}

// maxText bounds the strings that are kept. Longer ones are messages, which decide nothing, but for patches
// and the names of an enumeration, which are kept up to maxData.
const maxText, maxData = 120, 1024

// ConstOf lowers a constant. It reports false for one that is not kept.
func ConstOf(c *ssa.Const) (ir.Const, bool) {
	if c.Value == nil {
		return ir.Const{Kind: ir.ConstZero}, true
	}
	switch c.Value.Kind() {
	case constant.Bool:
		if constant.BoolVal(c.Value) {
			return ir.Const{Kind: ir.ConstBool, Int: 1}, true
		}
		return ir.Const{Kind: ir.ConstBool}, true
	case constant.Int:
		n, exact := constant.Int64Val(c.Value)
		return ir.Const{Kind: ir.ConstInt, Int: n}, exact
	case constant.String:
		text := constant.StringVal(c.Value)
		return ir.Const{Kind: ir.ConstString, Text: text}, len(text) <= maxText || len(text) <= maxData && (model.IsJSON(text) || !strings.Contains(text, " "))
	}
	return ir.Const{}, false
}

func (s *slicer) constant(c ir.Const) ir.Operand {
	op, ok := s.consts[c]
	if !ok {
		s.f.Consts = append(s.f.Consts, c)
		op = ir.Operand(-len(s.f.Consts))
		s.consts[c] = op
	}
	return op
}

func (s *slicer) emit(blocks []*ssa.BasicBlock) {
	index := make(map[*ssa.BasicBlock]int32, len(blocks))
	for i, b := range blocks {
		index[b] = int32(i)
	}
	s.f.Blocks = make([]ir.Block, len(blocks))
	instrs := make([]ir.Instr, 0, s.kept) // graphs outlive all else, so they get no room to spare
	for i, b := range blocks {
		out := &s.f.Blocks[i]
		out.Idom = index[b.Idom()]
		out.Body, out.ChecksArgument = isBody(b), checksArgument(b)
		for _, pred := range b.Preds {
			out.Preds = append(out.Preds, index[pred])
			out.LoopHead = out.LoopHead || index[pred] >= int32(i)
		}
		out.LoopTest = out.LoopHead && strings.HasSuffix(b.Comment, ".loop")
		for _, succ := range b.Succs {
			out.Succs = append(out.Succs, index[succ])
		}
		first := len(instrs)
		for _, instr := range b.Instrs {
			if phi, ok := instr.(*ssa.Phi); ok && s.registers[phi] != 0 {
				out.Phis = append(out.Phis, ir.Phi{Dst: s.registers[phi], Edges: s.operands(phi.Edges)})
			}
			if d := s.drafts[instr]; d != nil && d.kept {
				d.Args = s.operands(d.args)
				if v, ok := instr.(ssa.Value); ok {
					d.Dst = s.registers[v]
				}
				instrs = append(instrs, d.Instr)
			}
		}
		if len(instrs) > first {
			out.Instrs = slices.Clip(instrs[first:])
		}
		s.f.Weight += int32(len(out.Instrs))
	}
}

func (s *slicer) operands(values []ssa.Value) []ir.Operand {
	if len(values) == 0 {
		return nil
	}
	ops := make([]ir.Operand, len(values))
	for i, v := range values {
		ops[i] = s.operand(v)
	}
	return ops
}

// Identifier returns a constant string that is spelled like a condition type.
func Identifier(v ssa.Value) (string, bool) {
	c, ok := Unconverted(v).(*ssa.Const)
	if !ok || c.Value == nil || c.Value.Kind() != constant.String {
		return "", false
	}
	text := constant.StringVal(c.Value)
	return text, text != "" && len(text) <= maxText && !strings.ContainsAny(text, " %:")
}

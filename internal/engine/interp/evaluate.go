package interp

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
	"github.com/reconcilelint/reconcilelint/internal/engine/model"
	"github.com/reconcilelint/reconcilelint/internal/engine/sym"
	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
)

// An evaluator runs, in one state, an instruction that neither calls nor forks.
type evaluator struct {
	*State
	at trace.Site
	in *ir.Instr
}

func (e evaluator) arg(i int) *sym.Value { return e.operand(e.in.Args[i]) }

// computed returns a result that is not followed, and that depends on some values.
func (e evaluator) computed(from ...*sym.Value) *sym.Value {
	return e.Fresh(e.at, 0).WithOrigins(sym.Flowing(from...))
}

func (e evaluator) evaluate() *sym.Value {
	at, in := e.at, e.in
	switch in.Op {
	case ir.OpAlloc:
		return e.declare()
	case ir.OpLoad:
		if in.InPlace {
			return e.arg(0)
		}
		return e.load(e.arg(0))
	case ir.OpStore:
		if in.InPlace {
			e.store(e.arg(0), e.Deref(e.arg(1)))
		} else {
			e.store(e.arg(0), e.arg(1))
		}
	case ir.OpFieldAddr:
		return e.fieldAddress(e.arg(0))
	case ir.OpField:
		x := e.arg(0)
		if x.Kind == sym.KindUnknown {
			x = e.Vague(at).WithOrigins(x.Provenance)
		}
		return e.Read(x.Select(in.Field).WithOrigins(x.Provenance.Only(toFields)), in.Field, at)
	case ir.OpIndexAddr:
		return e.ElementOf(e.arg(0), e.indexAddress(e.arg(0), e.arg(1)))
	case ir.OpIndex:
		if i, ok := position(e.arg(1)); ok {
			return e.arg(0).Field(strconv.Itoa(i))
		}
	case ir.OpSlice:
		return e.slice(e.arg(0), e.arg(1), e.arg(2))
	case ir.OpMakeSlice:
		if e.arg(0).IsZero() {
			return sym.Zero
		} else if in.Sort == ir.SortConditions {
			return e.AsLongAs(e.arg(0))
		}
	case ir.OpMakeErrors:
		return e.makeErrors()
	case ir.OpSendError:
		e.sendError(e.arg(0), e.arg(1))
	case ir.OpReceive:
		return e.receive(e.arg(0))
	case ir.OpSetKey:
		e.setKey(e.arg(0), e.arg(1), e.arg(2))
	case ir.OpMax:
		return e.max(e.operands(in.Args))
	case ir.OpMakeMap:
		if in.Sort == ir.SortJSON || in.Sort == ir.SortTable {
			return e.makeJSON()
		}
		return e.computed().Lost()
	case ir.OpLookup:
		return e.lookup(e.arg(0), e.arg(1))
	case ir.OpMapUpdate:
		e.putInMap(e.arg(2))
		if e.collect(e.arg(2)); in.Field != nil {
			e.machine.Semantics.Kept(e.State, in.Field, e.arg(2))
			e.Record(at, trace.FillMap{Field: in.Field})
		}
	case ir.OpLen:
		return e.length(e.arg(0))
	case ir.OpAppend:
		return e.append(e.arg(0), e.arg(1))
	case ir.OpCopy:
		if to := e.arg(0); to.Kind == sym.KindList && to.Node != nil {
			e.Store(to.Node, e.View(e.arg(1)).Value(), at)
		}
		e.SetRegister(in.Args[0], e.View(e.arg(1)).Value())
	case ir.OpCompare:
		if x, y := e.arg(0), e.arg(1); in.InPlace {
			return e.compareStatusPointer(x, y)
		} else if x.Is(e.Primary.Generation) && y.Is(x.Node) {
			e.Record(at, trace.CompareCopies{})
		} else if x.Kind == sym.KindPointer && x.Optional != 0 {
			return e.computed().Lost()
		} else if in.Relation != ir.Less && !x.IsConstant() && !y.IsConstant() && (e.measuresStatus(x) || e.measuresStatus(y)) {
			// Two versions are being compared by hand, and a loop over both is not followed:
			//
			//	if len(old.Conditions) != len(w.Status.Conditions) {
			e.Compared = true
		}
		// A comparison is put off until it is branched on.
		return &sym.Value{Kind: sym.KindTest, Relation: in.Relation, Items: e.operands(in.Args), At: new(at), Sort: in.Sort, Literal: slices.Min(in.Args) < 0}
	case ir.OpAdd:
		return e.add(e.arg(0), e.arg(1))
	case ir.OpNot:
		return sym.Not(e.arg(0))
	case ir.OpConvert:
		if x := e.arg(0); in.Sort == ir.SortError && x.Kind != sym.KindError && (!x.IsZero() || in.Type.Name != "" && !in.Type.Pointer) {
			return e.Typed(e.BuildError(at, x), in.Type.Name, x)
		}
		return e.typed(e.arg(0))
	case ir.OpAssert:
		return e.assert(e.arg(0))
	case ir.OpExtract:
		if x := e.arg(0); x.Kind == sym.KindTuple && int(in.Index) < len(x.Items) {
			return x.Items[in.Index]
		}
		return e.computed(e.arg(0))
	case ir.OpClosure:
		return &sym.Value{Kind: sym.KindClosure, Func: e.arg(0).Func, Text: e.arg(0).Text, Items: e.operands(in.Args[1:])}
	case ir.OpBound:
		return &sym.Value{Kind: sym.KindBound, Call: in.Call, Items: []*sym.Value{e.arg(0)}}
	case ir.OpDefer:
		for d := e.defers; d != nil; d = d.prev {
			if d.at == at {
				return nil // deferring in a loop is taken to run the call once
			}
		}
		e.defers = &deferred{e.defers, at, e.operands(in.Args)}
	case ir.OpGo:
		(&Call{State: e.State, At: at, Callee: in.Call, Args: e.operands(in.Args)}).spawn()
	case ir.OpSend:
		at.Mark(trace.Works)
		e.Leak(at, sym.Tuple(e.operands(in.Args)...), "is sent on a channel")
		for i, v := range e.operands(in.Args) {
			if v.IsHandle(sym.Errors) {
				e.Clobber(v, i, e.Edit(at))
			}
		}
		return e.computed() // which case a select takes
	case ir.OpCompute:
		return e.computed(e.operands(in.Args)...).Lost()
	case ir.OpUnknown:
		if len(in.Args) > 0 {
			if v := e.rangeOverTable(e.arg(0)); v != nil {
				return v
			}
			e.pickAny(e.arg(0))
		}
		return e.computed(e.operands(in.Args)...)
	}
	return sym.Unknown
}

// What passes from a pointer to what it points to, and from a struct to its fields. By the latter a test
// of Result.RequeueAfter means what the branch that built the Result meant.
const (
	toTarget = trace.Flowing | trace.FromRequest
	toFields = toTarget | trace.FromFailure
)

func (e evaluator) declare() *sym.Value {
	v, in := sym.Zero, e.in
	switch {
	case in.IsArray: // its elements are the fields "0", "1" and so on
		v = e.With(v, trace.Length, sym.Int(int64(in.Index)))
	case in.Sort == ir.SortCondition && in.Type.Pointer, model.Handler(in.Type.Name) != model.NoHandler:
		v = &sym.Value{Kind: sym.KindStruct, At: new(e.at)}
	}
	variable := e.Allocate(e.at, 0, instantiate(in.Type, e.at), v)
	variable.Node.Steers = in.Sort == ir.SortJump
	return variable
}

// follow returns what a pointer that is being dereferenced points to, or nil.
func (e evaluator) follow(p *sym.Value) *sym.Node {
	if lookup := p.Provenance.Direct(trace.FromAbsent); lookup != nil && p.IsZero() && !e.isInPhase() && !e.mayHaveRuledOut(lookup) {
		e.Record(e.at, trace.NilCondition{Lookup: lookup})
	}
	return p.Address()
}

// isInPhase reports whether a field of the stored status was found to have some name in it. An earlier pass has put
// that there, and may have set any condition with it:
//
//	case Running:
//		since := meta.FindStatusCondition(w.Status.Conditions, "Deployed").LastTransitionTime
func (s *State) isInPhase() bool {
	return s.Primary.Object != nil && slices.ContainsFunc(s.TestedInStatus(), func(field *sym.Node) bool {
		names := s.Resolve(field.Symbol()).Constants()
		return names != nil && !slices.ContainsFunc(names, func(v *sym.Value) bool { return v.Kind != sym.KindString })
	})
}

// mayHaveRuledOut reports whether every path has branched on a lost value in a way that may mean that a
// condition is there: after its lookup, or to go round an edit of the status. An assertion counts as such a branch.
//
//	if !slices.Contains(found, nil) {
//	for name := range initial { setCondition(w, name, metav1.ConditionUnknown) }
func (s *State) mayHaveRuledOut(lookup *trace.Origin) bool {
	return s.Last.Behind(func(e *trace.Event) bool {
		if asserted, ok := e.What.(trace.AssertCondition); ok {
			return asserted.Lookup.At == lookup.At
		}
		took, ok := e.What.(trace.Took)
		return ok && took.IsGuess() && (lookup.At.LeadsTo(e.At) && s.isUnder(took.Branch) || took.Branch.Rejoins() && took.Branch.DidOn(1-took.Edge)&trace.EditsStatus != 0)
	})
}

func (e evaluator) fieldAddress(p *sym.Value) *sym.Value {
	addr := e.follow(p)
	if addr == nil {
		target := e.Vague(e.at)
		target.Node.Listed, addr = e.IsPeer(p), target.Address()
	}
	return addr.Select(e.in.Field).Pointer().WithOrigins(p.Provenance.Only(toTarget))
}

func (e evaluator) load(p *sym.Value) *sym.Value {
	addr := e.follow(p)
	switch {
	case addr == nil:
		return e.Vague(e.at).WithOrigins(sym.Flowing(p))
	case e.isContent(addr):
		return addr.Parent.Pointer()
	case addr.Global == model.SyntheticRequeue:
		return e.NewError(trace.Error{Step: e.Step(e.at, "", Built), Signal: true, Requeue: true})
	case addr.Global != "" && e.in.Sort == ir.SortError:
		sentinel := e.Fail(e.at, "", Built)
		sentinel.Sentinel = addr.Global
		return e.NewError(sentinel)
	}
	v := e.ReadAt(e.Load(addr), addr).WithOrigins(p.Provenance.Only(toTarget))
	if addr.Parent != nil {
		v = v.WithOrigins(e.Content(addr.Root).Provenance.Only(toFields))
	}
	if e.in.Sort == ir.SortConditions {
		v = e.ViewAt(v, addr)
	} else if e.in.Sort == ir.SortParts && v.Kind == sym.KindSymbol {
		v = cmp.Or(e.boundList(v.Node), v)
	}
	if v.Type.Name == "" {
		v = e.typed(v)
	}
	return e.Read(v, addr.Field, e.at)
}

// Read gives a value the provenance that goes with where it was read from. The field may be nil.
func (s *State) Read(v *sym.Value, f *ir.Field, at trace.Site) *sym.Value {
	var n *sym.Node
	switch v.Kind {
	case sym.KindSymbol:
		n = v.Node
	case sym.KindList:
		n = v.List.Base
	case sym.KindStatus:
		n = v.Items[0].List.Base
	}
	if n != nil && n.InStatus && !s.Primary.Owns(n) && !n.Root.Converted {
		v = v.WithOrigin(trace.Origin{Kind: trace.FromOtherStatus, Path: &n.Path, At: at})
	}
	switch fields := s.machine.Code.EventFields; {
	case f == nil:
	case f.Role == ir.RolePause:
		return v.WithOrigin(trace.Origin{Kind: trace.FromPause, At: at})
	case f.Role == ir.RoleFinalizers:
		return v.WithOrigin(trace.Origin{Kind: trace.FromFinalizers, At: at})
	case v.Kind == sym.KindSymbol && len(fields) > 0 && fields[f.Key()]:
		return v.WithOrigin(trace.Origin{Kind: trace.FromEventKind, Text: f.Name, At: at})
	}
	return v
}

// Metadata reads a field of an object's metadata, given the object or the metadata.
func (s *State) Metadata(object *sym.Value, name string, at trace.Site) *sym.Value {
	const meta = "ObjectMeta"
	v := s.Deref(object)
	if (object.Kind != sym.KindPointer || object.Node.Name != meta) && (v.Base() == nil || v.Base().Name != meta) {
		v = v.Field(meta)
	}
	if name == finalizers.Name {
		return s.Read(v.Field(name), finalizers, at)
	}
	return s.Read(v.Field(name), nil, at)
}

var finalizers = &ir.Field{Name: "Finalizers", Role: ir.RoleFinalizers}

func (e evaluator) store(p, v *sym.Value) {
	addr, in := p.Address(), e.in
	e.noteFill(addr, v)
	if addr == nil || addr.Root.Lasting && v.Kind == sym.KindSlice && !e.initializing {
		e.Leak(e.at, v, "is put where it outlives the pass")
	}
	if addr == nil || addr.Collects && e.Load(addr).IsFailure() {
		return
	} else if e.isContent(addr) {
		e.Escape(e.at, "is given content that is not followed")
	}
	if in.Args[1] < 0 || v.Kind == sym.KindTest {
		v = e.chosen(v, e.Decisions, cmp.Or(e.Decisions, &Decision{}).Prev)
	}
	if in.Sort == ir.SortConditions && v.Kind == sym.KindSlice {
		v = e.Append(&sym.List{}, v, e.Edit(e.at)).Value()
	}
	if in.Field != nil {
		if in.Field.Name == "RequeueAfter" && v.Kind == sym.KindUnknown {
			v = e.computed(v).Lost() // a name for it, which a test of the Result takes for a delay
		}
		e.machine.Semantics.Kept(e.State, in.Field, v)
		if v.IsCode() || v.Is(e.Primary.Generation) && v.At == nil && in.Field.Role != ir.RoleConditionField {
			v = v.WithSite(e.at)
		} else if in.Field.Name == "ObservedGeneration" && v.At == nil && !v.IsZero() && !v.Is(e.Primary.Generation) {
			v = v.WithSite(e.at)
		}
	}
	e.recordOverwrite(addr, v)
	if in.Field != nil && in.Field.Role == ir.RoleFinalizers {
		v = e.assignFinalizers(addr, v)
	}
	e.NoteEdit(addr, e.storedKey(), e.at)
	e.Store(addr, v, e.at)
}

func (e evaluator) add(x, y *sym.Value) *sym.Value {
	ctx := e.at.Context
	switch {
	case x.Kind == sym.KindLength && y.Kind == sym.KindInt && y.N == -1 && x.Items[0].Kind == sym.KindList && x.Items[0].List.Last != "":
		// list = append(list, c); last := &list[len(list)-1]
		return &sym.Value{Kind: sym.KindIndex, Node: e.Opaque, Text: x.Items[0].List.Last}
	case x.Kind == sym.KindIndex && y.Kind == sym.KindInt:
		return &sym.Value{Kind: sym.KindIndex, N: x.N + y.N, Node: x.Node, Text: trace.SomeType}
	case x.IsNumber() && y.Kind == sym.KindInt && (x.N < 0 || ctx.Flow.InLoop(e.at.Block) && ctx.Func.Blocks[e.at.Block].LoopHead):
		return sym.Int(x.N + y.N) // the step of a range loop, which starts at -1 and compares it at once
	case x.IsNumber() && y.IsNumber() && ctx.Func.Predicate && ctx.Func.Small():
		return sym.Int(x.N + y.N) // an index into the names of an enumeration
	case x.IsConstant() && y.IsConstant() && (x.Kind == sym.KindString || y.Kind == sym.KindString) && !ctx.Flow.InLoop(e.at.Block):
		return sym.String(x.Text + y.Text)
	case x.Kind == sym.KindString || y.Kind == sym.KindString:
		v := e.computed(x, y)
		v.Node.Composed, v.Node.NonEmpty = true, true
		return v.WithOrigins(sym.Concatenated(x, y)).Lost()
	case x.Is(e.Primary.Observed) && y.Kind == sym.KindInt:
		v := e.computed()
		v.Node.Counted = true
		return v.Lost()
	case e.Decisions != nil && y.Kind == sym.KindInt && y.N > 0:
		// A counter says what the branch that it is counted under says: if pod.Status.Ready { ready++ }
		return e.computed(x, y).WithOrigins(e.Decisions.Provenance.Only(trace.FromOtherStatus)).Lost()
	}
	return e.computed(x, y).WithOrigins(sym.Concatenated(x, y)).Lost()
}

// typed gives a value the instruction's type, if it has one.
func (e evaluator) typed(v *sym.Value) *sym.Value {
	if e.in.Type.Name == "" {
		return v
	}
	return v.WithType(e.in.Type)
}

func (e evaluator) assert(x *sym.Value) *sym.Value {
	in, code := e.in, e.machine.Code
	// payload is what the assertion finds in an error.
	payload := func() *sym.Value {
		switch {
		case in.Call != nil: // to an interface
			return x
		case len(x.Items) == 1:
			return x.Items[0]
		}
		return e.computed()
	}
	if !in.CommaOK && x.Kind == sym.KindError && in.Call == nil {
		return payload()
	} else if !in.CommaOK {
		return e.typed(x)
	}
	ok := e.Fresh(e.at, 1)
	switch typ := x.Type.Name; {
	case x.IsZero() && typ == "":
		ok = sym.Zero
	case x.Kind == sym.KindError:
		if x.Err.Type != "" && in.Type.Name != "" {
			ok = sym.Bool(x.Err.Type == in.Type.Name)
		}
		if !ok.IsZero() {
			e.Match(e.at)
		}
		return sym.Tuple(payload(), ok)
	case typ != "" && in.Type.Name != "":
		ok = sym.Bool(x.Type == in.Type)
	case typ == "" || in.Call == nil:
	case in.Call.Method == "":
		if code.Shape(typ) != nil {
			ok = sym.True
		}
	default:
		if fn, _ := code.Method(typ, in.Call.Method); fn != nil {
			ok = sym.True
		} else if code.Program.Declaring(string(typ)) != nil && code.Shape(typ) != nil {
			ok = sym.Zero
		}
	}
	if ok.IsZero() {
		return sym.Tuple(sym.Zero, sym.Zero)
	}
	return sym.Tuple(e.typed(x), ok)
}

// max knows that observedGeneration is never ahead of the generation.
func (e evaluator) max(values []*sym.Value) *sym.Value {
	rest := trace.Without(values, func(v *sym.Value) bool { return v.Is(e.Primary.Observed) })
	if len(rest) == 1 && rest[0].Is(e.Primary.Generation) {
		return rest[0]
	}
	return e.computed(values...).Lost()
}

// measuresStatus reports whether a value is the length of a list in the primary's status.
func (e evaluator) measuresStatus(v *sym.Value) bool {
	if v.Kind == sym.KindLength {
		return v.Items[0].Kind == sym.KindList && v.Items[0].List.Own
	}
	return v.Kind == sym.KindSymbol && v.Node.Name == trace.Length && v.Node.InStatus && e.Primary.Owns(v.Node)
}

// compareStatusPointer takes a status to be nil exactly if it has no conditions, which is how code uses the test:
//
//	if w.Status == nil {
//		w.Status = &WidgetStatus{}
func (e evaluator) compareStatusPointer(x, y *sym.Value) *sym.Value {
	if !y.IsZero() || x.Kind != sym.KindPointer {
		return e.computed().Lost()
	}
	status := e.Load(x.Node)
	if status.Kind == sym.KindStruct {
		return sym.Bool(e.in.Relation != ir.Equal) // it has been edited
	}
	if p := &e.Primary; e.PartAt(x.Node) == p.Status && p.Shape != nil && p.Shape.Conditions != nil {
		addr := x.Node.Mirror(p.Status, p.Conditions)
		status = &sym.Value{Kind: sym.KindLength, Items: []*sym.Value{e.ViewAt(e.Load(addr), addr)}}
	}

	return &sym.Value{Kind: sym.KindTest, Relation: e.in.Relation, Items: []*sym.Value{status, y}, At: new(e.at), Literal: true}
}

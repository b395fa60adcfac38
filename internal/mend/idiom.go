package mend

import (
	"cmp"
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/reconcilelint/reconcilelint/internal/ir"
	"github.com/reconcilelint/reconcilelint/internal/model"
	"github.com/reconcilelint/reconcilelint/internal/result"
)

// An idiom is a way to lower the top that the exit's own function shows.
type idiom struct {
	lowering step
	// sibling is the exit that does so. It is nil if the step raises the top, and is to be turned round.
	sibling *exit
	// witness is a path that stores what the step did.
	witness *result.Exit
	// write is set if the sibling does not store its lowering yet, and its own fix is to add this write.
	write *plainWrite
}

// siblingIdioms returns the ways in which other exits of the function record why they left: first
// those of the same class, the nearest first.
func (x *exit) siblingIdioms() []idiom {
	var idioms []idiom
	for _, e := range x.r.Exits {
		stored := e.Wrote && e.Stored.Top == result.TopLowered
		if !e.Judged() || !isEarly(e) || !stored && !losesLowering(e) || !holds(x.body(), e.TopReturn.Pos) {
			continue
		}
		sibling := x.exitAt(x.r, e.TopReturn)
		if sibling == nil || sibling.body() != x.body() {
			continue
		}
		switch s, _ := x.lastStep(sibling.block, e.Lowering); {
		case !s.found():
		case stored:
			idioms = append(idioms, idiom{lowering: s, sibling: sibling, witness: e})
		case sibling.every(losesLowering) && x.Exit(x.r, e.TopReturn) != nil:
			// Without this, a second run would find a sibling to follow where the first found none.
			for _, w := range x.plainWrites(s) {
				idioms = append(idioms, idiom{s, sibling, e, &w})
			}
		}
	}
	rank := func(i idiom) int {
		distance := int(max(i.sibling.ret.Pos()-x.ret.Pos(), x.ret.Pos()-i.sibling.ret.Pos()))
		if i.witness.Class != x.class() {
			distance += len(x.src.text)
		}
		return distance
	}
	slices.SortStableFunc(idioms, func(a, b idiom) int { return cmp.Compare(rank(a), rank(b)) })
	return idioms
}

// raiseIdioms returns the statements by which the function raises the top.
func (x *exit) raiseIdioms() []idiom {
	w, ok := x.ownWrite()
	if !ok {
		return nil // a first write on a failure is for the maintainer to design
	}
	i := slices.IndexFunc(x.r.Exits, func(e *result.Exit) bool { return e.Stored.Top == result.TopRaised && e.Write == w.place })
	var idioms []idiom
	for stmt := range all[ast.Stmt](x.body()) {
		for _, raise := range x.r.Raises {
			s := x.stepOf(stmt, raise)
			switch {
			case !s.found() || x.leadsTo(s.node(), w.place.Pos):
			case i >= 0:
				idioms = append(idioms, idiom{lowering: s, witness: x.r.Exits[i]})
			case x.mentions(s.node(), x.sent(w.step, w.place)):
				idioms = append(idioms, idiom{lowering: s})
			}
		}
	}
	return idioms
}

// follow writes an idiom into the exit's branch.
func (x *exit) follow(d *draft, how idiom) {
	w, copied, ok := x.writeFor(how)
	if !ok {
		d.spoilt = true
		return
	}
	changes := x.reword(d, how, w.anchor.Pos())
	var added []string
	if !copied || w.step.call != how.lowering.call {
		d.require(!x.returnsError(how.lowering.call))
		errors := x.mapError(d, how.lowering.node(), x.errorOf(how.lowering), x.errorName(), changes)
		added = append(added, d.copy(how.lowering.node(), w.anchor.Pos(), append(errors, changes...)...))
	}

	bumped := x.bumpsAlready(how, w, copied)
	switch {
	case bumped:
		d.require(len(x.r.Guards) == 0)
	case x.needsBump():
		added = append(added, x.bump(d, w))
	case bumpsOnFailure(x.r) && x.some(func(e *result.Exit) bool { return e.Stored.Generation == result.GenerationOld }):
		// The bump is in memory, and the write must be one that takes it along.
		d.require(how.witness != nil && how.witness.Stored.Generation == result.GenerationBumped)
	}
	d.require(x.paths[0].Guard == nil || !x.storesUnstamped(how.lowering))

	if copied {
		x.store(d, added, w.step, x.errorOf(w.step), changes)
	} else {
		d.insertBefore(w.anchor, added...)
	}
}

// writeFor returns the write that will store an idiom's lowering, and whether it is the sibling's,
// which is yet to be copied.
func (x *exit) writeFor(how idiom) (w write, copied, ok bool) {
	own, writes := x.ownWrite()
	if how.sibling == nil {
		return own, false, writes
	}
	theirs, _ := x.lastStep(how.sibling.block, how.witness.Write)
	if writes {
		stores := own.place == how.witness.Write || x.mentions(how.lowering.node(), x.sent(own.step, own.place))
		return own, false, stores && !x.leadsTo(how.lowering.node(), how.witness.Write.Pos)
	}
	if x.returnsWork() || slices.ContainsFunc(x.block, func(s ast.Stmt) bool { return x.some(func(e *result.Exit) bool { return x.leadsTo(s, e.Write.Pos) }) }) {
		return write{}, false, false
	}
	if how.write != nil {
		return how.write.write, true, true
	}
	if how.witness.WroteAfter {
		// This exit only lacks the write because it changes nothing, if its caller cannot tell the two apart.
		from, to := min(x.ret.Pos(), how.sibling.ret.Pos()), max(x.ret.Pos(), how.sibling.ret.Pos())
		deferred := has(x.body(), func(s *ast.DeferStmt) bool { return from < s.Pos() && s.Pos() < to })
		alike := how.witness.Class == x.class() && how.sibling.returnsNil() == x.returnsNil() && !x.some(func(e *result.Exit) bool { return e.WroteAfter })
		return write{place: how.witness.Write, anchor: x.ret}, false, alike && !deferred
	}
	return write{how.witness.Write, theirs, x.ret}, true, theirs.call != nil
}

// bumpsAlready reports whether the steps that are copied, or the caller that writes, see to the bump.
func (x *exit) bumpsAlready(how idiom, w write, copied bool) bool {
	if how.write != nil && copied {
		return how.write.bumps
	}
	e := how.witness
	if e == nil || e.Stored.Generation != result.GenerationBumped {
		return false
	}
	if how.sibling == nil {
		return false // a helper may bump only when it raises
	}
	return x.leadsTo(how.lowering.node(), e.Bump.Pos) || copied && x.leadsTo(w.step.call, e.Bump.Pos) ||
		e.WroteAfter && e.Write == w.place && !x.leadsTo(x.body(), e.Bump.Pos) && x.every(func(own *result.Exit) bool { return !own.Wrote })
}

// storesUnstamped reports whether a step's condition has no generation, where no other failure has
// that fault. Behind a guard it would be a finding of its own.
func (x *exit) storesUnstamped(s step) bool {
	if slices.ContainsFunc(x.r.Exits, func(e *result.Exit) bool {
		return e.Judged() && e.Class == result.Failure && e.Guard != nil && e.Unstamped
	}) {
		return false
	}
	return !x.r.Conditions.Stamped.IsValid() || slices.ContainsFunc(x.r.Conditions.Unstamped, func(l result.Literal) bool { return x.leadsTo(s.node(), l.At.Pos) })
}

// A plainWrite is a status write elsewhere in the function that edits no condition itself.
type plainWrite struct {
	write
	bumps bool
}

// plainWrites returns the writes of the function that would store a lowering, those of early exits first.
func (x *exit) plainWrites(lowering step) []plainWrite {
	var early, others []plainWrite
	for _, e := range x.r.Exits {
		if !e.Judged() || !e.Wrote || e.Stored.Top != result.TopLowered && e.Stored.Top != result.TopRaised {
			continue
		}
		for stmt := range all[ast.Stmt](x.body()) {
			s := x.stepOf(stmt, e.Write)
			if s.call == nil || x.leadsToAny(s.call, x.r.Raises) || x.lowers(s.call) {
				continue
			}
			if _, body := x.src.pathOf(stmt).function(); body != x.body() || x.isInit(stmt) {
				continue
			}
			if s.direct && !x.mentions(lowering.stmt, x.sent(s, e.Write)) || !s.direct && !x.sharesObject(s.call, lowering.stmt) {
				continue
			}
			w := plainWrite{write{e.Write, s, x.ret}, e.Stored.Generation == result.GenerationBumped && x.leadsTo(s.call, e.Bump.Pos)}
			if list, _ := x.src.pathOf(stmt).statement(); isEarly(e) && list[len(list)-1].Pos() == e.TopReturn.Pos {
				early = append(early, w)
			} else {
				others = append(others, w)
			}
		}
	}
	return append(early, others...)
}

func (x *exit) isInit(stmt ast.Stmt) bool {
	list, i := x.src.pathOf(stmt).statement()
	return list[i] != stmt
}

func (x *exit) lowers(n ast.Node) bool {
	return slices.ContainsFunc(x.r.Exits, func(e *result.Exit) bool { return x.leadsTo(n, e.Lowering.Pos) })
}

func (x *exit) sharesObject(a, b ast.Node) bool {
	return has(a, func(id *ast.Ident) bool {
		v := x.variable(id)
		return v != nil && x.holdsStatus(v) && x.mentions(b, v)
	})
}

// holdsStatus reports whether a variable is an object, or a scope with the primary in a field.
func (x *exit) holdsStatus(v *types.Var) bool {
	if model.IsObjectLike(v.Type()) {
		return true
	}
	s := model.Struct(v.Type())
	return s != nil && slices.ContainsFunc(slices.Collect(s.Fields()), func(f *types.Var) bool { return isPrimary(x.r, f.Type()) })
}

// errorOf returns the error that is known not to be nil at a step, or nil.
func (x *exit) errorOf(s step) *types.Var { return x.failedAt(x.src.pathOf(s.stmt)) }

func (x *exit) errorName() string {
	if x.err == nil {
		return ""
	}
	return x.err.Name()
}

// mapError returns the changes that put this exit's error, as a value, where a sibling's code has its own.
func (x *exit) mapError(d *draft, n ast.Node, theirs *types.Var, value string, changes []span) []span {
	var spans []span
	for id := range all[*ast.Ident](n) {
		v := x.variable(id)
		if v == nil || !model.IsError(v.Type()) || holds(n, v.Pos()) || covered(changes, id) {
			continue
		}
		text := value
		if _, selected := x.src.pathOf(id)[1].(*ast.SelectorExpr); selected {
			text = x.errorName()
		}
		// Any other error variable may be nil here, or hidden by one that the copy declares.
		shadow := x.lookup(x.errorName(), id.Pos())
		d.require(v == theirs && text != "" && (shadow == nil || !holds(n, shadow.Pos())))
		d.require(x.err == nil || types.AssignableTo(x.err.Type(), v.Type()))
		spans = append(spans, replacing(id, text))
	}
	return spans
}

// returnedError returns the error that the return gives, or nil if it gives none or does not spell it out.
func (x *exit) returnedError() ast.Expr {
	results := x.results()
	if len(results) == 0 || len(results) != len(x.ret.Results) || !model.IsError(x.typeOf(results[len(results)-1])) {
		return nil
	}
	return x.ret.Results[len(results)-1]
}

func (x *exit) returnsNil() bool { return x.returnedError() != nil && x.isNil(x.returnedError()) }

func (x *exit) returnsNewError() bool {
	call, ok := x.returnedError().(*ast.CallExpr)
	return ok && x.does(call, ir.NewError)
}

// results returns the type of each result of the exit's function.
func (x *exit) results() []ast.Expr {
	var types []ast.Expr
	if typ, _ := x.path.function(); typ.Results != nil {
		for _, f := range typ.Results.List {
			types = append(types, slices.Repeat([]ast.Expr{f.Type}, max(1, len(f.Names)))...)
		}
	}
	return types
}

func (m *Mender) returnsError(call *ast.CallExpr) bool {
	if call == nil || m.signature(call) == nil {
		return false
	}
	results := m.signature(call).Results()
	return results.Len() > 0 && model.IsError(results.At(results.Len()-1).Type())
}

// maxCopiedLines keeps a fix from repeating what ought to be a helper, such as a retry loop.
const maxCopiedLines = 12

// store adds statements before the return, and then a copy of a write, whose own error is handled as
// it is where it stands if that fits here.
func (x *exit) store(d *draft, added []string, s step, theirs *types.Var, changes []span) {
	copyOf := func(n ast.Node, value string) string {
		d.require(x.src.line(n.End())-x.src.line(n.Pos()) < maxCopiedLines && !has(n, anyNode[*ast.FuncLit]))
		return d.copy(n, x.ret.Pos(), append(x.mapError(d, n, theirs, value, changes), changes...)...)
	}
	passesError := func(n ast.Node) bool {
		return has(n, func(id *ast.Ident) bool {
			_, selected := x.src.pathOf(id)[1].(*ast.SelectorExpr)
			return theirs != nil && x.variable(id) == theirs && !selected && !covered(changes, id)
		})
	}
	switch stmt := s.stmt.(type) {
	case *ast.ExprStmt:
		d.insertBefore(x.ret, append(added, copyOf(stmt, x.errorName()))...)
		return
	case *ast.AssignStmt:
		if !slices.ContainsFunc(stmt.Lhs, func(e ast.Expr) bool { return !isBlank(e) }) {
			d.insertBefore(x.ret, append(added, copyOf(stmt, x.errorName()))...)
			return
		}
	case *ast.IfStmt:
		init, declares := stmt.Init.(*ast.AssignStmt)
		if declares && init.Tok == token.DEFINE && stmt.Else == nil && x.failedIn(stmt.Cond) != nil && (x.err != nil || !passesError(stmt)) {
			d.insertBefore(x.ret, append(added, copyOf(stmt, x.errorName()))...)
			return
		}
	case *ast.ReturnStmt:
		last, own := stmt.Results[len(stmt.Results)-1], x.returnedError()
		if !holds(last, s.call.Pos()) || !passesError(last) || own == nil || x.isNil(own) {
			break
		}
		// The write is joined with the error, or is a helper that is handed the error and returns it.
		text := x.src.spliced(x.ret, []span{replacing(own, copyOf(last, x.src.of(own)))})
		if len(stmt.Results) < len(x.ret.Results) {
			text = "return " + copyOf(last, x.src.of(own))
			d.require(!slices.ContainsFunc(x.ret.Results[:len(x.ret.Results)-1], func(e ast.Expr) bool { return !x.isZero(e) }))
		}
		d.require(len(x.src.commentsIn(x.ret)) == 0 && (x.err == nil || x.mentions(own, x.err)))
		d.insertBefore(x.ret, added...)
		d.rewrite(x.ret, text)
		return
	}
	// A helper that is handed the error may return it, which would change what this exit returns.
	d.require(!passesError(s.call))
	d.insertBefore(x.ret, append(added, x.checked(d, copyOf(s.call, x.errorName()), s.call))...)
}

// checked returns a statement that makes a call, and leaves with its error if it has one.
func (x *exit) checked(d *draft, text string, call *ast.CallExpr) string {
	results := x.results()
	if !x.returnsError(call) || len(results) == 0 || !model.IsError(x.typeOf(results[len(results)-1])) {
		d.spoilt = true
		return ""
	}
	name, blanks, zeros := "err", "", ""
	if x.lookup(name, x.ret.Pos()) != nil {
		name = "statusErr"
	}
	for range x.signature(call).Results().Len() - 1 {
		blanks += "_, "
	}
	for _, result := range results[:len(results)-1] {
		zeros += x.zero(d, result) + ", "
	}
	return "if " + blanks + name + " := " + text + "; " + name + " != nil {\nreturn " + zeros + name + "\n}"
}

func (x *exit) zero(d *draft, typ ast.Expr) string {
	t := x.typeOf(typ)
	_, isStruct := t.Underlying().(*types.Struct)
	_, isParameter := t.(*types.TypeParam)
	switch {
	case isStruct:
		return d.copy(typ, x.ret.Pos()) + "{}"
	case isBasic(t, types.IsBoolean):
		return "false"
	case isBasic(t, types.IsNumeric):
		return "0"
	case isBasic(t, types.IsString):
		return `""`
	}
	d.require(isReference(t) && !isParameter)
	return "nil"
}

func (x *exit) isZero(e ast.Expr) bool {
	lit, ok := e.(*ast.CompositeLit)
	return ok && len(lit.Elts) == 0 || x.isNil(e)
}

package deletion

import (
	"slices"
	"strings"

	"github.com/reconcilelint/reconcilelint/internal/engine/interp"
	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
	"github.com/reconcilelint/reconcilelint/internal/engine/kube"
	"github.com/reconcilelint/reconcilelint/internal/engine/model"
	"github.com/reconcilelint/reconcilelint/internal/engine/sym"
	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
)

// get reads an object, which may overwrite a copy of the primary that has edits.
func (m *Model) get(c *interp.Call) []*interp.State {
	if s := c.State; m.isCopy(s, c.Object()) && m.Primary.Identifies(c.Operand()) {
		m.drop(s, m.listIn(s, c.Object()), trace.DroppedByGet, c.At)
	} else if m.isCopy(s, c.Object()) {
		m.lose(s, c.At)
	}
	out, _ := m.Model.Call(c)
	return out
}

func (m *Model) listIn(s *interp.State, object *sym.Value) *list {
	return m.listOf(finalizersIn(s.Deref(object)))
}

// drop notes that the edits of a list, which may be nil, are passed over.
func (m *Model) drop(s *interp.State, l *list, by trace.DropKind, at trace.Site) {
	if l != nil {
		for _, e := range m.changes(s, m.stored(s), l) {
			of(s).dropped = true
			s.Record(at, trace.DropFinalizer{FinalizerEdit: e, By: by})
		}
	}
}

// write makes a write of the primary, and reports false for that of another object.
func (m *Model) write(c *interp.Call) ([]*interp.State, bool) {
	s, object, effect := c.State, c.Object(), c.Model().Effect
	is, may := m.NamesPrimary(c)
	if effect == ir.PatchByName {
		is = c.Callee.Result.Name == m.Primary.Shape.Name
	}
	switch {
	case kube.IsDryRun(c):
		return nil, false
	case m.isCopy(s, object) && (effect == ir.Create || !m.Primary.Identifies(s.Metadata(object, "Name", c.At))):
		m.entrust(s, c.At) // the copy is the start of another object
		return nil, false
	case effect == ir.Create:
		return nil, false
	case !is:
		if may && effect != ir.Delete && m.isWaiting(s) {
			m.entrust(s, c.At)
		}
		return nil, false
	}
	switch effect {
	case ir.Delete:
		return c.Succeed(), true
	case ir.Housekeeping:
		return m.ensure(c), true
	case ir.CreateOrUpdate, ir.CreateOrPatch:
		return m.mutate(c), true
	case ir.SubUpdate, ir.SubPatch, ir.UpdateStatus:
		s.Record(c.At, trace.SendStatus{})
		if strings.HasPrefix(string(m.Primary.Shape.Name), "k8s.io/api/") {
			m.entrust(s, c.At) // unlike a custom resource's, the endpoint of a built-in kind may take metadata
		} else {
			m.drop(s, m.listIn(s, object), trace.DroppedByStatusWrite, c.At)
		}
	case ir.PatcherPatch:
		m.patchWithHelper(c)
		return c.Succeed(), true // it sends copies
	case ir.PatchByName:
		if c.Operand().IsZero() {
			m.patch(s, sym.Unknown, c.Arg(c.Model().Object+2), c.At)
		}
		return m.reply(c, sym.Unknown), true
	case ir.Apply:
		m.entrust(s, c.At)
	default:
		if effect == ir.Update && c.Name() == "Patch" {
			m.patch(s, object, c.Arg(c.Model().Object+1), c.At)
		} else if m.isCopy(s, object) {
			m.send(s, nil, m.listIn(s, object), c.At)
		} else {
			m.entrust(s, c.At)
		}
	}
	return m.reply(c, object), true
}

// reply returns from a write. The reply is returned, or else decoded into the object.
func (m *Model) reply(c *interp.Call, object *sym.Value) []*interp.State {
	s := c.State
	if len(c.Callee.Results) > 1 {
		return c.Succeed(s.Allocate(c.At, 0, c.Callee.Result, of(s).Stored))
	}
	if addr := addressIn(object); addr != nil && m.isCopy(s, object) && !of(s).entrusted {
		s.Put(addr, finalizersIn(of(s).Stored), s.Edit(c.At))
	}
	return c.Succeed()
}

// entrust notes a write of which it is not known what it holds.
func (m *Model) entrust(s *interp.State, at trace.Site) {
	if m.isWaiting(s) {
		s.Record(at, trace.Entrust{MayStore: true})
		of(s).entrusted = true
	}
}

func (m *Model) patch(s *interp.State, object, patch *sym.Value, at trace.Site) {
	var base, sent *list
	switch {
	case patch.IsHandle(sym.MergeFrom):
		base, sent = m.listIn(s, patch.Items[0]), m.listIn(s, object)
	case patch.IsHandle(sym.Diff):
		base, sent = m.listIn(s, patch.Items[0]), m.listIn(s, patch.Items[1])
	case patch.IsHandle(sym.Fields, sym.Encoded):
		base, sent = m.stored(s), m.listIn(s, patch.Items[0])
	}
	if base == nil || sent == nil {
		m.entrust(s, at)
		return
	}
	m.send(s, base, sent, at)
}

// patchWithHelper runs the patch helper of Flux, Cluster API or lib-common.
func (m *Model) patchWithHelper(c *interp.Call) {
	s, patcher := c.State, c.Arg(ir.Receiver)
	if !patcher.IsHandle(sym.Patcher, sym.SerialPatcher) {
		m.entrust(s, c.At)
		return
	}
	m.patch(s, c.Object(), sym.NewHandle(sym.MergeFrom, s.Load(patcher.Node)), c.At)
	if patcher.Handle == sym.SerialPatcher {
		s.SetContent(patcher.Node, s.Deref(c.Object()))
	}
}

// send stores a list. With a base, that is only so if the two differ, as a patch holds the list whole or not at all.
func (m *Model) send(s *interp.State, base, l *list, at trace.Site) {
	p, stored := of(s), m.stored(s)
	switch {
	case l == nil || stored == nil:
		m.lose(s, at)
		return
	case base != nil && !m.differ(s, base, l):
		m.drop(s, l, trace.DroppedByPatchBase, at)
		s.Record(at, trace.WriteMetadata{})
		return
	}
	changes := m.changes(s, stored, l)
	for _, e := range changes {
		if !slices.Contains(p.edits, e) { // the list was made for a patch, or a copy was emptied
			m.note(s, e)
		}
	}
	s.Record(at, trace.WriteMetadata{})
	for _, e := range changes {
		other := func(name trace.FinalizerName) bool { return name != e.Name && p.holds(stored, name) == trace.Yes }
		s.Record(at, trace.StoreFinalizer{FinalizerEdit: e, Deleting: p.Deleting, Alone: !slices.ContainsFunc(m.names, other)})
		// A copy from before an earlier write would be refused, so it takes nothing back.
		stored = m.with(stored, e)
	}
	if p.Deleting == trace.Maybe && slices.ContainsFunc(changes, func(e trace.FinalizerEdit) bool { return e.Adds }) {
		p.Deleting = trace.No // or the API server would have refused the new finalizer
	}
	p.Stored = s.Replace(p.Stored, m.Primary.Object.Descend(objectMeta, finalizersField), stored.node.Symbol(), s.Edit(at))
}

// ensure runs a library's function that makes an edit and stores it. Crossplane's hold the name themselves.
// Cluster API's is given it, leaves a deleting object alone, and says whether it added anything.
func (m *Model) ensure(c *interp.Call) []*interp.State {
	s, addr := c.State, addressIn(c.Object())
	e := trace.FinalizerEdit{Adds: model.UseOfList(c.Name()) == model.AddsToList, At: c.At}
	if addr == nil {
		return c.Succeed()
	}
	why := trace.Origin{Kind: trace.FromFinalizers, At: c.At}
	var out []*interp.State
	if name := c.Arg(c.Model().Object + 1); len(c.Callee.Results) > 1 {
		deleting := m.splitByDeletion(s, c.At)
		e.Name = nameOf(s, name)
		if s := deleting[1].State; s != nil {
			out = s.Return(c.Results(sym.Zero, sym.Zero.WithOrigin(why)))
		}
		if s = deleting[0].State; s == nil {
			return out
		}
	}
	for edge, taken := range m.edit(s, addr, e).Taken {
		s := taken.State
		if edge == 0 {
			m.send(s, nil, m.listOf(s.Load(addr)), c.At)
		}
		out = append(out, s.Return(c.Results(sym.Zero, sym.Bool(edge == 0).WithOrigin(why)))...)
	}
	return out
}

// mutate is CreateOrUpdate of the primary, which fetches it before the callback runs.
func (m *Model) mutate(c *interp.Call) []*interp.State {
	s, object := c.State, c.Object()
	m.drop(s, m.listIn(s, object), trace.DroppedByGet, c.At)
	s.Put(object.Address(), of(s).Stored, s.Edit(c.At))
	out := s.Return(sym.Zero)
	if !c.Operand().IsZero() {
		out = s.Callback(c.At, c.Operand(), nil, object)
	}
	for _, s := range out {
		if s.Result.Kind == sym.KindError {
			s.Result = sym.Tuple(sym.Unknown, s.Result)
			continue
		}
		m.send(s, nil, m.listIn(s, object), c.At)
		s.Result = sym.Tuple(sym.Unknown, sym.Zero)
	}
	return out
}

package kube

import (
	"github.com/reconcilelint/reconcilelint/internal/engine/interp"
	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
	"github.com/reconcilelint/reconcilelint/internal/engine/sym"
	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
)

const resourceVersion = "ResourceVersion"

func versionIn(object *sym.Value) *sym.Value { return object.Field(objectMeta).Field(resourceVersion) }

// newVersion gives the stored primary the resourceVersion of a write that may have changed it.
func newVersion(s *interp.State, at trace.Site) {
	version := sym.NewHandle(sym.Version, StoredStatus(s))
	version.Node, version.At = s.RootAt(at, 0), &at
	replaceStored(s, s.Primary.Object.Descend(objectMeta, resourceVersion), version, at)
}

// takeVersion puts the stored resourceVersion in the copy at an address, as a reply does.
func takeVersion(s *interp.State, addr *sym.Node, at trace.Site) {
	if version := versionIn(Of(s).Stored); !s.Same(version, versionIn(s.Load(addr))) {
		s.Put(addr.Descend(objectMeta, resourceVersion), version, s.Edit(at))
	}
}

// outdated looks at a copy that is sent with an Update. If an earlier write has outdated its resourceVersion,
// it records so, and returns the status that goes with that version. Otherwise it returns nil.
func (k *Model) outdated(s *interp.State, addr *sym.Node, at trace.Site) *sym.Value {
	var status *sym.Value
	switch sent, stored := versionIn(s.Load(addr)), versionIn(Of(s).Stored); {
	case !stored.IsHandle(sym.Version):
	case sent.IsHandle(sym.Version) && sent.Node != stored.Node:
		status = sent.Items[0]
	case sent.Is(k.Primary.Object.Descend(objectMeta, resourceVersion)):
		status = k.Primary.Status.Symbol()
	}
	if status != nil {
		s.Record(at, trace.OutdatedUpdate{By: *versionIn(Of(s).Stored).At})
	}
	return status
}

// updateStatus stores the status of the copy at an address. An outdated copy is only accepted if the writes
// since changed nothing, so it can add its own edits, and never takes theirs back:
//
//	r.Status().Update(ctx, lowered(w.DeepCopy()))
//	w.Status.Message = err.Error()
//	r.Status().Update(ctx, w)
func (k *Model) updateStatus(s *interp.State, addr *sym.Node, at trace.Site) {
	status := statusAt(s, addr)
	if base := k.outdated(s, addr, at); base != nil {
		status = patch{byType: true}.apply(s, StoredStatus(s), base, status, k.Primary.Status)
	}
	k.writeStatus(s, status, nil, at)
}

// update is a plain Update or Patch. The server ignores a status that is a subresource.
func (k *Model) update(c *interp.Call) []*interp.State {
	if !k.isPrimary(c) {
		return k.writeOther(c, c.Object(), true)
	}
	s, addr := c.State, c.Object().Address()
	if !k.Subresource {
		k.writeStatus(s, statusAt(s, addr), nil, c.At)
		return replyWithStored(c)
	}
	// Such a write adds a finalizer, a label or a default. If it fails, so would one of the status.
	step, failed := startWrite(c, interp.Housekeeping)
	if s.Wrote(step); c.Model().Effect == ir.UpdateCopy {
		refresh(s, addr, trace.ByUpdateCopy, c.At)
	} else {
		refresh(s, addr, trace.ByUpdate, c.At)
	}
	return append(replyWithStored(c), failed...)
}

// replyWithStored returns from a write, with a new copy of the primary if it returns one.
func replyWithStored(c *interp.Call) []*interp.State {
	if len(c.Callee.Results) > 1 {
		return c.Succeed(c.State.Allocate(c.At, 0, c.Callee.Result, Of(c.State).Stored))
	}
	return c.Succeed()
}

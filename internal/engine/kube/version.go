package kube

import (
	"github.com/reconcilelint/reconcilelint/internal/engine/interp"
	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
	"github.com/reconcilelint/reconcilelint/internal/engine/sym"
	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
)

const resourceVersion = "ResourceVersion"

func versionIn(object *sym.Value) *sym.Value { return object.Field(objectMeta).Field(resourceVersion) }

// newVersion gives the stored primary the resourceVersion of a status write that may have changed it.
func newVersion(s *interp.State, at trace.Site) {
	version := sym.NewHandle(sym.Version, StoredStatus(s))
	version.Node = s.RootAt(at, 0)
	replaceStored(s, s.Primary.Object.Descend(objectMeta, resourceVersion), version, at)
	outdate(s, trace.Outdate{Status: true}, at)
}

// outdate notes a write in the resourceVersion of every copy of the primary. It comes before the reply, which
// makes one copy current again. The note is an origin, because that outlasts a join with paths that did not write.
func outdate(s *interp.State, write trace.Outdate, at trace.Site) {
	s.Record(at, write)
	origin := trace.Origin{Kind: trace.FromOldVersion, Path: s.RootAt(at, 0).AsPath(), At: at}
	// Versions that are not followed are compared by identity, so copies that shared one must go on doing so.
	outdated := map[*sym.Value]*sym.Value{}
	var mark func(*sym.Value) *sym.Value
	mark = func(v *sym.Value) *sym.Value {
		if v.Base() != s.Primary.Object {
			for _, f := range v.Fields {
				if x := mark(f.Value); x != f.Value {
					v = s.With(v, f.Name, x)
				}
			}
			return v
		}
		version := versionIn(v)
		if version.Constants() != nil {
			return v // it has been cleared
		}
		if outdated[version] == nil {
			outdated[version] = version.WithOrigin(origin)
		}
		return s.With(v, objectMeta, s.With(v.Field(objectMeta), resourceVersion, outdated[version]))
	}
	for root, v := range s.Variables {
		s.SetContent(root, mark(v))
	}
}

// takeVersion puts the stored resourceVersion in the copy at an address, as a reply does.
func takeVersion(s *interp.State, addr *sym.Node, at trace.Site) {
	if version := versionIn(Of(s).Stored); version != versionIn(s.Load(addr)) {
		s.Put(addr.Descend(objectMeta, resourceVersion), version, s.Edit(at))
	}
}

// sendVersion records the writes that have outdated the copy at an address, which is sent with an Update.
func sendVersion(s *interp.State, addr *sym.Node, at trace.Site) {
	for _, write := range versionIn(s.Load(addr)).Provenance.Only(trace.FromOldVersion) {
		s.Record(at, trace.OutdatedUpdate{By: write.At})
	}
}

// olderStatus returns the status that goes with the resourceVersion of the copy at an address, if every path has
// written another since. Otherwise it returns nil.
func (k *Model) olderStatus(s *interp.State, addr *sym.Node) *sym.Value {
	switch sent, stored := versionIn(s.Load(addr)), versionIn(Of(s).Stored); {
	case !stored.IsHandle(sym.Version):
	case sent.IsHandle(sym.Version) && sent.Node != stored.Node:
		return sent.Items[0]
	case sent.Is(k.Primary.Object.Descend(objectMeta, resourceVersion)):
		return k.Primary.Status.Symbol()
	}
	return nil
}

// updateStatus stores the status of the copy at an address. An outdated copy is only accepted if the writes
// since changed nothing, so it can add its own edits, and never takes theirs back:
//
//	r.Status().Update(ctx, lowered(w.DeepCopy()))
//	w.Status.Message = err.Error()
//	r.Status().Update(ctx, w)
func (k *Model) updateStatus(s *interp.State, addr *sym.Node, at trace.Site) {
	sendVersion(s, addr, at)
	status := statusAt(s, addr)
	if base := k.olderStatus(s, addr); base != nil {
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
	returnsCopy := c.Model().Effect == ir.UpdateCopy
	if returnsCopy || c.Name() == "Update" { // a patch holds no resourceVersion unless it is asked to
		sendVersion(s, addr, c.At)
	}
	if !k.Subresource {
		before := StoredStatus(s)
		k.writeStatus(s, statusAt(s, addr), nil, c.At)
		if outdate(s, trace.Outdate{Status: !s.Same(before, StoredStatus(s)), Rest: true}, c.At); !returnsCopy {
			takeVersion(s, addr, c.At)
		}
		return replyWithStored(c)
	}
	// Such a write adds a finalizer, a label or a default. If it fails, so would one of the status.
	step, failed := startWrite(c, interp.Housekeeping)
	if !isDryRun(c) {
		outdate(s, trace.Outdate{Rest: true}, c.At)
	}
	if s.Wrote(step); returnsCopy {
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

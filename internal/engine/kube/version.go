package kube

import (
	"github.com/reconcilelint/reconcilelint/internal/engine/interp"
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

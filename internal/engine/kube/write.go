package kube

import (
	"slices"

	"github.com/reconcilelint/reconcilelint/internal/engine/interp"
	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
	"github.com/reconcilelint/reconcilelint/internal/engine/sym"
	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
)

// writeStatus stores a status. The patch that it came from may be nil.
func (k *Model) writeStatus(s *interp.State, status *sym.Value, from *trace.Patch, at trace.Site) {
	o, before := Of(s), StoredStatus(s)
	if status.Base() != k.Primary.Status {
		k.Stored(s, at, k.Primary.Status, before, status) // a status built from nothing was not seen being edited
	}
	k.WritesStatus = true
	reach(s, at, trace.ToWrite)
	s.Record(at, trace.WriteStatus{Before: s.Expose(before), After: s.Expose(status), Patch: from})
	o.WriteAt, o.Changed, o.Stored = &at, o.Changed || !s.Same(before, status), s.With(o.Stored, "Status", status)
	// What an Update leaves as it was may have been edited in another copy.
	o.edits = trace.Without(o.edits, func(part *sym.Node) bool {
		return from != nil || slices.Contains(o.undone, part) || !s.SameAt(status, before, part)
	})
	o.undone, o.moved, o.applied = nil, true, nil
}

// A patch is what differs between a base and a status.
type patch struct {
	base, status *sym.Value
	baseAt       trace.Site
	// byType is set if conditions are merged by type, as patch helpers and server-side apply do. A JSON
	// merge patch replaces a list whole.
	byType bool
}

// An application is a status that a field manager has applied.
type application struct{ manager, status *sym.Value }

// applyStatus is server-side apply of a status that was built from nothing. The server removes what the same
// manager applied before, and now leaves out.
func (k *Model) applyStatus(c *interp.Call, status *sym.Value) {
	s, p, manager := c.State, k.Primary, fieldManager(c)
	if last := Of(s).applied; last != nil && s.Same(last.manager, manager) {
		replaceStored(s, p.Status, patch{byType: true}.apply(s, StoredStatus(s), last.status, status, p.Status), c.At)
	}
	k.patchStatus(s, patch{base: sym.Zero, status: status, baseAt: c.At, byType: true}, c.At)
	Of(s).applied = &application{manager, status}

	// Who owns what an earlier pass stored is not known. So nothing may be claimed of an old Ready=True,
	// unless that is sent again.
	if stored := StoredConditions(s); p.Ready != "" && stored.Get(p.Ready).Set == 0 && s.AsList(s.Part(status, p.Conditions)).Base != p.Conditions {
		ready := stored.Get(p.Ready)
		ready.Old = ready.Old&^ir.True | ir.Absent
		replaceStored(s, p.Conditions, stored.With(ready).Value(), c.At)
	} else if p.ReadyField != nil && s.Part(StoredStatus(s), p.ReadyField).Is(p.ReadyField) && !s.Part(status, p.ReadyField).Is(p.ReadyField) {
		replaceStored(s, p.ReadyField, sym.Unknown, c.At)
	}
}

// mergeStatus sends a status, as it encodes, as a JSON merge patch. What its tags leave out stays as stored:
//
//	w.Status.Ready = false // `json:"ready,omitempty"`
//	return r.Status().Patch(ctx, w, client.Merge)
func (k *Model) mergeStatus(c *interp.Call, status *sym.Value) {
	s, p := c.State, k.Primary
	if status.Base() == p.Status {
		k.writeStatus(s, withoutOmitted(s, StoredStatus(s), status, p.Status), &trace.Patch{Status: s.Expose(status), BaseAt: c.At}, c.At)
		return
	}
	k.patchStatus(s, patch{base: sym.Zero, status: status, baseAt: c.At}, c.At)
	if p.ReadyField != nil && !omitsZero(p.ReadyField) && s.Part(status, p.ReadyField).IsZero() {
		replaceStored(s, p.ReadyField, sym.Zero, c.At)
	}
}

func omitsZero(part *sym.Node) bool { return part.Field != nil && part.Field.OmitsZero }

// withoutOmitted returns a version of a part, with what is stored in place of the fields that are not encoded.
func withoutOmitted(s *interp.State, stored, v *sym.Value, part *sym.Node) *sym.Value {
	if v.IsZero() && omitsZero(part) {
		return stored
	}
	for _, f := range v.Fields {
		if x := withoutOmitted(s, stored.Field(f.Name), f.Value, part.Child(f.Name)); x != f.Value {
			v = s.With(v, f.Name, x)
		}
	}
	return v
}

func (k *Model) patchStatus(s *interp.State, p patch, at trace.Site) {
	primary, stored := k.Primary, StoredStatus(s)
	patched := p.apply(s, stored, p.base, p.status, primary.Status)
	if set := Of(s).GenerationAt; set != nil && primary.Observed != nil && s.Part(p.base, primary.Observed).Is(primary.Generation) {
		k.PatchBases[*set] = p.baseAt
	}
	if p.status.Base() != primary.Status && patched.MayBeStruct() {
		editor{k, s, at, false}.fields(primary.Status, stored, patched) // it was not seen being edited
	}
	from := &trace.Patch{Status: s.Expose(p.status), BaseAt: p.baseAt}
	if !p.base.IsZero() {
		from.Base = s.Expose(p.base)
	}
	k.writeStatus(s, patched, from, at)
}

// apply returns a part as it is stored after the patch, given its three versions.
func (p patch) apply(s *interp.State, stored, base, status *sym.Value, part *sym.Node) *sym.Value {
	isList := part == s.Primary.Conditions
	switch {
	case s.Same(base, status):
		return stored
	case isList && s.AsList(base).MayBeSame(s.AsList(status)) && !s.Same(base, stored):
		return s.AsList(stored).Opened().Value() // whether the patch holds the list is not known
	case isList && p.byType:
		from, to, out := s.AsList(base), s.AsList(status), s.AsList(stored)
		if to.Open || from.Base != to.Base {
			return status
		}
		for _, name := range sym.Types(from, to) {
			if c := to.Get(name); !sym.SameCondition(c, from.Get(name)) {
				out = out.With(c)
			}
		}
		return out.Value()
	case status.Kind == sym.KindStruct && base.MayBeStruct() && base.Base() == status.Base() && stored.MayBeStruct():
		for _, name := range sym.FieldNames(base, status) {
			stored = s.With(stored, name, p.apply(s, stored.Field(name), base.Field(name), status.Field(name), part.Child(name)))
		}
		return stored
	}
	return status
}

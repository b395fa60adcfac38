package sym

import (
	"cmp"
	"slices"

	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
	"github.com/reconcilelint/reconcilelint/internal/engine/model"
	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
)

// A Keyer hashes a Memory and the values that go with it. States with equal keys are joined, so what a
// key leaves out is what the engine gives up telling apart. The small numbers below are only labels.
type Keyer struct {
	// Exempt is set if nothing is claimed of the status, so that only what steers the paths counts.
	Exempt bool
	// Looseness says how much more is given up in a crowd. With FirstError, only the first error keeps states apart.
	// Errors counts those that have been met.
	Looseness  Looseness
	FirstError bool
	Errors     int

	m    *Memory
	heap Hash
	live int
	// muted is set while something is hashed that the looseness leaves out.
	muted bool
	// into, if set, collects the variables that are met, in place of their being visited.
	into *Digest
	// conditions, if set, sums up those that have certainly been written.
	conditions *uint64
}

// A Looseness is what a key leaves out besides.
type Looseness uint8

// The degrees of looseness.
const (
	Tight            Looseness = iota
	WithoutElements            // the elements of slices, and what they lead to
	WithoutVariables           // all but the errors in any variable that is no copy of the primary
)

// A Digest is the hash of a struct or a frame, with the variables that it points to.
type Digest struct {
	quiet, exempt bool
	hash          Hash
	references    []reference
}

type reference struct {
	root  *Node
	quiet bool
}

// Keyer starts a traversal of the variables.
func (m *Memory) Keyer(exempt bool) *Keyer {
	m.visit++
	for _, c := range m.heap {
		c.root.held, c.root.heldAt = c.value, m.visit
	}
	return &Keyer{m: m, Exempt: exempt}
}

// Value hashes a value, and visits the variables that it leads to.
func (k *Keyer) Value(v *Value) Hash { return k.value(v, false) }

// Object is Value for a version of the primary, in which only observedGeneration and the ready condition count.
func (k *Keyer) Object(v *Value) Hash { return k.value(v, true) }

// Heap returns the hash of the variables that have been visited, and of those that outlive the frames.
func (k *Keyer) Heap() Hash {
	for _, c := range k.m.heap {
		if c.root.Lasting {
			// What a reconciler keeps in its own fields splits no paths, unless it is the primary.
			k.variable(c.root, true)
		}
	}
	return k.heap
}

// Collect drops the variables that have not been visited.
func (k *Keyer) Collect() {
	m := k.m
	if k.live == len(m.heap) {
		return
	}
	heap := m.heap[:0]
	if !m.ownsHeap {
		heap = make([]cell, 0, k.live+2)
	}
	for _, c := range m.heap {
		if c.root.visit == m.visit {
			heap = append(heap, c)
		}
	}
	m.heap, m.ownsHeap = heap, true
}

// Frozen hashes values that will not change, and keeps the result in *d for the next time.
func (k *Keyer) Frozen(d **Digest, hash func(*Keyer) Hash) Hash { return k.digest(d, false, hash) }

func (k *Keyer) digest(cache **Digest, quiet bool, hash func(*Keyer) Hash) Hash {
	// Whether a field says "ready" also depends on what the state has learned.
	if k.conditions != nil || k.m.Primary.ReadyField != nil || k.Looseness != Tight {
		return hash(k)
	}
	d := *cache
	if d == nil || d.quiet != quiet || d.exempt != k.Exempt {
		d = &Digest{quiet: quiet, exempt: k.Exempt}
		d.hash = hash(&Keyer{m: k.m, Exempt: k.Exempt, into: d})
		*cache = d
	}
	for _, ref := range d.references {
		k.variable(ref.root, ref.quiet)
	}
	return d.hash
}

func (k *Keyer) variable(root *Node, quiet bool) {
	switch {
	case k.into != nil:
		k.into.references = append(k.into.references, reference{root, quiet})
	case root.visit != k.m.visit:
		if root.visit = k.m.visit; root.heldAt == k.m.visit {
			k.live++
			if root.Steers {
				k.heap.Add(uint64(root.ID), UpTo(Coarse, uint64(root.held.N)))
			}
			outer := k.muted
			k.muted = (outer || k.Looseness == WithoutVariables) && !k.m.Primary.Owns(root.held.Base())
			if h := k.value(root.held, quiet); !k.muted || root.held.Kind == KindError {
				k.heap.Add(uint64(root.ID), h)
			}
			k.muted = outer
		}
	}
}

// content is [Memory.Content] without the search.
func (k *Keyer) content(root *Node) *Value {
	if root.heldAt == k.m.visit {
		return root.held
	}
	return cmp.Or(root.Initial, Unknown)
}

// value hashes a value. In a quiet one, only observedGeneration and the ready condition count.
func (k *Keyer) value(v *Value, quiet bool) Hash {
	switch {
	case (v.Kind == KindUnknown || v.IsZero()) && len(v.Provenance) == 0:
		return Hash{}
	case v.Kind == KindStruct:
		if d := v.digest; d != nil && len(d.references) == 0 && d.quiet == quiet && d.exempt == k.Exempt && k.conditions == nil && k.Looseness == Tight {
			return d.hash // most structs are old, and point to nothing
		}
		return k.digest(&v.digest, quiet, func(k *Keyer) Hash { return k.compute(v, quiet) })
	}
	return k.compute(v, quiet)
}

// meaningful is the origins for which two equal constants are kept apart.
const meaningful = trace.OneOff | trace.FromFailure | trace.FromAbsent | trace.FromPause | trace.FromFinalizers | trace.FromUnchanged

func (k *Keyer) compute(v *Value, quiet bool) Hash {
	var h Hash
	switch n, p := v.Node, &k.m.Primary; v.Kind {
	case KindStruct:
		quiet = quiet || p.Owns(n) && !n.IsCondition()
		if !quiet && k.isConditionLiteral(v) {
			h.Add(15, UpTo(Coarse, HashText(v.Field("Type").Text))) // joining two would lose the type
		}
		for _, f := range v.Fields {
			if p.ReadyField != nil && f.Name == p.ReadyField.Name && !k.Exempt {
				h.Add(6, UpTo(Coarse, HashText(string(k.m.ReadyFieldState(f.Value)))))
			}
			if part := k.value(f.Value, quiet); part != (Hash{}) {
				h.Add(HashText(f.Name), part)
			}
		}
	case KindList:
		if n != nil {
			k.variable(n.Root, quiet)
		}
		for i := 0; k.conditions != nil && v.List.Own && i < len(v.List.Entries); i++ {
			if c := &v.List.Entries[i]; c.Old == 0 {
				*k.conditions += Mix(HashText(c.Type), uint64(c.Set))
			}
		}
		if c := v.List.find(p.Ready); c != nil && c.Set != 0 && !k.Exempt {
			return UpTo(Coarse, Bits(c.Set&ir.True != 0, c.Set&^ir.True != 0, len(c.Inputs) > 0, c.Old != 0))
		}
	case KindSymbol:
		switch {
		case n == p.Generation && v.At != nil && !k.Exempt:
			h = UpTo(Coarse, 7)
		case !quiet && v.Provenance.Kinds()&trace.FromWriteResult != 0:
			h = UpTo(Medium, uint64(n.ID))
		case !quiet && n.Key != nil:
			h = UpTo(Fine, uint64(n.ID)) // another object, as fetched or as written
			h[Medium] = 2
		}
		return h
	case KindPointer:
		if !n.Root.Lasting {
			k.variable(n.Root, false)
		}
		switch content := k.content(n.Root); {

		case p.Tracks(content.Base()) && n.Root.Initial == nil:
			return UpTo(Coarse, uint64(n.ID))
		case quiet:
		case n.Parent == nil && !k.Exempt && k.Looseness == Tight && k.wraps(content, maxWrappers):
			h = UpTo(Coarse, uint64(n.ID)) // joining two would lose the way to the primary
		case k.isConditionLiteral(content):
			h = UpTo(Coarse, uint64(n.ID)) // joining two pointers would lose its type
		default:
			h = UpTo(Fine, uint64(n.ID))
			h[Medium] = 1
		}
	default:
		if h = k.composite(v, quiet); !quiet {
			h = k.detail(v, h)
		}
	}
	if kinds := v.Provenance.Kinds() & meaningful; kinds != 0 && !quiet {
		h.Add(8, UpTo(Medium, uint64(kinds)))
	}
	return h
}

func (k *Keyer) composite(v *Value, quiet bool) Hash {
	var h Hash
	if v.IsHandle(Version) {
		return h // that some paths have written and others have not is no reason to keep them apart
	}
	outer := k.muted
	for i, item := range v.Items {
		k.muted = outer || k.Looseness != Tight && v.Kind == KindSlice
		part := k.value(item, quiet || v.Kind == KindTest || v.Kind == KindChoice)
		k.muted = outer
		if v.Kind == KindSlice && item.Kind == KindError {
			h = UpTo(Coarse, 9) // which errors were collected is noise; that there is one is not
			continue
		}
		if v.Kind == KindSlice && model.IsGenerationOption(item.Type.Name) {
			h.Add(10, UpTo(Coarse, 10))
		}
		if !v.Partial && (k.Looseness == Tight || v.Kind != KindSlice) {
			h.Add(uint64(i)+16, part)
		}
	}
	if v.Node != nil {
		k.variable(v.Node, v.Kind == KindHandle)
	}
	switch {
	case v.Kind == KindClosure:
		h.Add(11, UpTo(Coarse, HashText(v.Text)))
	case v.Kind == KindBound:
		h.Add(11, UpTo(Coarse, HashText(string(v.Call.Name))))
	case v.IsHandle(Loop):
		h = UpTo(Coarse, uint64(len(v.Items))+1)
	case v.Kind == KindIndex:
		h = UpTo(Coarse, uint64(v.N)+HashText(v.Text))
	case v.Kind == KindLength && v.Items[0].Kind == KindSlice && (k.Looseness != Tight || v.Items[0].Partial && v.Items[0].Covered):
		h.Add(17, UpTo(Coarse, uint64(len(v.Items[0].Items)))) // a loop's index must go on meaning the same element
	case v.Kind == KindError && k.skipsError():
		h = Hash{}
	case v.Kind == KindError && k.Exempt:
		h = UpTo(Coarse, 1)
	case v.Kind == KindError:
		h = UpTo(Medium, uint64(v.Err.id))
		h[Coarse] = v.Err.class()
	}
	return h
}

// detail adds to a hash what only counts outside the primary.
func (k *Keyer) detail(v *Value, h Hash) Hash {
	switch v.Kind {
	case KindTrue:
		return UpTo(Medium, 1)
	case KindInt:
		return UpTo(Medium, 2)
	case KindString:
		if v.Text == k.m.Primary.Ready && !k.Exempt {
			return UpTo(Coarse, 3) // it may be about to name a condition
		}
		return UpTo(Fine, HashText(v.Text))
	case KindTest, KindNot, KindStatus:
		h.Add(12, UpTo(Medium, uint64(v.Kind)))
	case KindSlice:
		h.Add(13, UpTo(Fine, Bit(v.N > 0)))
		if !v.Partial && len(v.Items) > 0 && v.Items[0].Type.Pointer {
			h.Add(14, UpTo(Medium, uint64(v.N))) // it may be a list of steps
		}
	}
	return h
}

func (k *Keyer) isConditionLiteral(v *Value) bool {
	return !k.Exempt && v.Kind == KindStruct && v.At != nil && cmp.Or(v.Assigned("Type"), Zero).Kind == KindString
}

// HashSpec hashes what branches have shown of the primary's spec, so that a later test of the same thing
// goes the same way.
func (m *Memory) HashSpec() Hash {
	var h Hash
	for _, f := range m.aboutRoot(m.Primary.Object) {
		if !f.node.InStatus && f.value != nil {
			h.Add(uint64(f.node.ID), UpTo(Fine, uint64(f.kind)<<8+uint64(f.value.Kind)+HashText(f.value.Text)))
		}
	}
	return h
}

// HashConditions hashes the conditions that have certainly been set in the copies of the primary, and
// in one more version of it.
func (m *Memory) HashConditions(version *Value) uint64 {
	k := m.Keyer(false)
	k.conditions = new(uint64)
	for _, c := range m.heap {
		k.variable(c.root, true)
	}
	k.value(version, true)
	return *k.conditions
}

// skipsError counts an error, and reports whether it is to be left out.
func (k *Keyer) skipsError() bool {
	k.Errors++
	return k.FirstError && k.Errors > 1
}

const maxWrappers = 4

// wraps reports whether a struct points to the primary, directly or through others like it:
//
//	record = &probed{record}
func (k *Keyer) wraps(v *Value, depth int) bool {
	return depth > 0 && v.Kind == KindStruct && slices.ContainsFunc(v.Fields, func(f Field) bool {
		if f.Value.Kind != KindPointer || f.Value.Node.Parent != nil {
			return false
		}
		content := k.content(f.Value.Node)
		return k.m.Primary.Object != nil && content.Base() == k.m.Primary.Object || k.wraps(content, depth-1)
	})
}

package explore

import (
	"cmp"
	"slices"
)

// A fact is what a branch showed about a symbol.
type fact struct {
	node *node
	kind factKind
	mask uint8
	v    *value
}

type factKind uint8

const (
	fEquals  factKind = iota // v
	fDiffers                 // v, a constant; the only kind of which a symbol can have several
	fMask                    // a condition's states, or an error's reasons
	fEmpty                   // a list has no elements
	fOpaque                  // code that is not followed has seen the root
)

// compareFacts puts the facts about one root together, and within those the facts about one node.
func compareFacts(a, b *fact) int {
	switch {
	case a.node.root != b.node.root:
		return cmp.Compare(a.node.root.id, b.node.root.id)
	case a.node != b.node:
		return cmp.Compare(a.node.id, b.node.id)
	case a.kind != b.kind || a.kind != fDiffers:
		return cmp.Compare(a.kind, b.kind)
	}
	return cmp.Or(cmp.Compare(a.v.kind, b.v.kind), cmp.Compare(a.v.n, b.v.n), cmp.Compare(a.v.text, b.v.text))
}

func (s *state) learn(f fact) {
	i, known := slices.BinarySearchFunc(s.facts, f, func(a *fact, b fact) int { return compareFacts(a, &b) })
	if known && *s.facts[i] == f {
		return
	}
	facts := append(append(make([]*fact, 0, len(s.facts)+1), s.facts[:i]...), new(f))
	if known {
		i++
	}
	s.facts = append(facts, s.facts[i:]...)
}

// from returns the facts from the first that is about a node, or would be.
func (s *state) from(n *node) int {
	i, _ := slices.BinarySearchFunc(s.facts, n, func(f *fact, n *node) int {
		if f.node.root != n.root {
			return cmp.Compare(f.node.root.id, n.root.id)
		}
		return cmp.Compare(f.node.id, n.id)
	})
	return i
}

// about returns the facts about a symbol.
func (s *state) about(n *node) []*fact {
	i := s.from(n)
	j := i
	for j < len(s.facts) && s.facts[j].node == n {
		j++
	}
	return s.facts[i:j]
}

// forget drops what is known of a root that is made anew, in a loop.
func (s *state) forget(root *node) {
	i := s.from(root)
	j := i
	for j < len(s.facts) && s.facts[j].node.root == root {
		j++
	}
	if i < j {
		s.facts = slices.Concat(s.facts[:i], s.facts[j:])
	}
}

// knowsOf reports whether something has been learned of the conditions of an object.
func (s *state) knowsOf(root *node) bool {
	for _, f := range s.facts[s.from(root):] {
		if f.node.root != root {
			break
		}
		if f.kind == fMask || f.kind == fOpaque {
			return true
		}
	}
	return false
}

func (s *state) fact(n *node, k factKind) *fact {
	for _, f := range s.about(n) {
		if f.kind == k {
			return f
		}
	}
	return nil
}

func (s *state) knows(n *node, k factKind) bool { return s.fact(n, k) != nil }

func (s *state) mask(n *node, all uint8) uint8 {
	if f := s.fact(n, fMask); f != nil {
		return f.mask
	}
	return all
}

// resolve replaces a symbol by the value that it was found equal to.
func (s *state) resolve(v *value) *value {
	if v.kind == kSymbol {
		if f := s.fact(v.node, fEquals); f != nil {
			return f.v
		}
	}
	return v
}

func (s *state) differs(n *node, c *value) bool {
	return slices.ContainsFunc(s.about(n), func(f *fact) bool { return f.kind == fDiffers && sameConstant(f.v, c) })
}

// fresh returns the symbol for a value that an instruction makes and that is not followed.
func (r *run) fresh(s *state, at site, slot int) *value {
	root := r.rootAt(at, slot)
	s.forget(root)
	return symbol(root)
}

// vague is like fresh, for a value whose origin has been lost.
func (r *run) vague(s *state, at site) *value {
	v := r.fresh(s, at, 0)
	v.node.vague = true
	return v
}

// joinFacts keeps what both lists know, and what either has lost sight of.
func joinFacts(a, b []*fact) []*fact {
	if slices.Equal(a, b) {
		return a
	}
	out := make([]*fact, 0, min(len(a), len(b)))
	for len(a) > 0 || len(b) > 0 {
		var order int
		switch {
		case len(b) == 0:
			order = -1
		case len(a) == 0:
			order = 1
		case a[0] != b[0]:
			order = compareFacts(a[0], b[0])
		}
		if order > 0 {
			a, b = b, a
		}
		switch f := a[0]; {
		case f.kind == fOpaque:
			out = append(out, f)
		case order != 0:
		case f.kind == fMask && f.mask != b[0].mask:
			out = append(out, &fact{node: f.node, kind: fMask, mask: f.mask | b[0].mask})
		case f.v == b[0].v || f.v.isConstant() && sameConstant(f.v, b[0].v):
			out = append(out, f)
		}
		if a = a[1:]; order == 0 {
			b = b[1:]
		}
	}
	return out
}

package sym

import (
	"cmp"
	"slices"

	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
)

// Facts are what branches have shown about symbols. The list is sorted, and copied on write.
type Facts struct{ list []*fact }

type fact struct {
	node  *Node
	kind  factKind
	mask  uint8
	value *Value
}

type factKind uint8

const (
	equals   factKind = iota // value
	differs                  // value, a constant; the only kind of which a symbol can have several
	within                   // mask: a condition's states, or an error's reasons
	empty                    // a list has no elements
	examined                 // code that is not followed has seen it, and may know more
)

// compareNodes puts the nodes of one root together.
func compareNodes(a, b *Node) int {
	if a.Root != b.Root {
		return cmp.Compare(a.Root.ID, b.Root.ID)
	}
	return cmp.Compare(a.ID, b.ID)
}

func compareFacts(a, b *fact) int {
	switch {
	case a.node != b.node:
		return compareNodes(a.node, b.node)
	case a.kind != b.kind || a.kind != differs:
		return cmp.Compare(a.kind, b.kind)
	}
	x, y := a.value, b.value
	return cmp.Or(cmp.Compare(x.Kind, y.Kind), cmp.Compare(x.N, y.N), cmp.Compare(x.Text, y.Text))
}

func (fs *Facts) learn(f fact) {
	i, known := slices.BinarySearchFunc(fs.list, f, func(a *fact, b fact) int { return compareFacts(a, &b) })
	if !known || *fs.list[i] != f {
		fs.list = upsert(fs.list, i, known, new(f))
	}
}

// span returns where the facts about a node lie, or those about all of a root.
func (fs *Facts) span(n *Node, wholeRoot bool) (start, end int) {
	start, _ = slices.BinarySearchFunc(fs.list, n, func(f *fact, n *Node) int { return compareNodes(f.node, n) })
	for end = start; end < len(fs.list) && (fs.list[end].node == n || wholeRoot && fs.list[end].node.Root == n); {
		end++
	}
	return start, end
}

func (fs *Facts) about(n *Node) []*fact {
	start, end := fs.span(n, false)
	return fs.list[start:end]
}

func (fs *Facts) aboutRoot(root *Node) []*fact {
	start, end := fs.span(root, true)
	return fs.list[start:end]
}

// forget drops what is known of a root that is made anew, in a loop.
func (fs *Facts) forget(root *Node) {
	if start, end := fs.span(root, true); start < end {
		fs.list = slices.Concat(fs.list[:start], fs.list[end:])
	}
}

func (fs *Facts) find(n *Node, kind factKind) *fact {
	for _, f := range fs.about(n) {
		if f.kind == kind {
			return f
		}
	}
	return nil
}

// mask returns which of all the possibilities are left.
func (fs *Facts) mask(n *Node, all uint8) uint8 {
	if f := fs.find(n, within); f != nil {
		return f.mask
	}
	return all
}

// LearnEqual notes that a symbol equals a constant, or one of a choice.
func (fs *Facts) LearnEqual(n *Node, v *Value) { fs.learn(fact{node: n, kind: equals, value: v}) }

// LearnDiffers notes that a symbol does not equal a constant.
func (fs *Facts) LearnDiffers(n *Node, c *Value) { fs.learn(fact{node: n, kind: differs, value: c}) }

// LearnEmpty notes that a list has no elements.
func (fs *Facts) LearnEmpty(list *Node) { fs.learn(fact{node: list, kind: empty}) }

// LearnExamined notes that the code may know more of an object or a condition than the facts say.
func (fs *Facts) LearnExamined(n *Node) { fs.learn(fact{node: n, kind: examined}) }

// Examined reports whether it may.
func (fs *Facts) Examined(n *Node) bool { return fs.find(n, examined) != nil }

// Resolve replaces a symbol by the value that it was found equal to.
func (fs *Facts) Resolve(v *Value) *Value {
	if v.Kind == KindSymbol {
		if f := fs.find(v.Node, equals); f != nil {
			return f.value
		}
	}
	return v
}

// Differs reports whether a symbol was found not to equal a constant.
func (fs *Facts) Differs(n *Node, c *Value) bool {
	return slices.ContainsFunc(fs.about(n), func(f *fact) bool { return f.kind == differs && f.value.SameConstant(c) })
}

// RuledOut returns the strings that a symbol was found not to equal.
func (fs *Facts) RuledOut(n *Node) []string {
	var texts []string
	for _, f := range fs.about(n) {
		if f.kind == differs {
			texts = append(texts, f.value.Text)
		}
	}
	return texts
}

// BeganIn returns the states that a condition may have had when its object was read.
func (fs *Facts) BeganIn(element *Node) ir.States {
	return ir.States(fs.mask(element, uint8(ir.AnyState)))
}

// knowsOf reports whether something has been learned of the conditions of an object.
func (fs *Facts) knowsOf(root *Node) bool {
	return slices.ContainsFunc(fs.aboutRoot(root), func(f *fact) bool { return f.kind == within || f.kind == examined })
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
		case f.kind == examined:
			out = append(out, f)
		case order != 0:
		case f.kind == within && f.mask != b[0].mask:
			out = append(out, &fact{node: f.node, kind: within, mask: f.mask | b[0].mask})
		case f.value == b[0].value || f.value.IsConstant() && f.value.SameConstant(b[0].value):
			out = append(out, f)
		}
		if a = a[1:]; order == 0 {
			b = b[1:]
		}
	}
	return out
}

// TestedInStatus returns the fields of the primary's status that branches have compared with constants.
func (m *Memory) TestedInStatus() []*Node {
	var fields []*Node
	for _, f := range m.aboutRoot(m.Primary.Object) {
		if f.node.InStatus && f.value != nil && !f.node.Under(m.Primary.Conditions) && !slices.Contains(fields, f.node) {
			fields = append(fields, f.node)
		}
	}
	return fields
}

// Excludes reports whether a symbol was found not to be a value, of which other facts tell.
func (fs *Facts) Excludes(n *Node, v *Value, of *Facts) bool {
	all := func(constants []*Value, test func(*Value) bool) bool {
		return constants != nil && !slices.ContainsFunc(constants, func(c *Value) bool { return !test(c) })
	}
	mine := fs.Resolve(n.Symbol()).Constants()
	switch v = of.Resolve(v); v.Kind {
	case KindSymbol:
		return all(mine, func(c *Value) bool { return of.Differs(v.Node, c) || c.IsZero() && v.Node.NonEmpty })
	case KindPointer:
		return all(mine, (*Value).IsZero)
	}
	return all(v.Constants(), func(c *Value) bool {
		return fs.Differs(n, c) || mine != nil && !slices.ContainsFunc(mine, c.SameConstant)
	})
}

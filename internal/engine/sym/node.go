package sym

import (
	"strings"

	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
)

// A Node is a root with a path of fields below it. Nodes are interned, and serve twice: as the name of
// a value that is not known, and as the address of a variable or of a part of one.
type Node struct {
	trace.Path
	Parent, Root *Node
	Field        *ir.Field // if the node was reached by a selection
	// InStatus holds at and below the status of an object.
	InStatus bool

	// These are for roots, as are the next.

	// Lasting is set for a variable that outlives the frames that refer to it.
	Lasting bool
	// Captured is set for a variable of the closure that the run starts from.
	Captured bool
	// Vague is set for an object that the code may also know, and have tested, under another name.
	Vague bool
	// Listed is set for an element of a slice or a map, and Filtered if the run has seen that being filled.
	Listed, Filtered bool

	// Collects is set for the variable behind [Errors], Steers for one of [ir.SortJump], and JSON for a map from
	// strings to any. That is held as a struct, with its keys spelled as the fields of a Go type would be.
	Collects, Steers, JSON bool
	// Table is set for a map of [ir.SortTable], which is held in the same way, and Private if only one function can edit it.
	Table, Private bool
	// Composed is set for a string that has a constant part and another, and so is no condition type in common use.
	Composed bool
	// Counted is set for the sum of the old observedGeneration and a constant.
	Counted bool
	// Converted is set for what a local function made from the primary, and so is no other object.
	Converted bool
	// NonEmpty is set for a string that is known not to be.
	NonEmpty bool
	Global   string
	// Initial is what the variable holds until something is stored in it.
	Initial *Value
	// Key is the name under which an object was fetched.
	Key *Value
	// CopiedAt is the DeepCopy that made the variable, if one did.
	CopiedAt *trace.Site

	// heldBy is the field of the primary's status that points to this variable or value, if one has on any path.
	heldBy *Node

	// made is the instruction that makes a root, if one does.
	made trace.Site

	table    *Table
	children map[string]*Node
	// target is the variable that this node points to, when it names an unknown pointer.
	target *Node
	// symbol and pointer spare making those values again.
	symbol, pointer *Value
	// visit is the last traversal that reached the variable, and held what it holds in the traversal heldAt.
	visit, heldAt uint32
	held          *Value
}

// IsOpaque reports whether nothing is known of what the node names, not even that it equals itself.
func (n *Node) IsOpaque() bool { return n.Root == n.table.Opaque }

// MadeInBlockOf reports whether a root is made in the same block, of the same call, as a site lies in.
func (n *Node) MadeInBlockOf(at trace.Site) bool {
	return n.made.Context == at.Context && n.made.Block == at.Block
}

// Symbol returns the value that the node names.
func (n *Node) Symbol() *Value {
	if n.symbol == nil || n.IsOpaque() {
		n.symbol = &Value{Kind: KindSymbol, Node: n}
	}
	return n.symbol
}

// Pointer returns the address of the variable that the node is.
func (n *Node) Pointer() *Value {
	if n.pointer == nil {
		n.pointer = &Value{Kind: KindPointer, Node: n}
	}
	return n.pointer
}

// Address returns the variable, or part of one, that v points to; nil if there is no telling.
func (v *Value) Address() *Node {
	switch n := v.Node; {
	case v.Kind == KindPointer:
		return n
	case v.Kind != KindSymbol || n.IsOpaque():
		return nil
	case n.target == nil:
		n.target = n.table.NewRoot()
		n.target.Initial, n.target.Lasting, n.target.Type = n.Symbol(), true, v.Type.Name
	}
	return v.Node.target
}

// Child returns a field of the node.
func (n *Node) Child(name string) *Node { return n.child(name, nil) }

// Select is Child for a field whose declaration is known.
func (n *Node) Select(f *ir.Field) *Node { return n.child(f.Name, f) }

// Status returns the status of an object.
func (n *Node) Status() *Node { return n.Select(statusField) }

// Element returns the condition of a type in a list.
func (n *Node) Element(conditionType string) *Node { return n.Child(trace.ElementName(conditionType)) }

var statusField = &ir.Field{Name: "Status", Role: ir.RoleStatus}

func (n *Node) child(name string, field *ir.Field) *Node {
	c := n.children[name]
	if c == nil {
		c = n.table.newNode()
		c.Name, c.Parent, c.Root, c.InStatus = name, n, n.Root, n.InStatus
		c.Path.Parent, c.Path.Root = &n.Path, n.Path.Root
		if n.children == nil {
			n.children = map[string]*Node{}
		}
		n.children[name] = c
	}
	if field != nil && c.Field == nil {
		if c.Field = field; field.Role == ir.RoleStatus {
			c.markStatus()
		}
	}
	return c
}

func (n *Node) markStatus() {
	n.InStatus = true
	for _, c := range n.children {
		c.markStatus()
	}
}

// Descend follows a path of an [ir.Shape].
func (n *Node) Descend(path ...string) *Node {
	for i, name := range path {
		if i == 0 && name == statusField.Name {
			n = n.Status()
		} else {
			n = n.Child(name)
		}
	}
	return n
}

// Mirror returns the node that lies below n as part lies below whole.
func (n *Node) Mirror(whole, part *Node) *Node {
	if part == whole || part.Parent == nil {
		return n
	}
	return n.Mirror(whole, part.Parent).child(part.Name, part.Field)
}

// Under reports whether n is ancestor or lies below it. Either may be nil.
func (n *Node) Under(ancestor *Node) bool {
	return n != nil && ancestor != nil && n.Path.Under(&ancestor.Path)
}

// Steps appends to buf the nodes from just below ancestor down to n.
func (n *Node) Steps(ancestor *Node, buf []*Node) []*Node {
	if n == ancestor || n.Parent == nil {
		return buf
	}
	return append(n.Parent.Steps(ancestor, buf), n)
}

// Names returns the names of the fields from the root down to n.
func (n *Node) Names() []string {
	if n.Parent == nil {
		return nil
	}
	return append(n.Parent.Names(), n.Name)
}

// Holder returns the field or the package-level variable that a node is, or nil. The node may be nil.
func (n *Node) Holder() *ir.Field {
	if n == nil {
		return nil
	}
	if i := strings.LastIndexByte(n.Global, '.'); i >= 0 {
		return &ir.Field{Owner: ir.TypeName(n.Global[:i]), Name: n.Global[i+1:]}
	}
	return n.Field
}

// HasRole reports whether the node is a field with that meaning to Kubernetes.
func (n *Node) HasRole(role ir.Role) bool { return n.Field != nil && n.Field.Role == role }

// AsPath returns the node as rules see it, or nil for nil.
func (n *Node) AsPath() *trace.Path {
	if n == nil {
		return nil
	}
	return &n.Path
}

// Target is like Address, but makes no variable for a symbol that nothing has been reached through.
func (v *Value) Target() *Node {
	if v.Kind == KindPointer || v.Kind == KindSymbol && v.Node.target != nil {
		return v.Address()
	}
	return nil
}

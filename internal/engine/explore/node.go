package explore

import (
	"strings"

	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
)

// A node is a root with a path of fields below it. Nodes are interned, and serve twice: as the
// name of a value that is not known, and as the address of a variable or of a part of one.
type node struct {
	id           uint32
	parent, root *node
	name         string
	field        *ir.Field // if the node was reached by a selection
	children     map[string]*node
	// inStatus holds at and below the status of an object.
	inStatus bool
	// target is the variable that this node points to, when it names an unknown pointer.
	target *node

	// symbol and pointer spare making those values again.
	symbol, pointer *value

	// The rest is for roots.

	typ ir.TypeName
	// initial is what the variable holds until something is stored in it.
	initial *value
	// lasting is set for a variable that outlives the frames that refer to it.
	lasting bool
	global  string
	// given is set for a variable that the closure that the run starts from has captured.
	given bool
	// vague is set for an object that the code may also know, and have tested, under another name.
	vague bool
	// sifted is set for a vague element of a slice that the run has seen being filled.
	sifted bool
	// key is the name under which an object was fetched.
	key *value
	// nonEmpty is set for a string that is known not to be.
	nonEmpty bool
	// copiedAt is the DeepCopy that made the variable, if one did.
	copiedAt *site
	// listed is set for an element of a slice or a map.
	listed bool
	// either holds the objects that this one stands for any of.
	either []*node
	// visit is the last traversal that reached the variable.
	visit uint32
	// held is what the variable holds in the state that is being hashed, if heldAt is that traversal.
	held   *value
	heldAt uint32
}

// opaqueID is the id of a run's first root, which is the opaque one.
const opaqueID = 1

type rootKey struct {
	at   site
	slot int
	// of is the slice, if the root is an element.
	of *node
}

func (r *run) newRoot() *node {
	r.ids++
	n := &node{id: r.ids}
	n.root = n
	return n
}

// rootAt returns the root that an instruction creates each time it runs. One instruction may need
// several, told apart by slot.
func (r *run) rootAt(at site, slot int) *node {
	return r.rootFor(rootKey{at: at, slot: slot})
}

func (r *run) rootFor(key rootKey) *node {
	n := r.roots[key]
	if n == nil {
		n = r.newRoot()
		r.roots[key] = n
	}
	return n
}

func (r *run) child(n *node, name string, field *ir.Field) *node {
	c := n.children[name]
	if c == nil {
		r.ids++
		c = &node{id: r.ids, parent: n, root: n.root, name: name, inStatus: n.inStatus}
		if n.children == nil {
			n.children = map[string]*node{}
		}
		n.children[name] = c
	}
	if field != nil && c.field == nil {
		c.field = field
		if field.Role == ir.RoleStatus {
			c.markStatus()
		}
	}
	return c
}

func (n *node) markStatus() {
	n.inStatus = true
	for _, c := range n.children {
		c.markStatus()
	}
}

var statusField = &ir.Field{Name: "Status", Role: ir.RoleStatus}

// descend follows a path of a shape.
func (r *run) descend(n *node, path []string) *node {
	for i, name := range path {
		var field *ir.Field
		if i == 0 && name == "Status" {
			field = statusField
		}
		n = r.child(n, name, field)
	}
	return n
}

// under reports whether n is ancestor or lies below it.
func (n *node) under(ancestor *node) bool {
	for ; n != nil; n = n.parent {
		if n == ancestor {
			return true
		}
	}
	return false
}

// pathFrom returns the nodes from just below ancestor down to n.
func (n *node) pathFrom(ancestor *node, buf []*node) []*node {
	if n == ancestor || n.parent == nil {
		return buf
	}
	return append(n.parent.pathFrom(ancestor, buf), n)
}

// String returns the path below the root, as in Go.
func (n *node) String() string {
	switch {
	case n.parent == nil:
		return ""
	case n.parent.parent == nil:
		return n.name
	case isElement(n.name):
		return n.parent.String() + n.name
	}
	return n.parent.String() + "." + n.name
}

// holder returns the field or the package-level variable that a node is, or nil.
func (n *node) holder() *ir.Field {
	if n == nil {
		return nil
	}
	if i := strings.LastIndexByte(n.global, '.'); i >= 0 {
		return &ir.Field{Owner: ir.TypeName(n.global[:i]), Name: n.global[i+1:]}
	}
	return n.field
}

func (n *node) role() ir.Role {
	if n.field == nil {
		return ir.RoleNone
	}
	return n.field.Role
}

// The element of a condition list that has type T is the child "[T]".

func elementName(conditionType string) string { return "[" + conditionType + "]" }

func isElement(name string) bool { return name != "" && name[0] == '[' }

func elementType(name string) string { return name[1 : len(name)-1] }

package sym

import (
	"cmp"
	"sync"

	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
)

// A Table holds the names that one run has given out. Values of different tables do not mix.
type Table struct {
	// Opaque is the base of a struct of which nothing is known.
	Opaque  *Node
	Primary Primary
	// Initialize is called before a package-level variable is read. It may be nil.
	Initialize func(global *Node)

	// someText is any string but the empty one, someComposed any that is [Node.Composed], and somePeer nil
	// or any element of a slice that does not hold the primary.
	// Like all below Opaque, they are never known to equal another.
	someText, someComposed, somePeer *Node

	nodes  []*Node // by ID
	roots  map[rootKey]*Node
	steps  map[stepKey]*trace.Step
	errors map[trace.Error]*Error
	// types gives the node behind each condition type that is not a constant.
	types map[string]*Node
	// backings counts the arrays of lists, and joinedBackings gives the one that stands for either of two.
	backings       int32
	joinedBackings map[[2]int32]int32

	visit   uint32        // numbers the traversals of the heap
	scratch []joinedField // room for a Joiner
	// finished guards the table once the run is over, when rules compare its values.
	finished sync.Mutex
}

type rootKey struct {
	at   trace.Site
	slot int
	of   *Node
}

// NewTable returns the table for a new run.
func NewTable() *Table {
	t := &Table{
		nodes: []*Node{nil}, roots: map[rootKey]*Node{}, steps: map[stepKey]*trace.Step{}, errors: map[trace.Error]*Error{},
		types: map[string]*Node{}, joinedBackings: map[[2]int32]int32{},
	}
	t.Opaque = t.NewRoot()
	t.someText, t.somePeer = t.Opaque.Child("text"), t.Opaque.Child("peer")
	t.someComposed = t.Opaque.Child("composed")
	t.someText.NonEmpty, t.someComposed.NonEmpty, t.someComposed.Composed = true, true, true
	t.Primary.Object = t.NewRoot()
	return t
}

func (t *Table) newNode() *Node {
	n := &Node{table: t}
	n.ID, t.nodes = uint32(len(t.nodes)), append(t.nodes, n)
	return n
}

// NewRoot returns a name that nothing else has.
func (t *Table) NewRoot() *Node {
	n := t.newNode()
	n.Root, n.Path.Root = n, &n.Path
	return n
}

// Node returns the node behind a path.
func (t *Table) Node(p *trace.Path) *Node { return t.nodes[p.ID] }

// RootAt returns the root that an instruction creates each time it runs. One instruction may need
// several, told apart by slot.
func (t *Table) RootAt(at trace.Site, slot int) *Node { return t.root(rootKey{at: at, slot: slot}) }

// Indexed returns the element of a slice or a map that a register of a call indexes.
func (t *Table) Indexed(of *Node, ctx *trace.Context, index ir.Operand) *Node {
	return t.root(rootKey{at: trace.Site{Context: ctx}, slot: int(index), of: of})
}

func (t *Table) root(key rootKey) *Node {
	n := t.roots[key]
	if n == nil {
		n = t.NewRoot()
		if t.roots[key] = n; key.of == nil {
			n.made = key.at
		}
	}
	return n
}

// IsPeer reports whether v is only known to be nil or an element of a slice that does not hold the primary.
func (t *Table) IsPeer(v *Value) bool { return v.Is(t.somePeer) }

// Expose returns a value as rules see it.
func (t *Table) Expose(v *Value) trace.Value { return exposed{t, v} }

type exposed struct {
	table *Table
	value *Value
}

var constKinds = map[Kind]ir.ConstKind{KindZero: ir.ConstZero, KindTrue: ir.ConstBool, KindInt: ir.ConstInt, KindString: ir.ConstString}

func (e exposed) Constant() (ir.Const, bool) {
	v := e.value
	kind, ok := constKinds[v.Kind]
	return ir.Const{Kind: kind, Int: v.N + int64(Bit(v.Kind == KindTrue)), Text: v.Text}, ok
}

func (e exposed) Unknown() bool { return e.value.Kind == KindUnknown }

func (e exposed) Field(name string) (trace.Value, bool) {
	v := e.value.Assigned(name)
	return exposed{e.table, cmp.Or(v, Unknown)}, v != nil
}

func (e exposed) Err() *trace.Error {
	if e.value.Kind != KindError {
		return nil
	}
	return &e.value.Err.Error
}

func (e exposed) SameAt(other trace.Value, part *trace.Path) bool {
	// Selecting a field may intern a node.
	e.table.finished.Lock()
	defer e.table.finished.Unlock()
	return e.table.SameAt(e.value, other.(exposed).value, e.table.Node(part))
}

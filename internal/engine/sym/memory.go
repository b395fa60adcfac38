package sym

import (
	"cmp"
	"slices"

	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
)

// Memory is the variables of a group of paths, with what their branches have shown. The zero Memory of
// a table is empty.
type Memory struct {
	*Table
	Facts
	heap []cell // sorted by ID; copied on write, unless ownsHeap
	// ownsHeap is set while no other Memory shares the array of heap.
	ownsHeap bool
}

type cell struct {
	root  *Node
	value *Value
}

// Share must be called before a Memory is copied.
func (m *Memory) Share() { m.ownsHeap = false }

// Variables yields the variables that have been stored in, with what they hold.
func (m *Memory) Variables(yield func(*Node, *Value) bool) {
	for _, c := range m.heap {
		if !yield(c.root, c.value) {
			return
		}
	}
}

func (m *Memory) findCell(root *Node) (int, bool) {
	// This is the hottest search of all, and the library's costs a call for each step.
	low, high := 0, len(m.heap)
	for low < high {
		if mid := (low + high) / 2; m.heap[mid].root.ID < root.ID {
			low = mid + 1
		} else {
			high = mid
		}
	}
	return low, low < len(m.heap) && m.heap[low].root == root
}

// Content returns what a variable holds.
func (m *Memory) Content(root *Node) *Value {
	if i, ok := m.findCell(root); ok {
		return m.heap[i].value
	}
	return cmp.Or(root.Initial, Unknown)
}

// SetContent replaces what a variable holds.
func (m *Memory) SetContent(root *Node, v *Value) {
	switch i, ok := m.findCell(root); {
	case !ok:
		m.heap = slices.Insert(m.writableHeap(), i, cell{root, v})
	case m.heap[i].value != v:
		m.writableHeap()[i].value = v
	}
}

func (m *Memory) writableHeap() []cell {
	if !m.ownsHeap {
		m.heap, m.ownsHeap = WithRoom(m.heap), true
	}
	return m.heap
}

// WithRoom copies a slice that is about to grow by a little.
func WithRoom[T any](list []T) []T { return append(make([]T, 0, len(list)+3), list...) }

// Allocate makes the variable that an instruction declares, and returns its address.
func (m *Memory) Allocate(at trace.Site, slot int, typ ir.Type, v *Value) *Value {
	root := m.RootAt(at, -1-slot)
	root.Type, root.pointer = typ.Name, root.Pointer().WithType(typ)
	m.SetContent(root, v)
	return root.pointer
}

// Fresh returns the symbol for a value that an instruction makes and that is not followed.
func (m *Memory) Fresh(at trace.Site, slot int) *Value {
	root := m.RootAt(at, slot)
	m.forget(root)
	return root.Symbol()
}

// Vague is like Fresh, for a value whose origin has been lost.
func (m *Memory) Vague(at trace.Site) *Value {
	v := m.Fresh(at, 0)
	v.Node.Vague = true
	return v
}

// Load returns what is at an address.
func (m *Memory) Load(addr *Node) *Value {
	if addr.Root.Global != "" && m.Initialize != nil {
		m.Initialize(addr.Root)
	}
	v := m.Content(addr.Root)
	var buf [8]*Node
	for _, step := range addr.Steps(addr.Root, buf[:0]) {
		if step.IsCondition() {
			v = m.ViewAt(v, step.Parent)
		}
		v = m.step(v, step)
	}
	return v
}

// Deref returns what a pointer points to. Any other value stands for itself.
func (m *Memory) Deref(v *Value) *Value {
	if addr := v.Target(); addr != nil {
		return m.Load(addr)
	}
	return v
}

// Put replaces what is at an address.
func (m *Memory) Put(addr *Node, v *Value, by Edit) {
	m.SetContent(addr.Root, m.Replace(m.Content(addr.Root), addr, v, by))
}

// Replace returns a version of a root with one of its parts replaced.
func (m *Memory) Replace(whole *Value, part *Node, v *Value, by Edit) *Value {
	var buf [8]*Node
	return m.replace(whole, part.Steps(part.Root, buf[:0]), v, by)
}

func (m *Memory) replace(whole *Value, path []*Node, v *Value, by Edit) *Value {
	if len(path) == 0 {
		return v
	}
	step := path[0]
	part := m.replace(m.step(whole, step), path[1:], v, by)
	if step.IsCondition() {
		return m.withElement(whole, step.ConditionType(), part, path[1:], by)
	}
	return m.With(whole, step.Name, part)
}

// Slots for the values that Clobber makes, apart from a call's results.
const clobberSlot, capturedSlots = 100, 10

// Clobber forgets what code that is not followed may have assigned through its argument number slot.
func (m *Memory) Clobber(v *Value, slot int, by Edit) {
	switch v.Kind {
	case KindPointer:
		old := m.Load(v.Node)
		if v.Node.Root.Global != "" || v.Node.Table || old.Kind == KindClosure || m.Reaches(v) {
			return
		}
		if base := old.Base(); base != nil && (m.Primary.Owns(base) || base.Key != nil) {
			return // a fetched object keeps its identity, and its spec is not followed anyway
		}
		replacement := m.Fresh(by.At, clobberSlot+slot).WithOrigins(Flowing(old))
		replacement.Node.Converted = m.Primary.Owns(old.Field("ObjectMeta").Base())
		if meta := old.Field("ObjectMeta"); old.Kind == KindStruct && meta.Kind == KindStruct {
			replacement = m.With(replacement, "ObjectMeta", meta)
		}
		if old.Kind != KindSymbol {
			m.Put(v.Node, replacement, by)
		}
	case KindHandle:
		if v.IsHandle(Errors, Content) {
			m.SetContent(v.Node, m.Fresh(by.At, clobberSlot+slot))
		}
	case KindClosure:
		for i, captured := range v.Items {
			if held := m.Deref(captured); held.IsHandle(Errors) {
				m.Clobber(held, capturedSlots*(slot+1)+i, by)
			}
			if v.Func == nil || i >= 64 || v.Func.Assigns&(1<<i) != 0 {
				m.clobberCaptured(captured, capturedSlots*(slot+1)+i, by)
			}
		}
	}
}

// clobberCaptured is Clobber for a variable that the pass's own closure assigns, and so no input.
func (m *Memory) clobberCaptured(v *Value, slot int, by Edit) {
	if v.Kind != KindPointer {
		m.Clobber(v, slot, by)
		return
	}
	old := m.Load(v.Node)
	if m.Clobber(v, slot, by); old.IsConstant() && m.Load(v.Node) != old {
		m.Put(v.Node, m.Load(v.Node).Lost(), by)
	}
}

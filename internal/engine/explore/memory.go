package explore

import (
	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
)

// address returns the variable, or part of one, that a value points to; nil if there is no telling.
func (r *run) address(v *value) *node {
	switch v.kind {
	case kPointer:
		return v.node
	case kSymbol:
		if v.node.root == r.opaque {
			return nil
		}
		if v.node.target == nil {
			target := r.newRoot()
			target.initial, target.lasting, target.typ = symbol(v.node), true, v.typ.Name
			v.node.target = target
		}
		return v.node.target
	}
	return nil
}

func (r *run) load(s *state, addr *node) *value {
	if addr.root.global != "" {
		r.initialize(addr.root)
	}
	v := s.content(addr.root)
	var buf [8]*node
	for _, step := range addr.pathFrom(addr.root, buf[:0]) {
		if isElement(step.name) {
			v = r.viewAt(s, v, step.parent)
		}
		v = r.selectField(v, step.name, step.field)
	}
	return v
}

// deref returns what a pointer points to. Any other value stands for itself.
func (r *run) deref(s *state, v *value) *value {
	if v.kind == kPointer || v.kind == kSymbol && v.node.target != nil {
		return r.load(s, r.address(v))
	}
	return v
}

// put replaces what is at an address, without taking that for an edit.
func (r *run) put(s *state, addr *node, v *value) {
	var buf [8]*node
	s.setContent(addr.root, r.replaced(s, s.content(addr.root), addr.pathFrom(addr.root, buf[:0]), v))
}

func (r *run) replaced(s *state, whole *value, path []*node, v *value) *value {
	if len(path) == 0 {
		return v
	}
	step := path[0]
	part := r.replaced(s, r.selectField(whole, step.name, step.field), path[1:], v)
	if isElement(step.name) {
		return r.withElement(s, whole, elementType(step.name), part, path[1:])
	}
	return r.withField(whole, step.name, part)
}

// store is an assignment that the program makes.
func (r *run) store(s *state, addr *node, v *value, at site) {
	// An element is edited as part of its list.
	edited := addr
	for n := addr; n != nil; n = n.parent {
		if isElement(n.name) {
			edited = n.parent
		}
	}
	r.editing = at
	if edited != addr {
		r.storeThroughAlias(s, edited, addr, v, at)
	}
	part := r.partOfPrimary(s, edited)
	if part == nil {
		r.put(s, addr, v)
		return
	}
	if v.kind == kList && v.node != nil {
		v = listValue(r.view(s, v))
	}
	if part == r.conditions && edited == addr && listLike(v) && !r.asList(v).own {
		own := *r.asList(v)
		own.own = true
		v = listValue(&own)
	}
	before := r.load(s, edited)
	r.put(s, addr, v)
	r.noteEdits(s, part, before, r.load(s, edited), at)
}

// storeThroughAlias repeats a store into an element in the list that this one was copied from.
func (r *run) storeThroughAlias(s *state, listAddr, addr *node, v *value, at site) {
	l := r.load(s, listAddr)
	if l.kind != kList || l.node == nil || l.node == listAddr || !r.aliases(s, l) {
		return
	}
	twin := l.node
	for _, step := range addr.pathFrom(listAddr, nil) {
		twin = r.child(twin, step.name, step.field)
	}
	if home := r.load(s, l.node); home.kind != kList || home.node == nil {
		r.store(s, twin, v, at)
	}
}

// partOfPrimary returns the part of the primary that an address holds a copy of, if that is the
// whole object, its status or something in its status. Otherwise it returns nil.
func (r *run) partOfPrimary(s *state, addr *node) *node {
	if r.shape == nil {
		return nil
	}
	var buf [8]*node
	path := addr.pathFrom(addr.root, buf[:0])
	v := s.content(addr.root)
	for i := 0; ; i++ {
		// A variable that holds one field's value is no copy of the status.
		base := v.base()
		if base == r.object || base == r.status && (i < len(path) || v.kind == kStruct) ||
			base != nil && base.root == r.object && base.inStatus && i == 0 && addr.root.lasting {
			for _, step := range path[i:] {
				base = r.child(base, step.name, step.field)
			}
			if base == r.object || base.inStatus {
				return base
			}
			return nil
		}
		if i == len(path) || v.kind != kStruct {
			return nil
		}
		v = r.selectField(v, path[i].name, path[i].field)
	}
}

// allocate makes the variable that an instruction declares.
func (r *run) allocate(s *state, at site, slot int, typ ir.Type, v *value) *value {
	root := r.rootAt(at, -1-slot)
	root.typ = typ.Name
	s.setContent(root, v)
	if p := pointer(root); p.typ != typ {
		root.pointer = p.withType(typ)
	}
	return root.pointer
}

// reaches reports whether a value leads to a pointer through which the primary's generation field or
// conditions can be changed, or to a closure that holds one.
func (r *run) reaches(s *state, v *value) bool {
	r.visit++
	return r.reachesFrom(s, v)
}

func (r *run) reachesFrom(s *state, v *value) bool {
	switch v.kind {
	case kPointer:
		if part := r.partOfPrimary(s, v.node); part != nil {
			return r.judged(part)
		}
		if r.load(s, v.node).base() == r.status && r.status != nil {
			return true
		}
		if v.node.parent == nil {
			if v.node.visit == r.visit {
				return false
			}
			v.node.visit = r.visit
		} else if r.depth > 8 {
			return false // a struct that points into itself
		}
		r.depth++
		defer func() { r.depth-- }()
		return r.reachesFrom(s, r.load(s, v.node))
	case kSymbol:
		if t := v.node.target; t != nil && t.visit != r.visit {
			t.visit = r.visit
			if i, ok := s.findCell(t); ok {
				return r.reachesFrom(s, s.heap[i].v)
			}
		}
	case kStruct:
		for _, f := range v.fields {
			// Below a pointer, a field that holds the primary by value is a way to it too.
			if r.depth > 0 && f.v.base() == r.object || r.reachesFrom(s, f.v) {
				return true
			}
		}
	case kSlice, kTuple, kClosure, kBound, kHandle:
		if v.isHandle(hMergeFrom) || v.isHandle(hEncoded) {
			return false
		}
		for _, item := range v.items {
			if r.reachesFrom(s, item) {
				return true
			}
		}
	}
	return false
}

// scramble forgets what code that is not followed may have assigned through a value.
func (r *run) scramble(s *state, v *value, at site, slot int) {
	switch v.kind {
	case kPointer:
		old := r.load(s, v.node)
		if v.node.root.global != "" || old.kind == kClosure || r.reaches(s, v) {
			return
		}
		if base := old.base(); base != nil && (base.root == r.object || base.key != nil) {
			return // a fetched object keeps its identity, and its spec is not followed anyway
		}
		replacement := r.fresh(s, at, 100+slot).withClues(flowingClues(old))
		if meta := r.selectField(old, "ObjectMeta", nil); old.kind == kStruct && meta.kind == kStruct {
			replacement = r.withField(replacement, "ObjectMeta", meta)
		}
		if old.kind != kSymbol {
			r.put(s, v.node, replacement)
		}
	case kClosure:
		for i, captured := range v.items {
			if v.fn == nil || i >= 64 || v.fn.Assigns&(1<<i) != 0 {
				r.scramble(s, captured, at, 10*(slot+1)+i)
			}
		}
	}
}

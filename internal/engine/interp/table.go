package interp

import (
	"strconv"
	"strings"

	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
	"github.com/reconcilelint/reconcilelint/internal/engine/sym"
	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
)

// A table is held as a struct, with a field for each key. One whose keys are no longer known has the field
// [trace.AnyElement], which a join keeps.

// maxTurns bounds the entries of a table over which a loop is unrolled.
const maxTurns = 8

// textKey starts the field for a key that is a string.
const textKey = `"`

func tableKey(key *sym.Value) string {
	if key.Kind == sym.KindString {
		return textKey + key.Text
	}
	return strconv.FormatInt(key.N+int64(sym.Bit(key.Kind == sym.KindTrue)), 10)
}

func (e evaluator) setEntry(table *sym.Node, key, v *sym.Value) {
	// After a join, a key that only some paths have added would seem to be there on all.
	inLiteral := e.initializing || table.MadeInBlockOf(e.at)
	name := tableKey(key)
	if !key.IsConstant() || !inLiteral && e.Load(table).Assigned(name) == nil {
		name = trace.AnyElement
	}
	e.Put(table.Child(name), v, e.Edit(e.at))
}

// entries returns what a map holds, or nil unless it is a table whose keys are known.
func (e evaluator) entries(m *sym.Value) []sym.Field {
	if m.Kind != sym.KindPointer || !m.Node.Table {
		return nil
	}
	if all := e.Load(m.Node); all.Kind == sym.KindStruct && all.Node == nil && all.Assigned(trace.AnyElement) == nil {
		return all.Fields
	}
	return nil
}

// entry looks up a constant. It returns nil if the answer is not known.
func (e evaluator) entry(table *sym.Node, key *sym.Value) *sym.Value {
	v, found := e.Load(table).Assigned(tableKey(key)), sym.True
	switch {
	case e.entries(table.Pointer()) == nil || v == nil && !table.Private:
		return nil
	case v == nil:
		v, found = sym.Zero, sym.Zero
	}
	if e.in.CommaOK {
		return sym.Tuple(v, found)
	}
	return v
}

// rangeOverTable starts a loop over a table, or takes its next turn. The keys come sorted, which is one of their
// orders. It returns nil for any other instruction.
//
//	for own, theirs := range mirrored {
//		setCondition(w, own, statusOf(child, theirs))
func (e evaluator) rangeOverTable(x *sym.Value) *sym.Value {
	if e.in.Sort == ir.SortTable {
		if n := len(e.entries(x)); n > 0 && n <= maxTurns {
			return &sym.Value{Kind: sym.KindIndex, Items: []*sym.Value{x}}
		}
	}
	if x.Kind != sym.KindIndex || len(x.Items) == 0 {
		return nil
	}
	entries := e.entries(x.Items[0])
	switch {
	case entries == nil:
		return e.computed().Lost() // the body has added a key, or loops over two tables have been joined
	case int(x.N) >= len(entries):
		return sym.Tuple(sym.Zero, sym.Zero, sym.Zero)
	}
	e.SetRegister(e.in.Args[0], &sym.Value{Kind: sym.KindIndex, N: x.N + 1, Items: x.Items})
	key := sym.Zero
	if text, ok := strings.CutPrefix(entries[x.N].Name, textKey); ok {
		key = sym.String(text)
	}
	return sym.Tuple(sym.True, key, entries[x.N].Value)
}

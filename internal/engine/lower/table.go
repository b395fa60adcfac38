package lower

import (
	"go/constant"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"
)

// maxEntries bounds the uses of a map that is followed as a table.
const maxEntries = 32

// isTable reports whether a value is a small map whose entries are followed.
func isTable(v ssa.Value) bool {
	made, ok := v.(*ssa.MakeMap)
	if !ok || len(*made.Referrers()) > maxEntries {
		return false
	}
	if fn := made.Parent(); fn.Synthetic != "" && fn.Parent() == nil {
		return holdsConstants(made)
	}
	return isChecklist(made)
}

// holdsConstants reports whether a package's initializer fills a map with constant strings:
//
//	var names = map[kind]string{ready: "Ready", synced: "Synced"}
func holdsConstants(made *ssa.MakeMap) bool {
	return !slices.ContainsFunc(*made.Referrers(), func(user ssa.Instruction) bool {
		update, ok := user.(*ssa.MapUpdate)
		if !ok {
			return false
		}
		_, known := update.Key.(*ssa.Const)
		value, fixed := update.Value.(*ssa.Const)
		return !known || !fixed || value.Value == nil || value.Value.Kind() != constant.String
	})
}

// isChecklist reports whether a function makes a map from names to flags or words, loops over it, and lets nothing
// else edit it:
//
//	for name, ok := range map[string]bool{"Synced": synced, "Exposed": exposed} {
func isChecklist(made *ssa.MakeMap) bool {
	if !hasStringKeys(made.Type()) || !isBasic(made.Type().Underlying().(*types.Map).Elem(), types.IsBoolean|types.IsString) {
		return false
	}
	named, ranged := false, false
	for _, user := range *made.Referrers() {
		switch user := user.(type) {
		case *ssa.MapUpdate:
			_, known := user.Key.(*ssa.Const)
			named = named || known
		case *ssa.Range:
			ranged = true
		case *ssa.Lookup, *ssa.DebugRef:
		default:
			return false
		}
	}
	return named && ranged
}

func hasStringKeys(t types.Type) bool {
	m, ok := t.Underlying().(*types.Map)
	return ok && isBasic(m.Key(), types.IsString)
}

func isBasic(t types.Type, kinds types.BasicInfo) bool {
	basic, ok := t.Underlying().(*types.Basic)
	return ok && basic.Info()&kinds != 0
}

// editedMap returns the package-level variable whose map an instruction adds to or deletes from, or nil.
func editedMap(instr ssa.Instruction) *ssa.Global {
	var m ssa.Value
	switch v := instr.(type) {
	case *ssa.MapUpdate:
		m = v.Map
	case *ssa.Call:
		if builtin, ok := v.Call.Value.(*ssa.Builtin); ok && builtin.Name() == "delete" {
			m = v.Call.Args[0]
		}
	}
	load, ok := m.(*ssa.UnOp)
	if !ok {
		return nil
	}
	variable, _ := load.X.(*ssa.Global)
	return variable
}

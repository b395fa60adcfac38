package lower

import (
	"cmp"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/reconcilelint/reconcilelint/internal/engine/alias"
	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
)

// followAliases sums up what each function writes through, while there is SSA, and lists the package's writes to
// informers' objects. It needs the bindings.
func (l *Lowerer) followAliases() {
	fields := map[ir.FieldKey][]ir.Target{}
	found := alias.Package(alias.Source{
		Types:   l.Types,
		Funcs:   slices.DeleteFunc(slices.Clone(l.Funcs), l.InTest),
		Imports: l.Imports,
		Name:    l.FuncName,
		Pos:     l.Pos,
		Targets: func(v ssa.Value) []ir.Target {
			key := l.fieldLoadedBy(v)
			if key == "" {
				return sortTargets(slices.Clone(l.Targets(v, map[ssa.Value]bool{})))
			}
			if _, ok := fields[key]; !ok {
				fields[key] = l.boundTo(key)
			}
			return fields[key]
		},
	})
	for _, f := range l.Out.Funcs {
		f.Aliasing = found.Summaries[f.Name]
	}
	if l.Own {
		l.Out.CacheWrites = found.Writes
	}
}

// fieldLoadedBy returns the field that a value is read from, or "".
func (l *Lowerer) fieldLoadedBy(v ssa.Value) ir.FieldKey {
	if load, ok := v.(*ssa.UnOp); ok {
		if addr, ok := load.X.(*ssa.FieldAddr); ok {
			if field := l.Field(addr.X.Type(), addr.Field); field != nil {
				return field.Key()
			}
		}
	}
	return ""
}

// boundTo returns what this package, and the one that declares a field, put in it.
func (l *Lowerer) boundTo(field ir.FieldKey) []ir.Target {
	var targets []ir.Target
	for _, pkg := range []*ir.Package{l.Out, l.Imports.Declaring(string(field))} {
		if pkg == nil {
			continue
		}
		i, _ := slices.BinarySearchFunc(pkg.Bindings, field, func(b ir.Binding, k ir.FieldKey) int { return cmp.Compare(b.Field, k) })
		for ; i < len(pkg.Bindings) && pkg.Bindings[i].Field == field; i++ {
			targets = append(targets, pkg.Bindings[i].Target)
		}
	}
	return sortTargets(targets)
}

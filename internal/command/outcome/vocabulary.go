package outcome

import (
	"go/ast"
	"go/constant"
	"go/types"
	"maps"
	"regexp"
	"slices"

	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
	"github.com/reconcilelint/reconcilelint/internal/settings"
)

// A Vocabulary is what a package has for the names in the settings to match. It is empty if they have no such name.
type Vocabulary struct {
	// Functions are those that it declares or reaches, named as in the settings.
	Functions []string
	// Constants are the values of the string constants that it declares or uses.
	Constants []string
	// Kinds are those that it reconciles, and Set and Read the conditions that are handled on them.
	Kinds     []string
	Set, Read []trace.ConditionKey
	// Open lists the kinds of which they may handle other conditions.
	Open []string
}

// notOfName matches what go/types adds to the name of a method: "(*path.Type[T]).Method".
var notOfName = regexp.MustCompile(`[()*]|\[.*\]`)

// VocabularyOf collects the vocabulary of a package.
func VocabularyOf(info *types.Info, pkg *trace.Package, chosen *settings.Settings) Vocabulary {
	var v Vocabulary
	if len(chosen.Types)+len(chosen.Functions)+len(chosen.ReadyConditions)+len(chosen.ExternalConditions) == 0 {
		return v
	}
	functions, constants := map[string]bool{}, map[string]bool{}
	for _, objects := range []map[*ast.Ident]types.Object{info.Defs, info.Uses} {
		for _, object := range objects {
			if fn, ok := object.(*types.Func); ok && len(chosen.Functions) > 0 {
				functions[notOfName.ReplaceAllString(fn.FullName(), "")] = true
			} else if c, ok := object.(*types.Const); ok && c.Val().Kind() == constant.String {
				constants[constant.StringVal(c.Val())] = true
			}
		}
	}
	// A declared function may be one that only a library calls.
	if pkg.Program != nil && len(pkg.Reconcilers) > 0 && len(chosen.Functions) > 0 {
		for imported := range pkg.Program.Packages {
			addCallees(functions, imported)
		}
	}
	v.Functions, v.Constants = slices.Sorted(maps.Keys(functions)), slices.Sorted(maps.Keys(constants))

	for _, r := range pkg.Reconcilers {
		if r.Primary == "" {
			continue
		}
		v.Kinds = trace.With(v.Kinds, r.Primary)
		all := &r.Conditions
		for _, name := range slices.Concat(all.Written(), all.Delegated, slices.Sorted(maps.Keys(all.Declared)), slices.Sorted(maps.Keys(all.Initial)), []string{r.Ready}) {
			v.Set = trace.With(v.Set, trace.ConditionKey{Object: r.Primary, Condition: name})
		}
		for _, read := range trace.All[trace.ReadCondition](&r.Trace) {
			v.Read = trace.With(v.Read, trace.ConditionKey{Object: r.Primary, Condition: read.Type})
		}
		if all.Open || len(r.Gaps) > 0 {
			v.Open = trace.With(v.Open, r.Primary)
		}
	}
	return v
}

func addCallees(functions map[string]bool, pkg *ir.Package) {
	for _, fn := range pkg.Funcs {
		for _, block := range fn.Blocks {
			for _, in := range block.Instrs {
				if in.Call != nil && in.Call.Name != "" {
					functions[string(in.Call.Name)] = true
				}
			}
		}
	}
}

package stalechild

import (
	"strings"

	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
	"github.com/reconcilelint/reconcilelint/internal/engine/model"
	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
)

// An identity is what is known of which object a pass has read or written.
type identity struct {
	kind ir.TypeName // empty if not known
	name trace.Name
}

// covers reports whether a write of this object is taken for one of an object that is read. Names are mostly
// computed, so it is unless they are seen to differ. An object that the spec refers to, or whose name is
// fixed, may well be someone else's, and must be written by that very name.
func (written identity) covers(read identity) bool {
	switch {
	case model.IsBuiltIn(read.kind) && !model.IsWorkload(read.kind):
		return false // a Pod is written for its labels, since its spec is all but fixed
	case written.kind == "" && !model.IsWorkload(read.kind):
		return false // a manifest may hold any kind, but is only sure to hold those
	case written.kind != "" && written.kind != read.kind && written.kind.Short() != read.kind.Short()+model.ApplyConfiguration:
		return false
	case read.name.Source == trace.ConstantName || read.name.Source == trace.InputName:
		return written.name == read.name
	}
	return !differ(written.name, read.name)
}

// differ reports whether two names are known, and are not made in the same way.
func differ(a, b trace.Name) bool {
	switch {
	case a.Source == trace.UnknownName || b.Source == trace.UnknownName:
		return false
	case a.Source == trace.BuiltName && b.Source == trace.BuiltName:
		return !fits(a.Text, b.Text) && !fits(b.Text, a.Text)
	}
	return a != b
}

// fits reports whether a pattern is another, or that with its end filled in: "%-web" fits "%-%".
func fits(pattern, general string) bool {
	start, open := strings.CutSuffix(general, trace.Wildcard)
	return pattern == general || open && strings.HasPrefix(pattern, start)
}

// names returns the name of each object that a reconciler has fetched or written.
func names(r *trace.Reconciler) map[*trace.Path]trace.Name {
	all := map[*trace.Path]trace.Name{}
	note := func(object *trace.Path, name trace.Name) {
		if other, ok := all[object]; ok && other != name {
			name = trace.Name{}
		}
		all[object] = name
	}
	for _, fetch := range trace.All[trace.Fetch](&r.Trace) {
		note(fetch.Object, fetch.Name)
	}
	for _, write := range trace.All[trace.Write](&r.Trace) {
		if len(write.Changed) > 0 {
			note(write.Changed[0], write.Name)
		}
	}
	return all
}

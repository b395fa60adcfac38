package inspect

import (
	"fmt"
	"slices"
	"strings"

	"github.com/reconcilelint/reconcilelint/internal/command/outcome"
)

// Select returns the run with only the reconcilers that a name stands for, in any letter case: Type.Method, the
// type alone or the primary's kind, each with or without the end of its import path.
func Select(run *outcome.Run, name string) (*outcome.Run, error) {
	// Stack traces and go/types put a receiver in brackets.
	want := strings.ToLower(strings.NewReplacer("(", "", ")", "", "*", "").Replace(name))
	isWanted := func(qualified string) bool {
		before, ok := strings.CutSuffix(strings.ToLower(qualified), want)
		return ok && want != "" && (before == "" || strings.HasSuffix(before, ".") || strings.HasSuffix(before, "/"))
	}
	selected := *run
	selected.Packages = nil
	var names []string
	for _, p := range run.Packages {
		kept := *p
		kept.Reconcilers = slices.DeleteFunc(slices.Clone(p.Reconcilers), func(r outcome.Reconciler) bool {
			receiver, _, _ := strings.Cut(r.Name, ".")
			names = append(names, shortType(p.Path)+"."+r.Name)
			return !isWanted(p.Path+"."+r.Name) && !isWanted(p.Path+"."+receiver) && !isWanted(r.Primary)
		})
		if len(kept.Reconcilers) > 0 {
			selected.Packages = append(selected.Packages, &kept)
		}
	}
	switch {
	case len(selected.Packages) > 0:
		return &selected, nil
	case len(names) == 0:
		return nil, fmt.Errorf("no reconciler matches %q, as these packages have none; check the packages named and -tags", name)
	}
	return nil, fmt.Errorf("no reconciler matches %q; name one of these, its type or its kind:\n\t%s", name, strings.Join(slices.Compact(names), "\n\t"))
}

package model

import (
	"slices"
	"strings"

	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
)

// FinalizeAll is the method of controller-runtime's that adds, runs and removes the finalizers registered with it.
const FinalizeAll ir.FuncName = ctrlRoot + "/pkg/finalizer.Finalizer.Finalize"

// A ListUse is what a function does with a list of strings, such as the finalizers.
type ListUse uint8

// The uses.
const (
	ReadsList ListUse = iota // or the name does not say
	LacksInList
	IndexesList
	CopiesList
	AddsToList
	RemovesFromList
	SetsList
)

// listWords holds the words by which such a function is named for each use. The first that matches decides.
var listWords = []struct {
	use   ListUse
	words []string
}{
	{RemovesFromList, strings.Fields("remove delete del without drop filter reject exclude strip subtract omit")},
	{AddsToList, strings.Fields("add append insert ensure union with")},
	{LacksInList, strings.Fields("not no missing lacks absent needs")},
	{IndexesList, strings.Fields("index find position")},
	{CopiesList, strings.Fields("list sorted clone copy unique uniq compact dedupe")},
}

// UseOfList reads from the whole words of a function's name what it does with a list of strings.
func UseOfList(name string) ListUse {
	if name == "SetFinalizers" {
		return SetsList
	}
	words := ir.Words(name)
	for _, entry := range listWords {
		if slices.ContainsFunc(words, func(w string) bool { return slices.Contains(entry.words, w) }) {
			return entry.use
		}
	}
	return ReadsList
}

// IsSet reports whether a type is one of apimachinery's sets.
func IsSet(typ ir.TypeName) bool {
	return ir.PackageOf(string(typ)) == "k8s.io/apimachinery/pkg/util/sets"
}

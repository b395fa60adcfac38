package model

import (
	"go/types"
	"slices"
	"strings"

	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
)

// A Passage is what a library function does with what its arguments were made from.
type Passage uint8

// The passages. Arguments count from the receiver.
const (
	NoPassage    Passage = iota
	ReadsClock           // returns the current time, or one that is measured from it
	ReadsError           // returns the text of its receiver
	ListsMap             // returns the keys or the values of a map, in its order
	ListsCache           // returns objects in the order of a cache
	FillsList            // puts objects in its argument at the model's Object, likewise
	Keeps                // returns its first argument in another form, or a part of it
	KeepsOrder           // returns something for each element of its first argument
	Concatenates         // returns the elements of all its arguments
	Prints               // returns a text that is made of its arguments, and of their elements
	Writes               // adds such a text to its first argument
	Sorts                // sorts its first argument, or reads it as a set
)

var passages = map[string]map[Passage]string{
	"":     {ReadsError: "error.Error"},
	"time": {ReadsClock: "Now Since Until", Keeps: "Time.UTC Time.Local Time.In Time.Add Time.Sub Time.Format Time.String Time.Unix Time.UnixMilli Time.UnixNano Duration.String Duration.Seconds Duration.Milliseconds"},
	metaV1: {ReadsClock: "Now NowMicro", Keeps: "NewTime NewMicroTime Time.Rfc3339Copy"},

	"fmt":     {Prints: "Sprint Sprintf Sprintln", Writes: "Fprint Fprintf Fprintln"},
	"strconv": {Keeps: "FormatInt Quote"},
	"strings": {Prints: "Join", Writes: "Builder.WriteString", Keeps: "Builder.String TrimSpace TrimSuffix TrimPrefix Trim TrimRight ToLower"},
	"bytes":   {Writes: "Buffer.WriteString", Keeps: "Buffer.String"},

	"sort":                              {Sorts: "Sort Stable Slice SliceStable Strings Ints Float64s Reverse StringSlice.Sort"},
	"slices":                            slicePassages,
	"golang.org/x/exp/slices":           slicePassages,
	"maps":                              {ListsMap: "Keys Values"},
	"golang.org/x/exp/maps":             {ListsMap: "Keys Values"},
	"github.com/samber/lo":              {ListsMap: "Keys Values MapToSlice", Keeps: "Filter Reject Uniq Compact ToPtr", KeepsOrder: "Map FilterMap FlatMap"},
	"k8s.io/apimachinery/pkg/util/sets": {ListsMap: "Set.UnsortedList String.UnsortedList", Sorts: "New NewString"},
	"k8s.io/utils/set":                  {ListsMap: "Set.UnsortedList", Sorts: "New"},
	"k8s.io/utils/ptr":                  {Keeps: "To Deref"},
	"k8s.io/utils/pointer":              {Keeps: "String StringPtr"},
}

var slicePassages = map[Passage]string{
	Sorts: "Sort SortFunc SortStableFunc", Keeps: "Clone Clip Collect Values Compact DeleteFunc", Concatenates: "Concat",
}

// PassageOf returns the passage of a function, given the type that it is called on, which may be nil.
func PassageOf(fn *types.Func, on types.Type) Passage {
	path, name, sig := "", fn.Name(), fn.Signature()
	if fn.Pkg() != nil {
		path = Unversioned(Canonical(fn.Pkg().Path()))
	}
	if recv := sig.Recv(); recv != nil {
		switch {
		case name == "Now" && sig.Params().Len() == 0 && sig.Results().Len() == 1 && IsTime(sig.Results().At(0).Type()):
			return ReadsClock // one that tests can set
		case name == "List" && on != nil && Is(on, ctrlRoot+"/pkg/client", "Client"):
			return FillsList // a mere Reader is mostly the manager's uncached one
		case name == "List" && sig.Params().Len() == 1 && Is(sig.Params().At(0).Type(), "k8s.io/apimachinery/pkg/labels", "Selector"):
			return ListsCache
		}
		if named := Named(recv.Type()); named != nil {
			name = named.Obj().Name() + "." + name
		}
	}
	for passage, names := range passages[path] {
		if slices.Contains(strings.Fields(names), name) {
			return passage
		}
	}
	return NoPassage
}

// IsTime reports whether a type is a point in time, or a pointer to one.
func IsTime(t types.Type) bool {
	return Is(t, "time", "Time") || Is(t, metaV1, "Time") || Is(t, metaV1, "MicroTime")
}

// NamesUncached reports whether the name of a client says that it reads from an API server itself, which
// lists objects by name. Its type does not tell.
func NamesUncached(name string) bool {
	return strings.Contains(strings.ToLower(name), "api") || slices.ContainsFunc(ir.Words(name), func(word string) bool {
		return slices.Contains([]string{"uncached", "non", "no", "direct", "live", "raw", "remote", "target", "workload", "guest", "spoke"}, word)
	})
}

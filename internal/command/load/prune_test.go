package load

import (
	"go/types"
	"maps"
	"slices"
	"testing"
)

const sdk = `package p

import (
	"bufio"
	"io"
	"net/url"
	. "time"
)

type Client struct{ timeout Duration }
type (
	GetInput    struct{ Body io.Reader }
	DeleteInput struct{ At *url.URL }
	Buffer      = bufio.Writer
)

func New() *Client                    { return nil }
func NewFromURL(*url.URL) *Client     { return nil }
func (*Client) Get(*GetInput) error   { return nil }
func (*Client) Head(*GetInput) error  { return nil }
func (*Client) Delete(*DeleteInput)   {}
func (*Client) Close() error          { return nil }
func (*Client) Flush(*Buffer)         {}
func (*DeleteInput) Validate() error  { return nil }
`

func TestPruneKeepsWhatTheDemandReaches(t *testing.T) {
	l := newDeclarationLoader()
	syntax := listOne(t, sdk).ParseDeclarations(l.fset)
	wanted := func(name string) bool { return name == "New" || name == "Get" }
	pruned := syntax.Prune(Demand{Name: wanted, Method: wanted})
	checked := syntax.Check(l.typesOf)
	if len(checked.Problems) > 0 {
		t.Fatal(checked.Problems)
	}

	var methods, uses []string
	for method := range checked.Types.Scope().Lookup("Client").Type().(*types.Named).Methods() {
		methods = append(methods, method.Name())
	}
	for _, dep := range syntax.Needs {
		for name := range pruned.Uses[dep] {
			uses = append(uses, dep.Name+"."+name)
		}
	}
	for what, names := range map[string]struct{ got, want []string }{
		"declares": {checked.Types.Scope().Names(), []string{"Buffer", "Client", "GetInput", "New"}},
		// Any of the three that were not demanded may make the client fit an interface.
		"has the methods":   {methods, []string{"Close", "Flush", "Get", "Head"}},
		"uses":              {uses, []string{"bufio.Writer", "io.Reader", "time.Duration"}},
		"drops":             {pruned.Names, []string{"DeleteInput", "NewFromURL"}},
		"drops the methods": {pruned.Methods, []string{"Delete"}},
	} {
		if slices.Sort(names.got); !slices.Equal(names.got, names.want) {
			t.Errorf("it %s %v, want %v", what, names.got, names.want)
		}
	}
}

func TestExportedNamesAreThoseOfTheCode(t *testing.T) {
	names := listOne(t, `package p

// Comment
var Ärger, ärger, myName = sdk.New(/* Block */).Get2("Text\"Quoted", 'X', 0xFF) / Half
`).ExportedNames()
	if got, want := slices.Sorted(maps.Keys(names)), []string{"Get2", "Half", "New", "Ärger"}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

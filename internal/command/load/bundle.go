package load

import (
	"bytes"
	"crypto/rand"
	"fmt"
	"go/token"
	"go/types"
	"strconv"
	"strings"

	"golang.org/x/tools/go/gcexportdata"
)

// A Bundle is the export data of many packages at once.
//
// The export data of one package repeats every type that it mentions, and nearly each package of an
// operator mentions most of the Kubernetes API: writing them one by one takes longer than checking
// them. So a bundle is the export data of one made-up package, which has a stand-in for each exported
// name of the others. The stand-in for name N of package i is called "Pi_N".
type Bundle struct {
	Packages []BundledPackage
	Carrier  string // the path of the made-up package
	Data     []byte
}

// A BundledPackage is a package whose exported names are all in a bundle.
type BundledPackage struct {
	Path, Name string
	Imports    []string
}

// NewBundle encodes packages that have distinct paths.
func NewBundle(fset *token.FileSet, packages []*types.Package) (Bundle, error) {
	// Parameters that were decoded from another bundle still name its carrier, so each needs its own path.
	b := Bundle{Carrier: "bundle " + rand.Text()}
	carrier := types.NewPackage(b.Carrier, "bundle")
	for i, pkg := range packages {
		entry := BundledPackage{Path: pkg.Path(), Name: pkg.Name()}
		for _, imported := range pkg.Imports() {
			entry.Imports = append(entry.Imports, imported.Path())
		}
		b.Packages = append(b.Packages, entry)
		for _, name := range pkg.Scope().Names() {
			if token.IsExported(name) {
				carrier.Scope().Insert(copyObject(pkg.Scope().Lookup(name), carrier, fmt.Sprintf("P%d_%s", i, name)))
			}
		}
	}
	var data bytes.Buffer
	err := gcexportdata.Write(&data, fset, carrier)
	b.Data = data.Bytes()
	return b, err
}

// copyObject stands in for a type with a variable of it. That is enough, since export data declares
// each type that it mentions in the type's own package.
func copyObject(obj types.Object, into *types.Package, name string) types.Object {
	switch obj := obj.(type) {
	case *types.Const:
		return types.NewConst(obj.Pos(), into, name, obj.Type(), obj.Val())
	case *types.Func:
		return types.NewFunc(obj.Pos(), into, name, obj.Signature())
	}
	return types.NewVar(obj.Pos(), into, name, obj.Type())
}

// Decode returns the packages by path. Those that are only mentioned are there too, incomplete.
func (b Bundle) Decode(fset *token.FileSet) (map[string]*types.Package, error) {
	all := map[string]*types.Package{}
	for _, entry := range b.Packages {
		all[entry.Path] = types.NewPackage(entry.Path, entry.Name)
	}
	carrier, err := gcexportdata.Read(bytes.NewReader(b.Data), fset, all, b.Carrier)
	if err != nil {
		return nil, err
	}
	for _, standIn := range carrier.Scope().Names() {
		index, name, _ := strings.Cut(standIn[len("P"):], "_")
		i, err := strconv.Atoi(index)
		if err != nil || i >= len(b.Packages) {
			return nil, fmt.Errorf("the bundle has a stray name, %s", standIn)
		}
		// For a type, the name is taken already and Insert does nothing.
		pkg := all[b.Packages[i].Path]
		pkg.Scope().Insert(copyObject(carrier.Scope().Lookup(standIn), pkg, name))
	}
	for _, entry := range b.Packages {
		var imports []*types.Package
		for _, path := range entry.Imports {
			if all[path] != nil {
				imports = append(imports, all[path])
			}
		}
		all[entry.Path].SetImports(imports)
		all[entry.Path].MarkComplete()
	}
	return all, nil
}

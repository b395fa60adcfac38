package edit

import (
	"bytes"
	"go/ast"
	"go/format"
	"go/parser"
	"go/token"
	"slices"
	"strconv"

	"golang.org/x/tools/go/ast/astutil"

	"github.com/reconcilelint/reconcilelint/internal/report/fix"
)

var (
	bom  = []byte("\ufeff")
	crlf = []byte("\r\n")
	lf   = []byte("\n")
)

// tidy formats an edited file, drops the imports that the edits left unused, and gives it back the
// line endings and the byte order mark that formatting takes away.
func tidy(before, edited []byte) ([]byte, error) {
	fset := token.NewFileSet()
	old, err := parser.ParseFile(fset, "", before, 0)
	if err != nil {
		return nil, err
	}
	file, err := parser.ParseFile(fset, "", bytes.ReplaceAll(edited, crlf, lf), parser.ParseComments)
	if err != nil {
		return nil, err
	}
	dropOrphanedImports(fset, old, file)

	var buf bytes.Buffer
	if bytes.HasPrefix(before, bom) {
		buf.Write(bom)
	}
	if err := format.Node(&buf, fset, file); err != nil {
		return nil, err
	}
	return bytes.ReplaceAll(buf.Bytes(), lf, []byte(fix.LineEnding(before))), nil
}

// dropOrphanedImports needs no types: UsesImport guesses a package's name from its path, and a guess
// that found a use in the old file was right.
func dropOrphanedImports(fset *token.FileSet, old, file *ast.File) {
	for _, spec := range slices.Clone(file.Imports) {
		path, _ := strconv.Unquote(spec.Path.Value)
		if !astutil.UsesImport(old, path) || astutil.UsesImport(file, path) {
			continue
		}
		var name string
		if spec.Name != nil {
			name = spec.Name.Name
		}
		astutil.DeleteNamedImport(fset, file, name, path)
	}
}

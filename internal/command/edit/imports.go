package edit

import (
	"go/ast"
	"go/parser"
	"go/token"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/tools/go/ast/astutil"
)

// dropOrphanedImports cuts out the imports that only the old text uses. It needs no types: UsesImport guesses a
// package's name from its path, and a guess that found a use in the old text was right.
func dropOrphanedImports(oldText, text string) (string, error) {
	fset := token.NewFileSet()
	old, err := parser.ParseFile(fset, "", oldText, 0)
	if err != nil {
		return "", err
	}
	file, err := parser.ParseFile(fset, "", text, 0)
	if err != nil {
		return "", err
	}
	isOrphan := func(spec ast.Spec) bool {
		path, _ := strconv.Unquote(spec.(*ast.ImportSpec).Path.Value)
		return astutil.UsesImport(old, path) && !astutil.UsesImport(file, path)
	}
	drop := func(n ast.Node) { text = cut(text, int(n.Pos()-file.FileStart), int(n.End()-file.FileStart)) }
	for _, decl := range slices.Backward(file.Decls) {
		decl, ok := decl.(*ast.GenDecl)
		if !ok || decl.Tok != token.IMPORT {
			continue
		}
		orphans := slices.DeleteFunc(slices.Clone(decl.Specs), func(spec ast.Spec) bool { return !isOrphan(spec) })
		if len(orphans) > 0 && len(orphans) == len(decl.Specs) {
			drop(decl)
			continue
		}
		for _, spec := range slices.Backward(orphans) {
			drop(spec)
		}
	}
	return text, nil
}

// cut removes a declaration with its semicolon. If it has its lines to itself they go too, with the comment at
// their end, and with a blank line that would be left over.
func cut(text string, start, end int) string {
	head, tail := strings.TrimRight(text[:start], " \t"), strings.TrimLeft(text[end:], " \t;")
	rest, below, _ := strings.Cut(tail, "\n")
	if !strings.HasSuffix(head, "\n") || rest != "" && !strings.HasPrefix(rest, "//") {
		return text[:start] + tail
	}
	if strings.HasSuffix(head, "\n\n") && (strings.HasPrefix(below, "\n") || strings.HasPrefix(below, ")")) {
		head = head[:len(head)-1]
	} else if strings.HasSuffix(head, "(\n") {
		below = strings.TrimPrefix(below, "\n")
	}
	return head + below
}

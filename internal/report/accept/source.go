package accept

import (
	"go/ast"
	"go/parser"
	"go/token"
	"slices"
	"strings"

	"github.com/reconcilelint/reconcilelint/internal/engine/declname"
	"github.com/reconcilelint/reconcilelint/internal/report/catalog"
)

// A Site is a finding under one of its names, with the code around it.
type Site struct {
	Key
	// outer are the branches around the key's own.
	outer []Branch
	// function is nil outside a function.
	function *Function
	pos      token.Pos
	file     *file
}

// Sources reads and parses each file that it is asked about, once. It is for one goroutine.
type Sources struct {
	read  func(name string) ([]byte, error)
	files map[string]*file
}

type file struct {
	lines     []string
	positions *token.File
	functions []*Function
}

// NewSources returns the sources that read gives.
func NewSources(read func(name string) ([]byte, error)) *Sources {
	return &Sources{read: read, files: map[string]*file{}}
}

func (s *Sources) file(name string) *file {
	if f := s.files[name]; f != nil {
		return f
	}
	// A //line directive may name no file, or one that is not Go. The rest of the key must do then.
	text, _ := s.read(name)
	fset := token.NewFileSet()
	syntax, _ := parser.ParseFile(fset, name, string(text), parser.SkipObjectResolution)
	f := &file{lines: strings.Split(string(text), "\n"), positions: fset.File(syntax.FileStart)}
	for _, decl := range syntax.Decls {
		if fn, ok := decl.(*ast.FuncDecl); ok && fn.Body != nil {
			f.functions = append(f.functions, &Function{Name: declname.Func(fn), decl: fn})
		}
	}
	s.files[name] = f
	return f
}

// Functions returns the functions that a file declares.
func (s *Sources) Functions(name string) []*Function { return s.file(name).functions }

// Site describes a finding of a package.
func (s *Sources) Site(pkg, function string, id catalog.ID, subject string, at token.Position) Site {
	site := Site{Key: Key{Package: pkg, Function: function, ID: id, Subject: strings.ToValidUTF8(subject, "?")}}
	f := s.file(at.Filename)
	if at.Line < 1 || at.Line > len(f.lines) {
		return site
	}
	site.Code = code(f.lines[at.Line-1])
	if f.positions == nil || at.Line > f.positions.LineCount() {
		return site
	}
	pos := f.positions.LineStart(at.Line) + token.Pos(max(0, at.Column-1))
	for _, fn := range f.functions {
		if fn.decl.Pos() <= pos && pos < fn.decl.End() {
			site.function, site.pos, site.file = fn, pos, f
			site.Branch, site.Objects, site.outer = fn.around(pos)
		}
	}
	return site
}

// loopsOver reports whether the site is on the first line of a loop that has the given line in its body.
func (s Site) loopsOver(text string) bool {
	if s.function == nil || !strings.HasPrefix(s.Code, "for ") {
		return false
	}
	lineOf := func(pos token.Pos) int { return s.file.positions.PositionFor(pos, false).Line }
	for n := range ast.Preorder(s.function.decl) {
		if loop, ok := n.(*ast.RangeStmt); ok && loop.Body.Rbrace.IsValid() && lineOf(loop.Pos()) == lineOf(s.pos) {
			return slices.ContainsFunc(s.file.lines[lineOf(loop.Pos()):lineOf(loop.Body.Rbrace)], func(line string) bool { return code(line) == text })
		}
	}
	return false
}

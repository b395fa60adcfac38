package stress

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"text/template"

	"github.com/reconcilelint/reconcilelint/internal/evaluation/execcheck/scratch"
)

// A shape is a template in testdata, with its arguments.
type shape struct {
	Template string
	Size     int
	Planted  bool // one failure exit stores Ready=False with the old observedGeneration
}

func (s shape) name() string {
	if s.Size == 0 {
		return s.Template
	}
	return fmt.Sprint(s.Template, s.Size)
}

func (s shape) source(tb testing.TB) string {
	tb.Helper()
	text, err := os.ReadFile(filepath.Join("testdata", s.Template+".tmpl"))
	if err != nil {
		tb.Fatal(err)
	}
	all := template.New("shape").Funcs(template.FuncMap{"next": func(n int) int { return n + 1 }})
	all = template.Must(template.Must(all.Parse(string(text))).ParseFiles(filepath.Join("testdata", "common.tmpl")))
	var source strings.Builder
	if err := all.ExecuteTemplate(&source, "file", s); err != nil {
		tb.Fatal(err)
	}
	return source.String()
}

// write makes a package of the shape, and returns its directory.
func (s shape) write(tb testing.TB, m *scratch.Module) string {
	tb.Helper()
	dir := "./correct/" + s.name()
	if s.Planted {
		dir = "./planted/" + s.name()
	}
	m.Write(tb, dir+"/shape.go", s.source(tb))
	return dir
}

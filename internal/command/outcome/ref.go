package outcome

import (
	"go/token"
	"path/filepath"
	"strings"

	"github.com/reconcilelint/reconcilelint/internal/report"
	"github.com/reconcilelint/reconcilelint/internal/report/catalog"
)

// A Ref tells one finding of a run from all the others.
type Ref struct {
	pkg     *Package
	id      catalog.ID
	at      token.Pos
	subject string
}

// A Selection is some of the findings of a run.
type Selection map[Ref]bool

// Ref returns the reference to one of the package's findings.
func (p *Package) Ref(f report.Reported) Ref { return Ref{p, f.ID, f.At.Pos, f.Subject} }

// Dir returns the directory of the package, or "" if cgo rewrote all its files.
func (p *Package) Dir() string {
	if len(p.Files) == 0 {
		return ""
	}
	return filepath.Dir(p.Files[0].Name)
}

// ModulePath returns the import path that stands for p.Root, or "" if that is not known.
func (p *Package) ModulePath() string {
	rel, err := filepath.Rel(p.Root, p.Dir())
	if err != nil || p.Root == "" {
		return ""
	}
	path, ok := strings.CutSuffix(strings.TrimSuffix(p.Path, "_test"), strings.TrimSuffix("/"+filepath.ToSlash(rel), "/."))
	if !ok {
		return ""
	}
	return path
}

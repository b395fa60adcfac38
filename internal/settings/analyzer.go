package settings

import (
	"go/ast"
	"go/token"
	"path/filepath"
	"reflect"

	"golang.org/x/tools/go/analysis"
)

// A Source gives the settings for the package in a directory. Drivers call it from several
// goroutines, and nobody changes what it returns.
type Source func(dir string) (*Settings, error)

// Nearest is the [Source] that reads the file that [Find] finds, or gives the defaults.
func Nearest(dir string) (*Settings, error) {
	path, data, err := Find(dir)
	if err != nil {
		return nil, err
	}
	return parseFile(path, data)
}

// Fixed returns the [Source] that gives s for every package.
func Fixed(s *Settings) Source {
	return func(string) (*Settings, error) { return s, nil }
}

// With returns a source that applies o to what this one gives. It reads o at each call, so the
// flags may be parsed later.
func (source Source) With(o *Overrides) Source {
	return func(dir string) (*Settings, error) {
		s, err := source(dir)
		if err != nil {
			return nil, err
		}
		return o.Apply(s), nil
	}
}

// Analyzer yields the *Settings that apply to a package, from the nearest settings file.
var Analyzer = NewAnalyzer(Nearest)

// NewAnalyzer returns a stand-in for [Analyzer] that asks the given source. It never fails, because
// gopls only logs an analyzer's error: bad settings come back in [Settings.Err], to be reported.
func NewAnalyzer(source Source) *analysis.Analyzer {
	return &analysis.Analyzer{
		Name:       "reconcilesettings",
		Doc:        "find the reconcilelint settings that apply to a package",
		ResultType: reflect.TypeFor[*Settings](),
		Run: func(pass *analysis.Pass) (any, error) {
			if len(pass.Files) == 0 {
				return &Settings{}, nil
			}
			s, err := source(packageDir(pass.Fset, pass.Files))
			if err != nil {
				return &Settings{Err: err}, nil
			}
			return s, nil
		},
	}
}

// packageDir returns the directory of a package's source. What cgo rewrote is marked as generated
// and lies in the build cache, with a //line directive that leads back; elsewhere such a directive
// may lead anywhere.
func packageDir(fset *token.FileSet, files []*ast.File) string {
	name := fset.File(files[0].Package).Name()
	for _, file := range files {
		actual := fset.File(file.Package).Name()
		if !ast.IsGenerated(file) {
			return filepath.Dir(actual)
		}
		if origin := fset.Position(file.Package).Filename; origin != actual && filepath.Ext(origin) == ".go" {
			name = origin
		}
	}
	return filepath.Dir(name)
}

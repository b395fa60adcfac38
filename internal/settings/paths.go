package settings

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// BaselineFile returns the path of the baseline, or "" if there is none.
func (s *Settings) BaselineFile() string {
	if s.Baseline == "" || filepath.IsAbs(s.Baseline) {
		return s.Baseline
	}
	return filepath.Join(s.Dir, s.Baseline)
}

// Excludes reports whether findings in a file are not wanted.
func (s *Settings) Excludes(file string) bool {
	return slices.ContainsFunc(s.Exclude, func(p Pattern) bool { return p.Matches(s.Dir, file) })
}

// A Pattern names files and directories as a line of a .gitignore does, or as "./dir/..." does to the go command.
type Pattern string

// Matches reports whether the pattern, taken from dir, names the file or a directory that holds it.
func (p Pattern) Matches(dir, file string) bool {
	rel, err := filepath.Rel(dir, file)
	if err != nil {
		return false
	}
	glob, rel := p.glob(), filepath.ToSlash(rel)
	return doublestar.MatchUnvalidated(glob, rel) || doublestar.MatchUnvalidated(glob+"/**", rel)
}

// NamesAny reports whether the pattern, taken from dir, names anything that exists.
func (p Pattern) NamesAny(dir string) (found bool) {
	base, glob := doublestar.SplitPattern(p.glob())
	_ = doublestar.GlobWalk(os.DirFS(filepath.Join(dir, base)), glob, func(string, fs.DirEntry) error {
		found = true
		return fs.SkipAll // any error ends the walk
	}, doublestar.WithNoFollow())
	return found
}

func (p Pattern) glob() string {
	text := strings.TrimRight(string(p), "/")
	if !strings.Contains(text, "/") && text != "." && text != "..." {
		return "**/" + text
	}
	glob := path.Clean("./" + strings.ReplaceAll(text, "...", "**"))
	if glob == "." {
		return "**"
	}
	return glob
}

// decodePath reads a path that may have been typed on Windows.
func decodePath(n node) (string, *Error) {
	text, err := n.text("a path")
	return strings.ReplaceAll(text, `\`, "/"), err
}

func decodeBaseline(n node) (string, *Error) {
	if n.ShortTag() == "!!bool" {
		return "", n.mismatch("the path of a file that -write-baseline wrote")
	}
	if n.ShortTag() == "!!str" && n.Value == "" {
		return "", nil
	}
	return decodePath(n)
}

// maxChoices bounds the parts of a pattern that each multiply the time that it takes to match.
const maxChoices = 5

func (s *Settings) readExclude(n node) *Error {
	for _, item := range n.items() {
		text, err := decodePath(item)
		switch {
		case err != nil:
			return err
		case strings.HasPrefix(text, "!"):
			return item.errorf("%q cannot take files back in; list only what to leave out", text)
		case strings.Count(Pattern(text).glob(), "{")+strings.Count(Pattern(text).glob(), "**") > maxChoices:
			return item.errorf("%q has more than %d of ** and {...}; split it into several patterns", text, maxChoices)
		case !doublestar.ValidatePattern(Pattern(text).glob()):
			return item.errorf("%q has a bracket or a brace that is not closed", text)
		case strings.HasPrefix(text, "^"), strings.HasSuffix(text, "$"):
			return item.errorf(`%q looks like a regular expression; write a path or a glob, such as "internal/legacy" or "*_gen.go"`, item.Value)
		}
		s.Exclude = append(s.Exclude, Pattern(text))
		s.note(item, Name{Sort: PathName, Text: text})
	}
	return nil
}

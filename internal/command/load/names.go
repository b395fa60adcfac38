package load

import (
	"go/token"
	"slices"
	"unicode/utf8"
)

// Names is a set of exported identifiers.
type Names map[string]bool

// ExportedNames returns those that the package's files spell, whatever they refer to.
func (p *Package) ExportedNames() Names {
	names := Names{}
	_, _ = eachFile(p.Files, func(_ string, text []byte) { names.addFrom(text) }) // parsing tells of any error
	return names
}

// addFrom skips comments and literals as [strip] does, which is several times cheaper than go/scanner.
func (n Names) addFrom(src []byte) {
	for i := 0; i < len(src); {
		switch c := src[i]; {
		case c == '/':
			i = skipComment(src, i)
		case c == '"', c == '\'', c == '`':
			i = skipQuoted(src, i)
		case inName(c):
			start := i
			for i < len(src) && inName(src[i]) {
				i++
			}
			if name := src[start:i]; ('A' <= c && c <= 'Z' || c >= utf8.RuneSelf) && !n[string(name)] && token.IsExported(string(name)) {
				n[string(name)] = true
			}
		default:
			i++
		}
	}
}

// HasAny reports whether one of some names is in the set.
func (n Names) HasAny(names []string) bool {
	return slices.ContainsFunc(names, func(name string) bool { return n[name] })
}

func inName(c byte) bool {
	return c == '_' || c >= utf8.RuneSelf || '0' <= c && c <= '9' || 'a' <= c|0x20 && c|0x20 <= 'z'
}

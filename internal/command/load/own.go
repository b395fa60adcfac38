package load

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// markOwn marks the user's code: the named packages, main and workspace modules, modules replaced
// by a directory, and in GOPATH mode the repositories of the named packages outside vendor/.
func markOwn(g *Graph) {
	var repositories []string
	for _, p := range g.Named {
		p.Own = true
		if p.Module == nil && !p.Standard && p.gopathSrc != "" {
			if root := repositoryRoot(p); !slices.Contains(repositories, root) {
				repositories = append(repositories, root)
			}
		}
	}
	for _, p := range g.Packages {
		if m := p.Module; m != nil {
			if m.Main || m.Replace != nil && m.Replace.Version == "" {
				p.Own, p.Root = true, m.Dir
			}
			continue
		}
		for _, root := range repositories {
			if rel, inside := within(root, p.Dir); inside && !slices.Contains(strings.Split(rel, "/"), "vendor") {
				p.Own, p.Root = true, root
			}
		}
	}
}

// repositoryRoot finds the root of the checkout that holds a GOPATH package. An unpacked archive has
// no version control directory, so the import path decides there.
func repositoryRoot(p *Package) string {
	for dir := p.Dir; ; dir = filepath.Dir(dir) {
		if rel, inside := within(p.gopathSrc, dir); !inside || rel == "." {
			break
		}
		for _, marker := range []string{".git", ".hg", ".svn", ".bzr"} {
			if _, err := os.Stat(filepath.Join(dir, marker)); err == nil {
				return dir
			}
		}
	}
	elements := strings.Split(p.Path, "/")
	depth := 1
	switch host := elements[0]; {
	case host == "github.com", host == "gitlab.com", host == "bitbucket.org", host == "golang.org":
		depth = 3
	case strings.Contains(host, "."):
		depth = 2
	}
	return filepath.Join(p.gopathSrc, filepath.Join(elements[:min(depth, len(elements))]...))
}

// within returns dir relative to root, with forward slashes, if it is root or lies below it.
func within(root, dir string) (string, bool) {
	rel, err := filepath.Rel(root, dir)
	return filepath.ToSlash(rel), err == nil && filepath.IsLocal(rel)
}

package load

import (
	"fmt"
	"go/token"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
)

// A Problem is a reason why code cannot be analyzed.
type Problem struct {
	At      token.Position // may be invalid
	Message string
	// Missing is the path of an import that could not be found, if that is the problem.
	Missing string
}

func (p Problem) Error() string {
	if p.At.IsValid() {
		return p.At.String() + ": " + p.Message
	}
	return p.Message
}

// problemOf gives the go command's error for a package, with the mend where that names none.
func (l *lister) problemOf(p *listed) *Problem {
	message := strings.TrimSpace(p.Error.Err)
	switch advice := l.forgottenDot(p.ImportPath); {
	case strings.HasPrefix(message, "import cycle"):
		message += ": " + strings.Join(p.Error.ImportStack, " imports ")
	case strings.HasPrefix(message, "build constraints exclude"):
		message += "; set -tags, GOOS or CGO_ENABLED as for go build"
	case !p.DepOnly && p.Dir == "" && advice != "":
		message = fmt.Sprintf("there is no package %s; %s", p.ImportPath, advice)
	case !p.DepOnly && strings.HasPrefix(message, "no Go files in"):
		message += "; end the pattern in /... for the packages below it"
	}
	return &Problem{At: parsePosition(l.Dir, p.Error.Pos), Message: message}
}

// forgottenDot returns advice if a pattern names a directory but reads as an import path.
func (l *lister) forgottenDot(pattern string) string {
	dir, _, _ := strings.Cut(pattern, "...")
	if !filepath.IsLocal(dir) || strings.HasPrefix(dir, ".") {
		return ""
	}
	if info, err := os.Stat(filepath.Join(l.Dir, dir)); err != nil || !info.IsDir() {
		return ""
	}
	return "did you mean ./" + pattern + "?"
}

var positionPattern = regexp.MustCompile(`^(.+?):(\d+)(?::(\d+))?$`)

func parsePosition(dir, text string) token.Position {
	m := positionPattern.FindStringSubmatch(text)
	if m == nil {
		return token.Position{}
	}
	line, _ := strconv.Atoi(m[2])
	column, _ := strconv.Atoi(m[3]) // an absent column is 0
	return token.Position{Filename: absolute(dir, m[1:2])[0], Line: line, Column: column}
}

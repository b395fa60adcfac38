package load

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"
)

func TestOwn(t *testing.T) {
	for _, test := range []struct {
		name, dir, files string
		gopath           bool
		want             []string
	}{
		{name: "module", dir: "op", want: []string{"example.com/local", "example.com/op", "example.com/op/api"}, files: `
-- op/go.mod --
module example.com/op
go 1.26
require example.com/local v1.0.0
replace example.com/local => ../local
-- op/op.go --
package op
import (_ "example.com/local"; _ "example.com/op/api"; _ "errors")
-- op/api/api.go --
package api
-- local/go.mod --
module example.com/local
-- local/local.go --
package local
`},
		{name: "GOPATH archive", gopath: true, dir: "src/github.com/a/op/ctl", want: []string{"github.com/a/op/api", "github.com/a/op/ctl"}, files: `
-- src/github.com/a/op/ctl/ctl.go --
package ctl
import (_ "github.com/a/op/api"; _ "github.com/a/other"; _ "example.org/lib"; _ "errors")
-- src/github.com/a/op/api/api.go --
package api
-- src/github.com/a/op/vendor/example.org/lib/lib.go --
package lib
-- src/github.com/a/other/other.go --
package other
`},
		{name: "GOPATH checkout", gopath: true, dir: "src/example.com/team/op/ctl", want: []string{"example.com/team/op/api", "example.com/team/op/ctl"}, files: `
-- src/example.com/team/op/.git/HEAD --
-- src/example.com/team/op/ctl/ctl.go --
package ctl
import (_ "example.com/team/op/api"; _ "example.com/team/other")
-- src/example.com/team/op/api/api.go --
package api
-- src/example.com/team/other/other.go --
package other
`},
	} {
		t.Run(test.name, func(t *testing.T) {
			root := t.TempDir()
			files, err := txtar.FS(txtar.Parse([]byte(test.files)))
			if err == nil {
				err = os.CopyFS(root, files)
			}
			if err != nil {
				t.Fatal(err)
			}
			if test.gopath {
				t.Setenv("GO111MODULE", "off")
				t.Setenv("GOPATH", root)
			}
			graph, err := List(t.Context(), Config{Dir: filepath.Join(root, test.dir)}, []string{"."})
			if err != nil {
				t.Fatal(err)
			}
			var got []string
			for _, p := range graph.Packages {
				if p.Problem != nil {
					t.Error(p.Problem)
				}
				if p.Own {
					got = append(got, p.Path)
				}
			}
			if slices.Sort(got); !slices.Equal(got, test.want) {
				t.Errorf("own packages are %v, want %v", got, test.want)
			}
		})
	}
}

func TestCodeNewerThanTheProgram(t *testing.T) {
	p := listOne(t, "package p\n\nfunc f() { new syntax }\n")
	p.GoVersion = "go1.999.0" // as a newer go command would list it
	l := newDeclarationLoader()
	problems := p.ParseAll(t.Context(), l.fset).Check(l.typesOf).Problems
	if len(problems) != 1 || !strings.Contains(problems[0].Message, "install it again with go1.999 or newer") {
		t.Errorf("got %v, want the advice to rebuild and nothing else", problems)
	}
	if !(Toolchain{Version: "go1.999.0 X:experiment"}).Newer() || (Toolchain{Version: "go1.21.3"}).Newer() {
		t.Error("Newer does not compare language versions")
	}
}

package load

import (
	"fmt"
	"go/version"
	"os"
	"path/filepath"
	"regexp"
	"strings"
)

// GOFLAGS is split at spaces, but a whole flag may be in quotes.
var goFlag = regexp.MustCompile(`'[^']*'|"[^"]*"|\S+`)

// flag returns the last value that GOFLAGS gives a flag.
func (t Toolchain) flag(name string) (value string) {
	for _, field := range goFlag.FindAllString(t.Flags, -1) {
		if v, ok := strings.CutPrefix(strings.TrimLeft(field, `'"-`), name+"="); ok {
			value = strings.TrimRight(v, `'"`)
		}
	}
	return value
}

// checkFlags refuses an overlay. The go command would list its files, and they would then be read, cached and
// fixed on the disk.
func (t Toolchain) checkFlags() error {
	if overlay := t.flag("overlay"); overlay != "" {
		return fmt.Errorf("GOFLAGS has -overlay=%s, but reconcilelint reads only the files on disk; take it out of GOFLAGS (which go env -w may have set), or run it with go vet -vettool", overlay)
	}
	return nil
}

var goDirective = regexp.MustCompile(`(?m)^\s*go\s+([0-9]\S*)`)

// VendorAdvice returns the mend for dependencies that cannot be loaded, if there is a vendor folder that the go
// command leaves unused. Otherwise it returns "".
func (t Toolchain) VendorAdvice() string {
	vendored := func(file string) bool {
		info, err := os.Stat(filepath.Join(filepath.Dir(file), "vendor"))
		return filepath.IsAbs(file) && file != os.DevNull && err == nil && info.IsDir()
	}
	const advice = "the vendor folder is not used, because %s; to use it, run with %sGOFLAGS=-mod=vendor"
	switch mod := t.flag("mod"); {
	case t.inWorkspace() && !t.vendorsWorkspace() && vendored(t.GoMod):
		return fmt.Sprintf(advice, "the module is in a workspace", "GOWORK=off ")
	case mod == "vendor", !vendored(t.GoMod) && !vendored(t.GoWork):
		return ""
	case mod != "":
		return fmt.Sprintf(advice, "GOFLAGS has -mod="+mod, "")
	case t.inWorkspace():
		return ""
	}
	text, _ := os.ReadFile(t.GoMod) // the go command has told of any error
	if m := goDirective.FindSubmatch(text); m == nil || version.Compare("go"+string(m[1]), "go1.14") < 0 {
		return fmt.Sprintf(advice, "go.mod does not ask for go 1.14 or later", "")
	}
	return ""
}

// vendorsWorkspace tells the folder that go work vendor makes from that of a module at the workspace's root.
func (t Toolchain) vendorsWorkspace() bool {
	list, _ := os.ReadFile(filepath.Join(filepath.Dir(t.GoWork), "vendor", "modules.txt"))
	return strings.HasPrefix(string(list), "## workspace")
}

func (t Toolchain) withVendorAdvice(err error) error {
	if advice := t.VendorAdvice(); advice != "" {
		return fmt.Errorf("%w\n%s", err, advice)
	}
	return err
}

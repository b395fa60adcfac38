package buildid

import (
	"runtime/debug"
	"testing"
)

func TestVersionNamesTheCommitOnce(t *testing.T) {
	const pseudo = "v0.0.0-20260102030405-0123456789ab+dirty"
	clone := []debug.BuildSetting{{Key: "vcs", Value: "git"}, {Key: "vcs.revision", Value: "0123456789abcdef"}}
	for want, info := range map[string]debug.BuildInfo{
		pseudo:                  {Main: debug.Module{Version: pseudo}, Settings: clone},
		"v1.2.0 (0123456789ab)": {Main: debug.Module{Version: "v1.2.0"}, Settings: clone},
		"devel (0123456789ab)":  {Main: debug.Module{Version: "(devel)"}, Settings: clone},
		"v1.2.0":                {Main: debug.Module{Version: "v1.2.0"}},
		"devel":                 {Main: debug.Module{Version: "v1.2.0", Replace: &debug.Module{Version: "(devel)"}}},
	} {
		if got := versionOf(&info); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

// Command golangci-lint is golangci-lint with the reconcilelint plugin in it. Unlike
// `golangci-lint custom`, building it needs neither git nor a golangci-lint to start from.
package main

import (
	"fmt"
	"os"
	"runtime"

	"github.com/golangci/golangci-lint/v2/pkg/commands"
	"github.com/golangci/golangci-lint/v2/pkg/exitcodes"
)

func main() {
	// Under this version the cache is keyed on the executable. Any other is itself the key, so results
	// would outlive a change to the plugin.
	info := commands.BuildInfo{Version: "(devel)", GoVersion: runtime.Version(), Commit: "?", Date: "?"}
	if err := commands.Execute(info); err != nil {
		fmt.Fprintln(os.Stderr, "golangci-lint:", err)
		os.Exit(exitcodes.Failure)
	}
}

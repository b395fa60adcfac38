package driver

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/reconcilelint/reconcilelint/internal/command/display"
	"github.com/reconcilelint/reconcilelint/internal/command/load"
)

const (
	maxProblems = 10 // of one package, as for the compiler
	maxMissing  = 3  // of the whole run, since they nearly always share one cause
)

// abridge shortens the problems of one package. Missing imports are left to [gatherMissing].
func abridge(p *load.Package, problems []load.Problem) []load.Problem {
	if problems[0].Missing != "" {
		return problems
	}
	if more := len(problems) - maxProblems; more > 0 {
		problems = append(problems[:maxProblems:maxProblems], load.Problem{Message: fmt.Sprintf("%s has %s", p.Path, display.Count(more, "more error"))})
	}
	if p.Path == load.NamedFiles && problems[0].At.IsValid() {
		problems = append(slices.Clip(problems), load.Problem{Message: "named files are read without the rest of their package; name its directory instead"})
	}
	return problems
}

// gatherMissing keeps the first use of the first few missing packages, and ends with the mend.
func gatherMissing(problems []load.Problem, toolchain load.Toolchain) []load.Problem {
	var kept []load.Problem
	missing := map[string]bool{}
	for _, p := range problems {
		if p.Missing == "" || !missing[p.Missing] && len(missing) < maxMissing {
			kept = append(kept, p)
		}
		if p.Missing != "" {
			missing[p.Missing] = true
		}
	}
	if len(missing) == 0 {
		return kept
	}
	advice := cmp.Or(toolchain.VendorAdvice(), "generate any generated code, and fetch dependencies with go mod tidy (then go mod vendor, if they are vendored)")
	return append(kept, load.Problem{Message: fmt.Sprintf("%s could not be imported; %s", display.Count(len(missing), "package"), advice)})
}

package main

import (
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/reconcilelint/reconcilelint/internal/report/suite"
)

// The transcripts in package cli use made-up rules, so this shows that main has the real ones.
func TestMainRunsEveryRule(t *testing.T) {
	const childEnv = "RECONCILELINT_TEST_CHILD"
	if os.Getenv(childEnv) != "" {
		os.Args = []string{"reconcilelint", "-C", "../../integrations/drivertest/testdata/operator", "./..."}
		main()
		return
	}
	cmd := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$")
	cmd.Env = append(os.Environ(), childEnv+"=1", "RECONCILELINT_CACHE=off")
	out, err := cmd.CombinedOutput()
	if cmd.ProcessState.ExitCode() != 3 {
		t.Fatalf("got %v, want exit status 3\n%s", err, out)
	}
	for _, rule := range suite.Rules() {
		if !strings.Contains(string(out), "["+rule.Name+"/") {
			t.Errorf("no finding of %s in:\n%s", rule.Name, out)
		}
	}
}

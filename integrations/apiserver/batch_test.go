package apiserver

import (
	"encoding/json"
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"strconv"
	"testing"
	"time"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"generated.example/generated/api"
)

// choice holds the flags that are passed on. Of two with one name, the later counts.
var choice = []string{"-programs=50"}

func init() {
	for _, name := range []string{"programs", "seed", "first"} {
		flag.Func(name, "as for internal/evaluation/execcheck", func(value string) error {
			choice = append(choice, "-"+name+"="+value)
			return nil
		})
	}
	flag.BoolFunc("wide", "as for internal/evaluation/execcheck", func(value string) error {
		choice = append(choice, "-wide="+value)
		return nil
	})
}

// The generator and the comparison are those of the root module's test, which needs no
// Kubernetes package to be told where the server is.
func TestGeneratedReconcilers(t *testing.T) {
	const group = "generated.example"
	definition{group: group}.install(t, reflect.TypeFor[api.Widget]())

	// The check gives up first, because a test that times out would leave the servers running.
	var timeout time.Duration
	if deadline, ok := t.Deadline(); ok {
		timeout = time.Until(deadline) * 3 / 4
	}
	// The controls test the comparison and not the server, and take several times the runs of the batch.
	args := []string{"test", "-C", "../..", "./internal/evaluation/execcheck", "-count=1", "-v", "-timeout=" + timeout.String(),
		"-run=^TestAgainstExecution$", "-skip=/the_check_can_fail", "-apiserver=" + describeServer(t)}
	cmd := exec.CommandContext(running, "go", append(args, choice...)...)
	cmd.Env = append(cmd.Environ(), "GOWORK=off")
	cmd.Stdout, cmd.Stderr, cmd.WaitDelay = t.Output(), t.Output(), time.Second
	must(t, cmd.Run())

	// The check would also pass if it had run nothing, or had used the fake client.
	var w api.Widget
	if err := newClient(t, group, &w).Get(running, client.ObjectKey{Namespace: "default", Name: "widget"}, &w); err != nil {
		t.Fatalf("the batch left no Widget on the server: %v", err)
	}
}

// describeServer returns a file that holds execcheck's protocol.APIServer.
func describeServer(t *testing.T) string {
	port, err := strconv.Atoi(serverURL(t).Port())
	must(t, err)
	text, err := json.Marshal(struct {
		Port          int
		CA, Cert, Key []byte
	}{port, server.CAData, server.CertData, server.KeyData})
	must(t, err)
	file := filepath.Join(t.TempDir(), "apiserver.json")
	must(t, os.WriteFile(file, text, 0o600))
	return file
}

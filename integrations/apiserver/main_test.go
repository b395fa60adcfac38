package apiserver

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/go-logr/logr"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/envtest"
	"sigs.k8s.io/controller-runtime/pkg/log"
)

const loopback = "127.0.0.1"

var (
	// server is the one that all tests share.
	server *rest.Config
	// running ends with an interrupt. The servers have process groups of their own, so they would outlive a
	// test that the signal killed.
	running context.Context
)

func TestMain(m *testing.M) {
	if err := runWithServer(m); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func runWithServer(m *testing.M) (err error) {
	log.SetLogger(logr.Discard())
	var release context.CancelFunc
	running, release = signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer release()
	env, err := newEnvironment(os.Getenv("KUBEBUILDER_ASSETS"))
	if err != nil {
		return err
	}
	server, err = env.Start()
	if env.Config != nil { // the servers are up, even if a later step has failed
		defer func() { err = errors.Join(err, env.Stop()) }()
	}
	if err != nil {
		return fmt.Errorf("%w\nSet KUBEBUILDER_ATTACH_CONTROL_PLANE_OUTPUT=true to see the servers' logs", err)
	}
	m.Run()
	return nil
}

func newEnvironment(assets string) (*envtest.Environment, error) {
	const mend = "set KUBEBUILDER_ASSETS to the absolute path of a directory with kube-apiserver and etcd; CONTRIBUTING.md says how to get them"
	if !filepath.IsAbs(assets) {
		return nil, errors.New(mend)
	}
	apiServer, missingServer := exec.LookPath(filepath.Join(assets, "kube-apiserver"))
	etcd, missingEtcd := exec.LookPath(filepath.Join(assets, "etcd"))
	if err := errors.Join(missingServer, missingEtcd); err != nil {
		return nil, fmt.Errorf("%w\n%s", err, mend)
	}
	env := &envtest.Environment{
		UseExistingCluster:       new(false), // whatever USE_EXISTING_CLUSTER says
		ControlPlane:             envtest.ControlPlane{APIServer: &envtest.APIServer{Path: apiServer}, Etcd: &envtest.Etcd{Path: etcd}},
		ControlPlaneStartTimeout: 2 * time.Minute,
		ControlPlaneStopTimeout:  time.Minute,
	}
	// envtest listens on localhost. Left to itself, the server would advertise the address of the default route.
	env.ControlPlane.APIServer.Configure().Set("advertise-address", loopback)
	return env, nil
}

// serverURL fails the test unless the server is on loopback.
func serverURL(t *testing.T) *url.URL {
	t.Helper()
	u, err := url.Parse(server.Host)
	must(t, err)
	if u.Hostname() != loopback {
		t.Fatalf("the server is at %s, want %s", u.Host, loopback)
	}
	return u
}

func TestMissingProgramsAreAnError(t *testing.T) {
	for _, assets := range []string{"", "relative", t.TempDir()} {
		if _, err := newEnvironment(assets); err == nil || !strings.Contains(err.Error(), "set KUBEBUILDER_ASSETS") {
			t.Errorf("with the assets in %q: got %v, want an error that names the mend", assets, err)
		}
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

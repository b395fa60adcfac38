package load

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"go/version"
	"io"
	"os"
	"os/exec"
	"regexp"
	"runtime"
	"strings"
)

// Config says where and how to run the go command.
type Config struct {
	Dir   string // absolute
	Tags  string // as for go build
	Tests bool
	// Log receives the go command's notes on modules that it downloads. It may be nil.
	Log func(line string)
}

// A Toolchain is the part of "go env" that decides how source is read.
type Toolchain struct {
	Version string `json:"GOVERSION"`
	Arch    string `json:"GOARCH"`
	GoMod   string `json:"GOMOD"`
	GoWork  string `json:"GOWORK"`
	Flags   string `json:"GOFLAGS"`
}

// Newer reports whether the toolchain has a newer language version than this program can read.
func (t Toolchain) Newer() bool {
	release, _, _ := strings.Cut(t.Version, " ")
	return tooNew(release)
}

func (t Toolchain) outsideModule() bool {
	return t.GoMod == os.DevNull && !t.inWorkspace()
}

func (t Toolchain) inWorkspace() bool { return t.GoWork != "" && t.GoWork != "off" }

func tooNew(goVersion string) bool {
	release, _, _ := strings.Cut(runtime.Version(), " ")
	built := version.Lang(release)
	return built != "" && version.Compare(version.Lang(goVersion), built) > 0
}

// RebuildAdvice is the mend for code that is newer than the Go that built this program.
func RebuildAdvice(needed string) string {
	return fmt.Sprintf("reconcilelint was built with %s; install it again with %s or newer", runtime.Version(), needed)
}

type lister struct{ Config }

func (l *lister) toolchain(ctx context.Context) (Toolchain, error) {
	var t Toolchain
	out, err := l.run(ctx, "env", "-json", "GOVERSION", "GOARCH", "GOMOD", "GOWORK", "GOFLAGS")
	if err != nil {
		return t, err
	}
	if err := json.Unmarshal(out, &t); err != nil {
		return t, fmt.Errorf("reading the output of go env: %w", err)
	}
	return t, t.checkFlags()
}

// listed is a package as go list prints it.
type listed struct {
	ImportPath, Name, Dir, Root, ForTest string
	Standard, DepOnly                    bool
	GoFiles, CgoFiles, CompiledGoFiles   []string
	Imports, Match                       []string
	ImportMap                            map[string]string
	Module                               *Module
	Error                                *listError
}

type listError struct {
	Pos, Err    string
	ImportStack []string
}

// Naming the fields spares the go command from hashing every file to compute Stale.
const listFields = "ImportPath,Name,Dir,Root,ForTest,Standard,DepOnly,GoFiles,CgoFiles,Imports,Match,ImportMap,Module,Error"

func (l *lister) list(ctx context.Context, flags, patterns []string) ([]*listed, error) {
	args := append([]string{"list", "-e", "-buildvcs=false", "-pgo=off"}, flags...)
	if l.Tags != "" {
		args = append(args, "-tags="+l.Tags)
	}
	out, err := l.run(ctx, append(append(args, "--"), patterns...)...)
	if err != nil {
		return nil, err
	}
	var all []*listed
	for dec := json.NewDecoder(bytes.NewReader(out)); dec.More(); {
		p := new(listed)
		if err := dec.Decode(p); err != nil {
			return nil, fmt.Errorf("reading the output of go list: %w", err)
		}
		all = append(all, p)
	}
	return all, nil
}

var needsNewerGo = regexp.MustCompile(`requires go >= (\S+)`)

func (l *lister) run(ctx context.Context, args ...string) ([]byte, error) {
	var stdout, stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, "go", args...)
	cmd.Dir = l.Dir
	// The go command is soon done, and small. A GOGC of the user's comes later, and so wins.
	cmd.Env = append([]string{"GOGC=400"}, cmd.Environ()...)
	cmd.Stdout = &stdout
	cmd.Stderr = io.MultiWriter(&stderr, &downloadNotes{log: l.Log})
	err := cmd.Run()
	switch {
	case err == nil:
		return stdout.Bytes(), nil
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case errors.Is(err, exec.ErrNotFound):
		return nil, errors.New("the go command is needed to find packages and is not on PATH; install Go from https://go.dev/dl")
	case stderr.Len() > 0:
		message := strings.TrimSpace(stderr.String())
		if m := needsNewerGo.FindStringSubmatch(message); m != nil {
			message += fmt.Sprintf("\ninstall Go %s or newer, and install reconcilelint again with it", m[1])
		}
		return nil, fmt.Errorf("go %s failed:\n%s", args[0], message)
	default:
		return nil, fmt.Errorf("go %s failed: %w", args[0], err)
	}
}

// downloadNotes passes on the lines that explain why a first run takes minutes.
type downloadNotes struct {
	log     func(string)
	pending []byte
}

func (d *downloadNotes) Write(p []byte) (int, error) {
	d.pending = append(d.pending, p...)
	for {
		line, rest, complete := bytes.Cut(d.pending, []byte("\n"))
		if !complete {
			return len(p), nil
		}
		if d.log != nil && bytes.HasPrefix(line, []byte("go: downloading ")) {
			d.log(string(line[len("go: "):]))
		}
		d.pending = rest
	}
}

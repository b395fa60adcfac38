package revision

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
)

// A repository is the root of a git work tree. Only commands that read are run in it, and none that applies a
// filter or starts a hook.
type repository string

func (r repository) command(ctx context.Context, args ...string) *exec.Cmd {
	// The file system monitor is a hook, and the one that reading the index would start.
	cmd := exec.CommandContext(ctx, "git", append([]string{"--no-optional-locks", "-c", "core.fsmonitor="}, args...)...)
	cmd.Dir = string(r)
	// In a hook of the user's these are set for one repository, and would mislead git in a submodule.
	cmd.Env = slices.DeleteFunc(os.Environ(), func(variable string) bool {
		name, _, _ := strings.Cut(variable, "=")
		return name == "GIT_DIR" || name == "GIT_WORK_TREE" || name == "GIT_INDEX_FILE"
	})
	return cmd
}

func (r repository) output(ctx context.Context, args ...string) (string, error) {
	out, err := r.command(ctx, args...).Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		return "", fmt.Errorf("git %s failed: %s", args[0], bytes.TrimSpace(exit.Stderr))
	} else if errors.Is(err, exec.ErrNotFound) {
		return "", errors.New("git is needed and is not on PATH; install it")
	}
	return string(out), err
}

// list returns the records of a command that ends each with a zero byte.
func (r repository) list(ctx context.Context, args ...string) ([]string, error) {
	out, err := r.output(ctx, args...)
	return strings.FieldsFunc(out, func(c rune) bool { return c == 0 }), err
}

var objectName = regexp.MustCompile(`^[0-9a-f]+$`)

// commit returns the hash of the commit that a revision names, or "". It takes two steps, since a suffix would
// become a part of a revision such as ":/text".
func (r repository) commit(ctx context.Context, revision string) string {
	for _, suffix := range []string{"", "^{commit}"} {
		out, err := r.output(ctx, "rev-parse", "--verify", "--quiet", revision+suffix)
		if revision = strings.TrimSpace(out); err != nil || !objectName.MatchString(revision) {
			return ""
		}
	}
	return revision
}

// A NameError says that the revision, as it was given, is of no use here.
type NameError string

func (e NameError) Error() string { return string(e) }

func (r repository) resolve(ctx context.Context, revision string) (string, error) {
	shallow, err := r.output(ctx, "rev-parse", "--is-shallow-repository")
	if err != nil {
		return "", err
	}
	if commit := r.commit(ctx, revision); commit != "" {
		return commit, nil
	}
	switch {
	case strings.HasPrefix(revision, "./"):
		return "", NameError("that is a path; give a commit first, as in -new-from-rev=HEAD " + revision)
	case strings.Contains(revision, ".."):
		return "", NameError("that is a range; give one commit, such as $(git merge-base origin/main HEAD)")
	case r.commit(ctx, "HEAD") == "":
		return "", NameError("the repository has no commit yet; make one, or leave the flag out")
	case r.commit(ctx, "origin/"+revision) != "":
		return "", NameError(fmt.Sprintf("there is no such commit; did you mean origin/%s?", revision))
	case strings.TrimSpace(shallow) == "true":
		return "", NameError("there is no such commit in this shallow clone; fetch it, or all with git fetch --unshallow (fetch-depth: 0 for actions/checkout)")
	}
	return "", NameError("there is no such commit; check the name, or git fetch it")
}

// Package cli is the reconcilelint command: its flags, its subcommands and its exit codes.
package cli

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"runtime"

	"golang.org/x/term"

	"github.com/reconcilelint/reconcilelint/internal/command/buildid"
	"github.com/reconcilelint/reconcilelint/internal/command/collector"
	"github.com/reconcilelint/reconcilelint/internal/command/display"
	"github.com/reconcilelint/reconcilelint/internal/command/unmatched"
	"github.com/reconcilelint/reconcilelint/internal/command/vet"
	"github.com/reconcilelint/reconcilelint/internal/report"
	"github.com/reconcilelint/reconcilelint/internal/report/printable"
	"github.com/reconcilelint/reconcilelint/internal/report/suite"
	"github.com/reconcilelint/reconcilelint/internal/settings"
)

// An exitCode is part of the contract with scripts. When several apply, the lowest above 0 wins.
type exitCode int

const (
	exitClean    exitCode = 0
	exitFailed   exitCode = 1 // could not analyze
	exitUsage    exitCode = 2 // bad flags, settings or baseline
	exitFindings exitCode = 3
)

// A usageError is a mistake in how the command was called.
type usageError struct{ error }

func usagef(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

// A stream is standard output or standard error.
type stream struct {
	io.Writer
	display.Screen
}

func streamOf(f *os.File) stream {
	s := stream{Writer: f}
	if fd := int(f.Fd()); term.IsTerminal(fd) && os.Getenv("TERM") != "dumb" {
		s.Terminal, s.Color = true, os.Getenv("NO_COLOR") == ""
		s.Columns, _, _ = term.GetSize(fd) // 0 stands for unknown
	}
	return s
}

// A command is one invocation.
type command struct {
	options
	stdout, stderr stream
	newSuite       func(settings.Source, *report.Options) *suite.Suite

	configured *settings.Settings  // those of -config, once read
	earlier    *earlier            // nil without -new-from-rev
	unmatched  []unmatched.Warning // of the last analysis
}

// Main runs the command with the analyzers that newSuite makes, and exits.
func Main(newSuite func(settings.Source, *report.Options) *suite.Suite) {
	if vet.Invoked(os.Args[1:]) {
		vet.Main(newSuite)
	}
	collector.Tune()
	c := &command{stdout: streamOf(os.Stdout), stderr: streamOf(os.Stderr), newSuite: newSuite}
	os.Exit(int(c.main(context.Background(), os.Args[1:])))
}

func (c *command) main(ctx context.Context, args []string) exitCode {
	code, err := c.run(ctx, args)
	if err == nil {
		return code
	}
	if e, ok := errors.AsType[*settings.Error](err); ok {
		local := *e
		local.File = display.Paths{Base: c.dir}.Name(e.File)
		err = usageError{&local}
	}
	c.say("%v", err)
	if errors.As(err, new(usageError)) {
		return exitUsage
	}
	return exitFailed
}

func (c *command) run(ctx context.Context, args []string) (exitCode, error) {
	switch err := c.parse(args); {
	case errors.Is(err, flag.ErrHelp):
		return exitClean, c.print(help())
	case err != nil:
		return 0, err
	case c.version:
		return exitClean, c.print(fmt.Sprintf("reconcilelint %s, built with %s\n", buildid.Version(), runtime.Version()))
	case c.verb == explainVerb:
		return exitClean, c.explain()
	case c.verb == inspectVerb:
		return c.inspect(ctx)
	}
	return c.lint(ctx)
}

func (c *command) print(text string) error {
	_, err := io.WriteString(c.stdout, text)
	return err
}

// say writes a line about the run to standard error.
func (c *command) say(format string, args ...any) { c.note("reconcilelint: "+format, args...) }

// note is say without the prefix. If standard error fails there is nowhere left to tell of it.
func (c *command) note(format string, args ...any) {
	_, _ = fmt.Fprintln(c.stderr, printable.Lines(fmt.Sprintf(format, args...)))
}

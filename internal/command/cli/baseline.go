package cli

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/reconcilelint/reconcilelint/internal/command/atomicfile"
	"github.com/reconcilelint/reconcilelint/internal/command/baseline"
	"github.com/reconcilelint/reconcilelint/internal/command/display"
	"github.com/reconcilelint/reconcilelint/internal/command/outcome"
	"github.com/reconcilelint/reconcilelint/internal/report/accept"
	"github.com/reconcilelint/reconcilelint/internal/settings"
	"github.com/reconcilelint/reconcilelint/internal/smallfile"
)

// readBaseline returns the baseline of the flag, or else those of the settings, which are read when they are met.
func (c *command) readBaseline() (baseline.Baseline, error) {
	if c.baseline == nil {
		return c.baselineOfSettings(), nil
	}
	var file *baseline.File
	if name := *c.baseline; name != "" {
		list, err := accept.Load(name, c.path(name), smallfile.Read)
		if err != nil {
			return nil, usageError{err}
		}
		file = &baseline.File{Name: name, List: list}
	}
	return func(*settings.Settings) (*baseline.File, error) { return file, nil }, nil
}

func (c *command) baselineOfSettings() baseline.Baseline {
	files := map[string]*baseline.File{}
	return func(s *settings.Settings) (*baseline.File, error) {
		path := s.BaselineFile()
		if path != "" && files[path] == nil {
			name := display.Paths{Base: c.dir, Roots: []string{s.Dir}}.Name(path)
			list, err := accept.Load(name, path, smallfile.ReadRegular)
			if err != nil {
				return nil, &settings.Error{File: s.File, Cause: err.Error()}
			}
			files[path] = &baseline.File{Name: name, List: list}
		}
		return files[path], nil
	}
}

func (c *command) recordBaseline(ctx context.Context) (exitCode, error) {
	run, err := c.analyze(ctx)
	if err != nil {
		return 0, err
	}
	c.tellTrouble(run)
	if understood := c.meetsRequirement(run); run.Failed() || !understood {
		return 0, fmt.Errorf("%s was not written, because it could lack findings; mend the errors above first", c.writeBaseline)
	}
	old, err := c.oldBaseline(run)
	if err != nil {
		return 0, err
	}
	list, kept := baseline.Update(old, run)
	done := fmt.Sprintf("wrote %s to %s", display.Count(total(list), "finding"), c.writeBaseline)
	maps.Copy(list, kept)
	text, path := list.Encode(), c.path(c.writeBaseline)
	if len(text) > int(accept.MaxSize) {
		return 0, fmt.Errorf("%s was not written, because it would be larger than the limit of %v; disable some cases, or exclude some paths", c.writeBaseline, accept.MaxSize)
	}
	if err := atomicfile.Write(path, text); err != nil {
		return 0, fmt.Errorf("writing the baseline %s: %w", c.writeBaseline, err)
	}
	if len(kept) > 0 {
		done += fmt.Sprintf(", and kept %d of other packages", total(kept))
	}
	if !slices.ContainsFunc(run.Packages, func(p *outcome.Package) bool { return p.Settings.BaselineFile() == path }) {
		done += fmt.Sprintf("; from now on, run with -baseline=%s, or name it as baseline in the settings", c.writeBaseline)
	}
	c.say("%s", done)
	return exitClean, nil
}

// oldBaseline reads the file that is to be written, if there is one. Only a run on the whole module can make up for
// one that cannot be read.
func (c *command) oldBaseline(run *outcome.Run) (accept.List, error) {
	path := c.path(c.writeBaseline)
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || info.Size() == 0 {
		return nil, nil // writing tells what is wrong with it
	}
	old, err := accept.Load(c.writeBaseline, path, smallfile.Read)
	switch {
	case err == nil:
	case errors.Is(err, accept.ErrNewer):
		return nil, usageError{err}
	case !run.WholeModule:
		return nil, usagef("%w\nit was left alone, as its entries for other packages would be lost; delete it first, or name the whole module", err)
	default:
		c.say("%s could not be read as a baseline, so none of its entries is kept", c.writeBaseline)
	}
	return old, nil
}

func total(list accept.List) (findings int) {
	for _, count := range list {
		findings += count
	}
	return findings
}

func (c *command) tellMended(m *baseline.Match) {
	if m == nil || len(m.Mended) == 0 {
		return
	}
	c.say("mended since the baseline was written; drop them with -write-baseline=%s:", strings.Join(m.Outdated, " and -write-baseline="))
	for _, e := range m.Mended {
		what := e.Package
		if e.Function != "" {
			what += "." + e.Function
		}
		if e.Subject != "" {
			what += ": " + e.Subject
		}
		if e.Count > 1 {
			what += fmt.Sprintf(" (%d times)", e.Count)
		}
		c.note("\t%s", display.Printable(fmt.Sprintf("%s in %s", e.ID, what)))
	}
}

package cli

import (
	"cmp"
	"errors"
	"flag"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"github.com/reconcilelint/reconcilelint/internal/command/output"
	"github.com/reconcilelint/reconcilelint/internal/report/catalog"
	"github.com/reconcilelint/reconcilelint/internal/report/spelling"
	"github.com/reconcilelint/reconcilelint/internal/settings"
)

// A verb is a subcommand.
type verb string

const (
	lintVerb    verb = ""
	inspectVerb verb = "inspect"
	explainVerb verb = "explain"
	helpVerb    verb = "help"
)

// options are the parsed command line.
type options struct {
	verb verb
	args []string // the patterns, or the ids to explain

	dir       string // absolute once parsed
	tags      string
	tests     bool
	config    string
	overrides settings.Overrides

	format            output.Format
	failOn            catalog.Level
	requireUnderstood bool
	baseline          *string // nil leaves it to the settings
	newFromRev        *string
	writeBaseline     string
	fix, diff         bool
	version           bool
	reconciler        string
}

// inspectFlags are the flags that mean something to inspect.
var inspectFlags = []string{"C", "tags", "test", "config", "format", "require-understood", "reconciler"}

func (o *options) flagSet() *flag.FlagSet {
	o.format, o.failOn = output.Text, catalog.Warning
	flags := flag.NewFlagSet("reconcilelint", flag.ContinueOnError)
	flags.SetOutput(io.Discard)
	o.overrides.Register(flags)
	flags.StringVar(&o.dir, "C", ".", "run as if started in `dir`")
	flags.StringVar(&o.tags, "tags", "", "comma-separated build `tags`")
	flags.BoolVar(&o.tests, "test", false, "also analyze test files")
	flags.StringVar(&o.config, "config", "", "read the settings from `file`, not from the nearest "+settings.FileName)
	flags.Func("format", "output `format`: text (the default), json, sarif or github", oneOf(&o.format, output.Text, output.JSON, output.SARIF, output.GitHub))
	flags.Func("fail-on", "lowest `level` that makes the exit code 3: warning (the default) or error", oneOf(&o.failOn, catalog.Warning, catalog.Error))
	flags.BoolVar(&o.requireUnderstood, "require-understood", false, "exit 1 if there is no reconciler, or one is not fully understood")
	flags.Func("baseline", "report only the findings that are not in `file`; if empty, use no baseline", given(&o.baseline))
	flags.Func("new-from-rev", "report only the findings that the git commit `rev` does not have", given(&o.newFromRev))
	flags.StringVar(&o.writeBaseline, "write-baseline", "", "accept all present findings by writing them to `file`")
	flags.BoolVar(&o.fix, "fix", false, "apply the automatic fixes, and report what is left")
	flags.BoolVar(&o.diff, "diff", false, "print the automatic fixes as a diff, and change nothing")
	flags.StringVar(&o.reconciler, "reconciler", "", "inspect only the reconciler of this `name`, type or kind")
	flags.BoolVar(&o.version, "version", false, "print the version")
	return flags
}

// given tells an empty value from a flag that is absent.
func given(target **string) func(string) error {
	return func(text string) error {
		*target = &text
		return nil
	}
}

func oneOf[T ~string](target *T, choices ...T) func(string) error {
	return func(text string) error {
		var names []string
		for _, choice := range choices {
			if strings.EqualFold(text, string(choice)) {
				*target = choice
				return nil
			}
			names = append(names, string(choice))
		}
		return fmt.Errorf("want %s or %s", strings.Join(names[:len(names)-1], ", "), names[len(names)-1])
	}
}

// parse accepts flags anywhere: no pattern starts with a dash, and people append a flag to the last
// command they ran.
func (o *options) parse(args []string) error {
	flags := o.flagSet()
	for len(args) > 0 {
		if err := flags.Parse(args); errors.Is(err, flag.ErrHelp) {
			return err
		} else if err != nil {
			return flagError(flags, err)
		}
		if args = flags.Args(); len(args) > 0 {
			o.args, args = append(o.args, args[0]), args[1:]
		}
	}
	if len(o.args) > 0 && slices.Contains([]verb{inspectVerb, explainVerb, helpVerb}, verb(o.args[0])) {
		o.verb, o.args = verb(o.args[0]), o.args[1:]
	}
	if o.verb == helpVerb {
		return flag.ErrHelp
	}
	if err := o.checkVerb(); err != nil {
		return err
	}
	if err := o.checkCombination(flags); err != nil {
		return err
	}

	return o.resolveDir()
}

func flagError(flags *flag.FlagSet, err error) error {
	name, unknown := strings.CutPrefix(err.Error(), "flag provided but not defined: -")
	if !unknown {
		return usageError{err}
	}
	if slices.Contains([]output.Format{output.JSON, output.SARIF, output.GitHub}, output.Format(name)) {
		return usagef("unknown flag -%s; did you mean -format=%[1]s?", name)
	}
	var names []string
	flags.VisitAll(func(f *flag.Flag) { names = append(names, f.Name) })
	if nearest, edits := spelling.Nearest(name, names); edits < min(3, len(name)) {
		return usagef("unknown flag -%s; did you mean -%s?", name, nearest)
	}
	return usagef("unknown flag -%s; reconcilelint -help lists the flags", name)
}

// checkVerb catches a misspelled subcommand, which the go command would look for in the standard library.
func (o *options) checkVerb() error {
	if o.verb != lintVerb || len(o.args) == 0 || strings.ContainsAny(o.args[0], "./") {
		return nil
	}
	for _, v := range []verb{inspectVerb, explainVerb} {
		if levenshtein.ComputeDistance(o.args[0], string(v)) <= 2 {
			return usagef(`unknown command %q; did you mean "reconcilelint %s"?`, o.args[0], v)
		}
	}
	if o.args[0] == "version" {
		return usagef(`unknown command "version"; did you mean "reconcilelint -version"?`)
	}
	return nil
}

func (o *options) checkCombination(flags *flag.FlagSet) (err error) {
	flags.Visit(func(f *flag.Flag) {
		if o.verb == explainVerb && f.Name != "C" || o.verb == inspectVerb && !slices.Contains(inspectFlags, f.Name) {
			err = usagef("-%s does not apply to %s; remove it", f.Name, o.verb)
		}
	})
	baseline := *cmp.Or(o.baseline, new(""))
	switch {
	case err != nil:
		return err
	case o.verb == inspectVerb && o.format != output.Text && o.format != output.JSON:
		return usagef("inspect has no %s format; use text or json", o.format)
	case o.verb == lintVerb && o.reconciler != "":
		return usagef("-reconciler applies only to inspect; to lint less, name fewer packages")
	case o.diff && o.format != output.Text:
		return usagef("-diff and -format=%s both need standard output; remove one", o.format)
	case o.writeBaseline != "" && o.newFromRev != nil:
		return usagef("-write-baseline accepts all findings, old and new; remove -new-from-rev")
	case o.writeBaseline != "" && (baseline != "" || o.fix || o.diff || o.format != output.Text):
		return usagef("-write-baseline only writes the baseline; use -baseline, -fix, -diff and -format in another run")
	case looksLikePattern(o.writeBaseline), looksLikePattern(baseline):
		return usagef("-baseline and -write-baseline take a file name, as in -write-baseline=.reconcilelint-baseline.json")
	}
	return nil
}

// looksLikePattern catches "-write-baseline ./...", which would otherwise write a file named "...".
func looksLikePattern(file string) bool {
	return strings.HasSuffix(file, "...") || strings.HasSuffix(file, ".go") || strings.HasPrefix(file, "-")
}

package report

import (
	"fmt"
	"go/ast"
	"go/token"
	"iter"
	"regexp"
	"strings"

	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
	"github.com/reconcilelint/reconcilelint/internal/report/catalog"
	"github.com/reconcilelint/reconcilelint/internal/report/spelling"
	"github.com/reconcilelint/reconcilelint/internal/settings"
)

// A directive is a //lint:ignore or //lint:file-ignore comment that names at least one id of ours.
type directive struct {
	pos       token.Pos
	wholeFile bool
	targets   []target
	hasReason bool
	scope     span
}

// A target is one id in a directive.
type target struct {
	pos      token.Pos
	text     string
	selector settings.Selector
	err      error // why there is no selector
}

var (
	// The syntax is Staticcheck's, plus blanks after the slashes and the commas.
	directiveSyntax = regexp.MustCompile(`^//[ \t]*lint:(file-)?ignore[ \t]+([^\s,]+(?:,[ \t]*[^\s,]+)*),?(.*)`)
	directiveID     = regexp.MustCompile(`[^\s,]+`)
)

// maxRuleEdits is how far a word may be from a rule's name and still be a slip for it. Other
// linters' ids, such as SA1019, are much further.
const maxRuleEdits = 2

func readDirectives(fset *token.FileSet, file *ast.File) []*directive {
	var directives []*directive
	for _, group := range file.Comments {
		for _, comment := range group.List {
			d := parseDirective(comment)
			if d == nil {
				continue
			}
			if d.wholeFile {
				d.scope = span{file.FileStart, file.FileEnd}
			} else {
				d.scope = scopeOf(fset.File(file.FileStart), file, comment)
			}
			directives = append(directives, d)
		}
	}
	return directives
}

// parseDirective returns nil for a comment that is no directive, or is only for other linters.
func parseDirective(comment *ast.Comment) *directive {
	match := directiveSyntax.FindStringSubmatchIndex(comment.Text)
	if match == nil {
		return nil
	}
	listStart, list, reason := match[4], comment.Text[match[4]:match[5]], comment.Text[match[6]:match[7]]
	d := &directive{pos: comment.Pos(), wholeFile: match[2] >= 0, hasReason: strings.TrimSpace(reason) != ""}
	for _, at := range directiveID.FindAllStringIndex(list, -1) {
		t := target{pos: d.pos + token.Pos(listStart+at[0]), text: list[at[0]:at[1]]}
		if !isOurs(t.text) {
			continue
		}
		t.selector, t.err = settings.ParseSelector(t.text)
		d.targets = append(d.targets, t)
	}
	if len(d.targets) == 0 {
		return nil
	}
	return d
}

func isOurs(id string) bool {
	rule, _, _ := strings.Cut(id, "/")
	_, edits := spelling.Nearest(rule, catalog.Rules)
	return edits <= maxRuleEdits || strings.EqualFold(rule, "reconcilelint")
}

// mistakes returns what is wrong with the directive whatever the rules find.
func (d *directive) mistakes() []Finding {
	var findings []Finding
	if !d.hasReason {
		findings = append(findings, Finding{
			ID:      catalog.DirectiveNoReason,
			At:      trace.Place{Pos: d.pos},
			Message: fmt.Sprintf("the ignore comment for %s gives no reason, so it has no effect", d.targets[0].text),
			Subject: d.targets[0].text,
		})
	}
	for _, t := range d.targets {
		switch {
		case strings.EqualFold(t.text, "reconcilelint"):
			findings = append(findings, t.unused("name the rule or case that the finding ends with, not the linter"))
		case t.err != nil:
			findings = append(findings, t.unused(t.err.Error()))
		case t.selector.Rule() == catalog.Directive:
			findings = append(findings, t.unused("only the disable setting turns these findings off"))
		}
	}
	return findings
}

func (t target) unused(advice string) Finding {
	return Finding{
		ID:      catalog.DirectiveUnused,
		At:      trace.Place{Pos: t.pos},
		Message: fmt.Sprintf("the ignore comment for %s matches no finding: %s", t.text, advice),
		Subject: t.text,
	}
}

// targets yields the ids of a rule in the file's directives, each with the code that it covers.
// A directive without a reason has no effect, as in Staticcheck.
func (f *sourceFile) targets(rule catalog.Rule) iter.Seq2[*target, span] {
	return func(yield func(*target, span) bool) {
		for _, d := range f.directives {
			for i := range d.targets {
				if t := &d.targets[i]; d.hasReason && t.selector.Rule() == rule && !yield(t, d.scope) {
					return
				}
			}
		}
	}
}

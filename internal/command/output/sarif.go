package output

import (
	"fmt"
	"go/token"
	"net/url"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf16"

	"github.com/reconcilelint/reconcilelint/internal/command/display"
	"github.com/reconcilelint/reconcilelint/internal/command/outcome"
	"github.com/reconcilelint/reconcilelint/internal/report"
	"github.com/reconcilelint/reconcilelint/internal/report/catalog"
)

// sarif maps each case to a SARIF rule, each finding to a result, and the path to each of a finding's
// exits to a code flow.
func (r *Report) sarif() sarifLog {
	invocation := sarifInvocation{ExecutionSuccessful: !r.Run.Failed()}
	for _, e := range JSONErrors(r.Run.Trouble, r.Paths) {
		note := sarifNotification{Level: catalog.Error, Message: sarifMessage(e.Message)}
		if e.at.IsValid() {
			note.Locations = []sarifLocation{r.sarifLocation(e.at, "")}
		}
		invocation.Notifications = append(invocation.Notifications, note)
	}
	run := sarifRun{
		Tool:        sarifTool{sarifDriver{Name: "reconcilelint", Version: r.Version, InformationURI: catalog.DocsURL + "command.md"}},
		Invocations: []sarifInvocation{invocation},
		ColumnKind:  "utf16CodeUnits",
		Results:     []sarifResult{},
	}
	for _, c := range catalog.Cases {
		run.Tool.Driver.Rules = append(run.Tool.Driver.Rules, sarifRuleOf(c))
	}
	for _, f := range r.Findings {
		run.Results = append(run.Results, r.sarifResult(f))
	}
	return sarifLog{
		Schema:  "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json",
		Version: "2.1.0",
		Runs:    []sarifRun{run},
	}
}

func sarifRuleOf(c catalog.Case) sarifRule {
	doc := c.ID.Doc()
	level := catalog.Warning
	if c.Level == catalog.Error {
		level = catalog.Error
	}
	return sarifRule{
		ID:               c.ID,
		ShortDescription: sarifText{Text: doc.Summary},
		FullDescription:  sarifText{Text: firstParagraph(doc.Why)},
		Help: sarifText{
			Text: doc.Why + "\n\n" + doc.Mend,
			Markdown: fmt.Sprintf("%s\n\n**Mend.** %s\n\nReported:\n\n```go\n%s\n```\n\nMended:\n\n```go\n%s\n```",
				doc.Why, doc.Mend, strings.TrimSpace(doc.Bad), strings.TrimSpace(doc.Good)),
		},
		HelpURI:              c.ID.URL(),
		DefaultConfiguration: sarifConfiguration{Enabled: c.Level != catalog.Strict, Level: level},
	}
}

func (r *Report) sarifResult(f outcome.Finding) sarifResult {
	result := sarifResult{
		RuleID:              f.ID,
		RuleIndex:           f.ID.Rank(),
		Level:               f.Severity(),
		Message:             sarifMessage(f.Headline()),
		Locations:           []sarifLocation{r.sarifLocation(f.At.Position, "")},
		PartialFingerprints: map[string]string{"reconcilelint/v1": f.Fingerprint},
	}
	for i, exit := range append([]report.Reported{f.Reported}, f.Others...) {
		if i > 0 {
			related := r.sarifLocation(exit.At.Position, exit.AsOther().Text)
			related.ID = i
			result.RelatedLocations = append(result.RelatedLocations, related)
		}
		var steps []sarifStep
		for _, note := range exit.Path {
			if note.At.IsValid() {
				steps = append(steps, sarifStep{r.sarifLocation(note.At.Position, note.Text)})
			}
		}
		if len(steps) > 0 {
			steps = append(steps, sarifStep{r.sarifLocation(exit.At.Position, exit.Message)})
			result.CodeFlows = append(result.CodeFlows, sarifCodeFlow{[]sarifThreadFlow{{steps}}})
		}
	}
	if f.Fix != nil {
		result.Fixes = []sarifFix{r.sarifFix(f.Fix)}
	}
	return result
}

func (r *Report) sarifFix(fix *outcome.Fix) sarifFix {
	out := sarifFix{Description: sarifMessage(fix.Message)}
	for _, e := range fix.Edits {
		artifact := r.sarifArtifact(e.File.Name)
		i := slices.IndexFunc(out.Changes, func(c sarifChange) bool { return c.Artifact == artifact })
		if i < 0 {
			i, out.Changes = len(out.Changes), append(out.Changes, sarifChange{Artifact: artifact})
		}
		out.Changes[i].Replacements = append(out.Changes[i].Replacements, sarifReplacement{sarifBytes{e.Start, e.End - e.Start}, sarifText{Text: e.NewText}})
	}
	return out
}

func (r *Report) sarifLocation(at token.Position, message string) sarifLocation {
	region := sarifRegion{StartLine: at.Line, StartColumn: at.Column}
	// Go counts columns in bytes, which SARIF has no way to say.
	if line, ok := r.sourceLine(at.Filename, at.Line); ok && at.Column > 0 && at.Column-1 <= len(line) {
		region.StartColumn = len(utf16.Encode([]rune(line[:at.Column-1]))) + 1
	}
	location := sarifLocation{Physical: sarifPhysicalLocation{r.sarifArtifact(at.Filename), region}}
	if message != "" {
		location.Message = new(sarifMessage(message))
	}
	return location
}

func (r *Report) sarifArtifact(file string) sarifArtifact {
	name := display.Paths{Base: r.Repository}.Name(file)
	if filepath.IsAbs(name) {
		path := "/" + strings.TrimPrefix(filepath.ToSlash(name), "/") // a drive letter needs the slash too
		return sarifArtifact{URI: (&url.URL{Scheme: "file", Path: path}).String()}
	}
	return sarifArtifact{URI: (&url.URL{Path: filepath.ToSlash(name)}).String(), BaseID: "%SRCROOT%"}
}

// In a SARIF message, square brackets mark a link.
var escapeLinks = strings.NewReplacer("[", `\[`, "]", `\]`)

func sarifMessage(text string) sarifText {
	if strings.Contains(text, "](") {
		text = escapeLinks.Replace(text)
	}
	return sarifText{Text: text}
}

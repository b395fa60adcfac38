package output

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/reconcilelint/reconcilelint/internal/command/display"
	"github.com/reconcilelint/reconcilelint/internal/report/printable"
)

func TestUsersTextStaysText(t *testing.T) {
	// The long word makes a terminal wrap just before a command.
	hostile := "::error::a\n::error::b\r\x1b[2J\u009b\x7f\u202e ##[error]c " + strings.Repeat("x", 200) + " ::error::d"
	r := sample(t, 3)
	f := &r.Findings[0]
	f.Message, f.Subject, f.Path[0].Text, f.Others[0].Cause, f.Fix.Message = hostile, hostile, hostile, hostile, hostile
	f.At.Position.Filename, r.Run.Problems[0].Message = hostile, hostile

	for _, r.Screen = range []display.Screen{{}, {Terminal: true}} {
		for _, format := range []Format{Text, JSON, SARIF, GitHub} {
			got := written(t, r, format)
			if format == GitHub {
				if n := strings.Count(got, "\n"); n != len(r.Findings)+len(r.Run.Problems) {
					t.Errorf("there are %d annotations:\n%s", n, got)
				}
				got = strings.ReplaceAll("\n"+got, "\n::", "\n")
			}
			if !printable.Is(got) {
				t.Errorf("%s on %+v:\n%q", format, r.Screen, got)
			}
		}
	}
	var decoded jsonReport
	if err := json.Unmarshal([]byte(written(t, r, JSON)), &decoded); err != nil || decoded.Findings[0].Message != hostile {
		t.Errorf("JSON does not give the message back: %v, %+v", err, decoded)
	}
}

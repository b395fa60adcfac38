package report

import (
	"go/token"

	"golang.org/x/tools/go/analysis"

	"github.com/reconcilelint/reconcilelint/internal/report/catalog"
)

// Ignored reports whether an ignore comment for a rule, or for any of its cases, covers a position.
// The pass is that of any rule.
func Ignored(pass *analysis.Pass, rule catalog.Rule, pos token.Pos) bool {
	if file := pass.ResultOf[Shared].(*shared).at(pos); file != nil {
		for _, scope := range file.targets(rule) {
			if scope.contains(pos) {
				return true
			}
		}
	}
	return false
}

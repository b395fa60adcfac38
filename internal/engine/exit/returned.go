package exit

import (
	"github.com/reconcilelint/reconcilelint/internal/engine/interp"
	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
)

// ReturnedRetry returns what the framework makes of the results of a state that has left a reconciler. It is for
// runs whose exits are not classed.
func (c *Classifier) ReturnedRetry(s *interp.State, entry ir.Entry) trace.Retry {
	return (&Run{Classifier: c}).returnedRetry(s, entry)
}

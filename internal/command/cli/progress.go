package cli

import (
	"fmt"
	"sync/atomic"
	"time"

	"github.com/reconcilelint/reconcilelint/internal/command/display"
)

const (
	// A run that ends within progressDelay shows nothing, so that a quick one does not flicker.
	progressDelay    = 700 * time.Millisecond
	progressInterval = 100 * time.Millisecond
	clearLine        = "\r\x1b[K"
)

// A progress keeps one line on a terminal up to date.
type progress struct {
	text           atomic.Pointer[string]
	stopping, done chan struct{}
}

func startProgress(to stream) *progress {
	p := &progress{stopping: make(chan struct{}), done: make(chan struct{})}
	p.set("listing packages")
	go func() {
		defer close(p.done)
		shown := ""
		for wait := progressDelay; ; wait = progressInterval {
			select {
			case <-p.stopping:
				if shown != "" {
					_, _ = fmt.Fprint(to, clearLine)
				}
				return
			case <-time.After(wait):
			}
			if text := *p.text.Load(); text != shown {
				shown = text
				// A line that wraps could not be cleared.
				_, _ = fmt.Fprint(to, clearLine, to.Paint(display.Dim, fmt.Sprintf("%.*s", to.Width()-1, "reconcilelint: "+display.Printable(text))))
			}
		}
	}()
	return p
}

func (p *progress) set(text string) { p.text.Store(&text) }

// stop returns once the line is gone.
func (p *progress) stop() {
	close(p.stopping)
	<-p.done
}

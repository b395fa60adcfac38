package cli

import (
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

func TestProgress(t *testing.T) {
	for _, test := range []struct {
		run  time.Duration
		want string
	}{
		{progressDelay / 2, ""},
		{3 * progressDelay, clearLine + "reconcilelint: read 5" + clearLine},
	} {
		synctest.Test(t, func(t *testing.T) {
			var b strings.Builder
			p := startProgress(stream{Writer: &b})
			p.set("read 5")
			time.Sleep(test.run)
			p.stop()
			if b.String() != test.want {
				t.Errorf("a run of %v shows %q, want %q", test.run, b.String(), test.want)
			}
		})
	}
}

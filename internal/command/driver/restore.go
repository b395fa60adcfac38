package driver

import (
	"github.com/reconcilelint/reconcilelint/internal/command/load"
	"github.com/reconcilelint/reconcilelint/internal/command/outcome"
)

// restore takes what it can from the cache, and returns the roots that are still to be analyzed.
func (s *session) restore(toolchain load.Toolchain, roots []*node) (pending []*node) {
	if s.cache = openCache(s.options.CacheDir, toolchain); s.cache == nil {
		return roots
	}
	s.each(s.all, func(n *node) {
		s.onCore(func() {
			var err error
			if n.digest, err = n.Digest(); err != nil {
				n.volatile.Store(true)
			}
		})
	})
	for _, n := range s.all {
		n.key = s.cache.packageKey(n)
	}

	for _, n := range roots {
		if n.outcome = s.loadOutcome(n); n.outcome != nil {
			n.job = nil
		} else {
			pending = append(pending, n)
		}
	}
	if len(pending) > 0 {
		s.restoreImports(pending)
	}
	return pending
}

func (s *session) loadOutcome(n *node) *outcome.Package {
	var ok bool
	if n.job.key, ok = s.outcomeKey(n); !ok {
		return nil
	}
	out := new(outcome.Package)
	if data, ok := s.cache.get(n.job.key); !ok || decode(data, out) != nil {
		return nil
	}
	out.Settings = n.job.settings // gob cannot tell a pointer to zero from nil
	return out
}

func (s *session) saveOutcome(n *node) {
	if s.cache == nil || n.outcome == nil || n.volatile.Load() || s.ctx.Err() != nil {
		return
	}
	// The key is made again, as a test may have been saved while the rules ran.
	key, ok := s.outcomeKey(n)
	if data, err := encode(n.outcome); ok && key == n.job.key && err == nil {
		s.cache.put(key, data)
	}
}

package driver

import (
	"bytes"
	"crypto/sha256"
	"encoding/gob"
	"encoding/json"
	"fmt"
	"os"

	diskcache "github.com/rogpeppe/go-internal/cache"

	"github.com/reconcilelint/reconcilelint/internal/command/buildid"
	"github.com/reconcilelint/reconcilelint/internal/command/load"
)

// A cacheKey is a hash of everything that an entry was computed from. No time stamp or version
// number is relied on, which is why an entry cannot be stale.
type cacheKey = diskcache.ActionID

// A cache keeps entries on disk. It is only ever a shortcut, so whatever goes wrong with it is a miss.
type cache struct {
	disk *diskcache.Cache
	// salt stands for this executable and the target.
	salt string
	// project stands for the module or the workspace.
	project string
}

func openCache(dir string, toolchain load.Toolchain) *cache {
	if dir == "" || os.MkdirAll(dir, 0o777) != nil {
		return nil
	}
	disk, err := diskcache.Open(dir)
	if err != nil {
		return nil
	}
	id, err := buildid.Executable()
	if err != nil {
		return nil
	}
	return &cache{disk, fmt.Sprintf("%x %s", id, toolchain.Arch), toolchain.GoMod + " " + toolchain.GoWork}
}

// packageKey covers a package's source and, through their keys, that of all that it depends on.
// Build tags and GOOS act only by choosing the files.
func (c *cache) packageKey(n *node) cacheKey {
	text := fmt.Appendf(nil, "%s\n%q %q %q %q %t %t %x\n", c.salt, n.ID, n.Name, n.Root, n.GoVersion, n.Own, n.Standard, n.digest)
	if n.Module != nil {
		text = fmt.Appendf(text, "module %q %q\n", n.Module.Path, n.Module.Version)
	}
	if n.Problem != nil {
		text = fmt.Appendf(text, "problem %q\n", n.Problem)
	}
	for _, dep := range n.deps {
		text = append(text, dep.key[:]...)
	}
	return sha256.Sum256(text)
}

// An entryKind tells apart the entries of one package.
type entryKind string

const (
	factEntry    entryKind = "fact"
	outcomeEntry entryKind = "outcome"
)

func (n *node) entryKey(kind entryKind) cacheKey { return diskcache.Subkey(n.key, string(kind)) }

// outcomeKey adds what only the engine, the rules and their fixes depend on.
func (s *session) outcomeKey(n *node) (cacheKey, bool) {
	neighbours, err := n.DigestNeighbours()
	if err != nil {
		return cacheKey{}, false
	}
	chosen, err := json.Marshal(n.job.settings)
	return diskcache.Subkey(n.entryKey(outcomeEntry), fmt.Sprintf("%t %x %s", s.options.Load.Tests, neighbours, chosen)), err == nil
}

func (c *cache) get(key cacheKey) ([]byte, bool) {
	data, _, err := c.disk.GetBytes(key)
	return data, err == nil
}

func (c *cache) put(key cacheKey, data []byte) { _ = c.disk.PutBytes(key, data) }

func encode[T any](value T) ([]byte, error) {
	var buf bytes.Buffer
	err := gob.NewEncoder(&buf).Encode(value)
	return buf.Bytes(), err
}

func decode[T any](data []byte, into T) error {
	return gob.NewDecoder(bytes.NewReader(data)).Decode(into)
}

func (s *session) trimCache() {
	if s.cache != nil {
		_ = s.cache.disk.Trim() // at most once a day, of what went unused for five
	}
}

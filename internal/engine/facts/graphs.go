package facts

import (
	"bytes"
	"compress/flate"
	"crypto/sha256"
	"encoding/gob"
	"fmt"
	"sync"

	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
)

// Graphs is the fact of a package: its own lowered form and that of every import that matters,
// sorted by path.
type Graphs struct{ units []*unit }

// AFact marks Graphs as a fact.
func (*Graphs) AFact() {}

func (g *Graphs) String() string { return fmt.Sprintf("graphs of %d packages", len(g.units)) }

// A unit is one package, decoded, encoded or both. Most packages only pass their imports' units
// on, so neither form is made before it is needed.
type unit struct {
	path string

	mu   sync.Mutex
	pkg  *ir.Package
	data []byte
	// digest is that of the data, or zero until it is asked for.
	digest [sha256.Size]byte
}

// load returns nil if the data is damaged, which makes the package unknown.
func (u *unit) load() *ir.Package {
	u.mu.Lock()
	defer u.mu.Unlock()
	if u.pkg == nil && u.data != nil {
		var pkg ir.Package
		if gob.NewDecoder(flate.NewReader(bytes.NewReader(u.data))).Decode(&pkg) == nil {
			pkg.Link()
			u.pkg = &pkg
		}
	}
	return u.pkg
}

var compressors = sync.Pool{New: func() any {
	w, _ := flate.NewWriter(nil, flate.BestSpeed) // fails only for a bad level
	return w
}}

func (u *unit) encode() ([]byte, error) {
	u.mu.Lock()
	defer u.mu.Unlock()
	if u.data != nil {
		return u.data, nil
	}
	var buf bytes.Buffer
	w := compressors.Get().(*flate.Writer)
	defer compressors.Put(w)
	w.Reset(&buf)
	if err := gob.NewEncoder(w).Encode(u.pkg); err != nil {
		return nil, fmt.Errorf("encoding %s: %w", u.path, err)
	}
	if err := w.Close(); err != nil {
		return nil, fmt.Errorf("encoding %s: %w", u.path, err)
	}
	u.data = buf.Bytes()
	return u.data, nil
}

type encodedUnit struct {
	Path string
	Data []byte
}

// GobEncode implements [gob.GobEncoder].
func (g *Graphs) GobEncode() ([]byte, error) {
	encoded := make([]encodedUnit, len(g.units))
	for i, u := range g.units {
		data, err := u.encode()
		if err != nil {
			return nil, err
		}
		encoded[i] = encodedUnit{u.path, data}
	}
	var buf bytes.Buffer
	err := gob.NewEncoder(&buf).Encode(encoded)
	return buf.Bytes(), err
}

// GobDecode implements [gob.GobDecoder].
func (g *Graphs) GobDecode(data []byte) error {
	var encoded []encodedUnit
	if err := gob.NewDecoder(bytes.NewReader(data)).Decode(&encoded); err != nil {
		return err
	}
	g.units = make([]*unit, len(encoded))
	for i, e := range encoded {
		g.units[i] = &unit{path: e.Path, data: e.Data}
	}
	return nil
}

// Gob numbers types in the order that a process first meets them, and the numbers end up in the
// bytes. Meeting ours at start-up makes facts the same from run to run.
func init() {
	_ = gob.NewEncoder(new(bytes.Buffer)).Encode(&ir.Package{}) // an empty value cannot fail
	_ = gob.NewEncoder(new(bytes.Buffer)).Encode([]encodedUnit{})
}

package facts

import "crypto/sha256"

// A Part is one package of a fact, encoded. Facts repeat their imports', so a store can keep each part once.
type Part struct {
	Path   string
	Digest [sha256.Size]byte
	Data   []byte
}

// Parts takes the fact apart.
func (g *Graphs) Parts() ([]Part, error) {
	parts := make([]Part, len(g.units))
	for i, u := range g.units {
		data, err := u.encode()
		if err != nil {
			return nil, err
		}
		u.mu.Lock()
		if u.digest == [sha256.Size]byte{} {
			u.digest = sha256.Sum256(data)
		}
		parts[i] = Part{u.path, u.digest, data}
		u.mu.Unlock()
	}
	return parts, nil
}

// An Assembler puts facts together again. Those that have the same part share it, and so decode it once.
type Assembler struct {
	// Read returns the data of a part.
	Read func(digest [sha256.Size]byte) ([]byte, bool)

	units map[[sha256.Size]byte]*unit
}

// Assemble returns the fact of some parts, which need no data. It reports false if one cannot be read.
func (a *Assembler) Assemble(parts []Part) (*Graphs, bool) {
	if a.units == nil {
		a.units = map[[sha256.Size]byte]*unit{}
	}
	g := &Graphs{units: make([]*unit, len(parts))}
	for i, p := range parts {
		if a.units[p.Digest] == nil {
			data, ok := a.Read(p.Digest)
			if !ok {
				return nil, false
			}
			a.units[p.Digest] = &unit{path: p.Path, data: data, digest: p.Digest}
		}
		g.units[i] = a.units[p.Digest]
	}
	return g, true
}

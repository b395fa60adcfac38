package sym

import (
	"hash/maphash"
	"math/bits"
)

// A Level is how finely states are told apart.
type Level int

// The levels.
const (
	Fine   Level = iota // by every constant, pointer and error that is still needed
	Medium              // by flags and errors
	Coarse              // by what has become of the primary, and whether each error is nil
)

// A Hash has one sum for each level. What does not count at a level adds nothing to it, so a variable
// that holds nothing of interest is the same as none.
type Hash [Coarse + 1]uint64

// Mix combines two numbers into a hash.
func Mix(a, b uint64) uint64 {
	x := (a ^ b*0x9e3779b97f4a7c15) * 0xff51afd7ed558ccd
	return (x ^ x>>32) * 0xc4ceb9fe1a85ec53
}

// The seed only decides which collisions there are, and with 64 bits there are none to speak of.
var seed = maphash.MakeSeed()

// HashText hashes a string.
func HashText(s string) uint64 { return maphash.String(seed, s) }

// UpTo returns a hash of x that counts at the given level and the finer ones.
func UpTo(l Level, x uint64) Hash {
	var h Hash
	x = Mix(x, 1) | 1
	for i := Fine; i <= l; i++ {
		h[i] = x
	}
	return h
}

// Add adds a part under a label. The order of the parts does not matter.
func (h *Hash) Add(label uint64, part Hash) {
	if part == (Hash{}) {
		return
	}
	m := Mix(label, 2) | 1
	h[Fine] += bits.RotateLeft64(part[Fine]*m, 29)
	h[Medium] += bits.RotateLeft64(part[Medium]*m, 29)
	h[Coarse] += bits.RotateLeft64(part[Coarse]*m, 29)
}

// Bit returns 1 for true.
func Bit(b bool) uint64 {
	if b {
		return 1
	}
	return 0
}

// Bits packs some flags into a number.
func Bits(flags ...bool) uint64 {
	var n uint64
	for i, f := range flags {
		n |= Bit(f) << i
	}
	return n
}

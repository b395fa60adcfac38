package explore

import (
	"hash/maphash"
	"math/bits"
)

// A hash has one sum for each level. What does not count at a level adds nothing to it, so a
// variable that holds nothing of interest is the same as none.
type hash [levels]uint64

func mix(a, b uint64) uint64 {
	x := (a ^ b*0x9e3779b97f4a7c15) * 0xff51afd7ed558ccd
	return (x ^ x>>32) * 0xc4ceb9fe1a85ec53
}

// The seed only decides which collisions there are, and with 64 bits there are none to speak of.
var seed = maphash.MakeSeed()

func hashText(s string) uint64 { return maphash.String(seed, s) }

// upTo returns a hash that counts at the given level and the finer ones.
func upTo(l level, x uint64) hash {
	var h hash
	x = mix(x, 1) | 1
	for i := fine; i <= l; i++ {
		h[i] = x
	}
	return h
}

func (h *hash) add(label uint64, part hash) {
	if part == (hash{}) {
		return
	}
	m := mix(label, 2) | 1
	h[fine] += bits.RotateLeft64(part[fine]*m, 29)
	h[medium] += bits.RotateLeft64(part[medium]*m, 29)
	h[coarse] += bits.RotateLeft64(part[coarse]*m, 29)
}

func bit(b bool) uint64 {
	if b {
		return 1
	}
	return 0
}

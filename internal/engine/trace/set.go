package trace

import "slices"

// Union returns a followed by the elements of b that it lacks. It changes neither.
func Union[T comparable](a, b []T) []T {
	if len(a) == len(b) && (len(a) == 0 || &a[0] == &b[0]) {
		return a
	}
	a = slices.Clip(a)
	if len(b) > longSet {
		return unionOfLong(a, b)
	}
	for i, x := range b {
		// Lists that grew from one another mostly agree in place.
		if (i >= len(a) || a[i] != x) && !slices.Contains(a, x) {
			a = append(a, x)
		}
	}
	return a
}

// longSet is the length past which a search for each element costs more than a map.
const longSet = 32

func unionOfLong[T comparable](a, b []T) []T {
	same := 0
	for same < min(len(a), len(b)) && a[same] == b[same] {
		same++
	}
	if same == len(b) {
		return a
	}
	has := make(map[T]bool, len(a)-same)
	for _, x := range a[same:] {
		has[x] = true
	}
	for _, x := range b[same:] {
		if !has[x] { // nor is it among those that they share, as b is a set
			a, has[x] = append(a, x), true
		}
	}
	return a
}

// With returns a set with one more element, unless it has that. It does not change the set.
func With[T comparable](set []T, x T) []T {
	if slices.Contains(set, x) {
		return set
	}
	return append(slices.Clip(set), x)
}

// Without returns a set less some of its elements. It does not change the set.
func Without[T comparable](set []T, drop func(T) bool) []T {
	if !slices.ContainsFunc(set, drop) {
		return set
	}
	return slices.DeleteFunc(slices.Clone(set), drop)
}

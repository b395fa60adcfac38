package ir

import (
	"regexp"
	"slices"
	"strings"
)

// A word is a run of capitals before the next word, or letters with at most a capital in front.
var word = regexp.MustCompile(`[A-Z]?[a-z]+|[A-Z]`)

// Words splits an identifier or an annotation's key into its words, in lower case. An acronym falls into
// its letters, which mean nothing.
func Words(name string) []string {
	if name == strings.ToUpper(name) {
		name = strings.ToLower(name)
	}
	words := word.FindAllString(name, -1)
	for i, w := range words {
		words[i] = strings.ToLower(w)
	}
	return words
}

// pausedThings are what a pause must be of, where a name says, for it to concern the reconciler.
var pausedThings = []string{"reconcile", "reconciles", "reconciling", "reconciliation", "reconciler", "controller", "operator", "sync", "annotation", "label", "requested", "enabled", "until"}

// MeansPause reports whether a name or an annotation's key asks to leave an object alone: Suspend, IsPaused
// and "example.com/pause-reconciliation" do, and PauseImage does not.
func MeansPause(name string) bool {
	if lower := strings.ToLower(name); !strings.Contains(lower, "pause") && !strings.Contains(lower, "suspend") && !strings.Contains(lower, "reconcil") {
		return false // as most names, which spares splitting them
	}
	words := Words(name)
	for i, w := range words {
		switch w {
		case "paused", "suspended", "unpaused", "unsuspended":
			return true
		case "stop", "stopped", "skip", "disable", "disabled":
			// Only of reconciling itself: "reconciliation-stopped" and "skip-reconcile", but not SkipReconcileRoute.
			if n := len(words); n > 1 && (i == n-1 && isReconciling(words[n-2]) || i == n-2 && isReconciling(words[n-1])) {
				return true
			}
		case "pause", "suspend":
			if i == len(words)-1 || slices.Contains(pausedThings, words[i+1]) {
				return true
			}
		}
	}
	return false
}

func isReconciling(word string) bool {
	return word == "reconcile" || word == "reconciling" || word == "reconciliation"
}

// HasWord reports whether one of the [Words] of a name is among some.
func HasWord(name string, among []string) bool {
	return slices.ContainsFunc(Words(name), func(word string) bool { return slices.Contains(among, word) })
}

package model

import (
	"slices"
	"strings"

	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
)

// IsBuiltIn reports whether a type is one of Kubernetes' own kinds.
func IsBuiltIn(typ ir.TypeName) bool { return strings.HasPrefix(string(typ), "k8s.io/api/") }

// IsWorkload reports whether a type is a Deployment, a StatefulSet, a DaemonSet or a ReplicaSet.
func IsWorkload(typ ir.TypeName) bool { return strings.HasPrefix(string(typ), "k8s.io/api/apps/") }

// IsReadyPhase reports whether a phase says that an object works.
func IsReadyPhase(phase string) bool {
	is := func(word string) bool { return strings.EqualFold(word, phase) }
	return is("Running") || slices.ContainsFunc(ReadyConditions, is)
}

// NamesSpec reports whether a field of a status says, by its name, which spec has been acted on.
func NamesSpec(field string) bool {
	return slices.ContainsFunc(ir.Words(field), func(word string) bool {
		return slices.Contains([]string{"generation", "version", "revision", "hash", "checksum", "digest", "image"}, word)
	})
}

// Pod is the type of a pod, whose spec is all but fixed once it is created.
const Pod ir.TypeName = "k8s.io/api/core/v1.Pod"

// Package markedearly shows in-memory sets that keep an object whose first pass has failed.
package markedearly

import (
	"sync"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"cases.example/cases/internal/depot"
)

type base struct {
	client.Client
	Depot *depot.Client
	mu    sync.Mutex
}

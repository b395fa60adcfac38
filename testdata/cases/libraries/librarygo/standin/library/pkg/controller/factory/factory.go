// Package factory stands in for library-go's, with the names that the model knows.
package factory

type SyncContext interface{ QueueKey() string }

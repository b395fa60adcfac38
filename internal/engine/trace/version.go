package trace

// Outdate is a write of the primary that has succeeded. If it changed anything, every copy that is not given
// the reply now has an old resourceVersion.
type Outdate struct {
	event
	// Status is set if it sent a status that may differ from the stored one, and Rest if it sent the spec and
	// the metadata. Labels and finalizers are not followed, so whether those differ is not known.
	Status, Rest bool
}

package trace

// FromOldVersion is the origin of a resourceVersion that the write At has outdated. It travels with the value, so
// a copy of the object takes it along, and a fetch, a reply or an assignment of the version ends it. It is the last
// bit, apart from the kinds that say what a branch means.
const FromOldVersion OriginKind = 1 << 31

// Outdate is a write of the primary that has succeeded. If it changed anything, every copy that is not given
// the reply now has an old resourceVersion.
type Outdate struct {
	event
	// Status is set if it sent a status that may differ from the stored one, and Rest if it sent the spec and
	// the metadata. Labels and finalizers are not followed, so whether those differ is not known.
	Status, Rest bool
}

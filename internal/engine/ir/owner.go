package ir

// An OwnerReference is a place that gives an object an owner.
type OwnerReference struct {
	In  FuncName
	Pos Pos
	// Owner and Child are their types, or empty where that is not known.
	Owner, Child TypeName
	// Controller is set if the reference may say that the owner is the controller.
	Controller bool
}

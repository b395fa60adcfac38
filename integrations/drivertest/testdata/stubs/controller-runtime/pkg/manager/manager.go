package manager

type Manager interface{}

package model

// AdiosOptions are for adios.
type AdiosOptions struct{}

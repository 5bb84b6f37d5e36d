package model

// DopOptions are for the fragment grammars.
type DopOptions struct{}

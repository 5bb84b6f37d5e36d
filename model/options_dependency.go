package model

// DependencyOptions are for the dependency and constituent-context models.
type DependencyOptions struct{}

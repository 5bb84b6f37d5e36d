package model

// AlignmentOptions are for abl, emile, distributional and chunk-merge.
type AlignmentOptions struct{}

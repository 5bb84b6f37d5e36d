package model

// FramesOptions are for frames.
type FramesOptions struct{}

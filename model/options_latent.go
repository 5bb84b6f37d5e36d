package model

// LatentOptions are for latent.
type LatentOptions struct{}

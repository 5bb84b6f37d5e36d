package model

// ClassesOptions are for word classes.
type ClassesOptions struct{}

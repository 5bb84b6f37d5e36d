package model

import (
	"cmp"
	"runtime"
	"time"
)

// Run is how learning is carried out. Nothing in it changes the final result.
type Run struct {
	Threads int // 0 for all cores

	// Progress, if set, is called often, from one goroutine at a time.
	Progress func(Progress)

	// Checkpoint, if set, receives a usable model and the state to resume
	// from: at each CheckpointEvery, and when the context is cancelled.
	Checkpoint      func(sofar Model, state Archive) error
	CheckpointEvery time.Duration // 0 for DefaultCheckpointEvery

	// Resume is the state from a checkpoint of the same text and options.
	Resume *Archive

	// Shard is the part of the work to do, for methods that can merge parts.
	Shard Shard
}

// DefaultCheckpointEvery bounds the work that a crash can lose.
const DefaultCheckpointEvery = 30 * time.Second

// Workers is the number of threads to use.
func (r Run) Workers() int { return cmp.Or(r.Threads, runtime.GOMAXPROCS(0)) }

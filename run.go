package espalier

import (
	"fmt"
	"time"

	"github.com/espalier-nlp/espalier/model"
)

// Run is how [Induce] is carried out. Nothing in it changes the final result.
type Run struct {
	Threads int // 0 for all cores

	// Progress, if set, is called often, from one goroutine at a time.
	Progress func(model.Progress)

	// Checkpoint, if set, receives the model so far: at each CheckpointEvery,
	// and when the context is cancelled. It can be used, saved and resumed.
	Checkpoint      func(sofar *Model) error
	CheckpointEvery time.Duration // 0 for model.DefaultCheckpointEvery

	// Resume is a checkpoint of the same text and options to go on from.
	Resume *Model

	// Shard, if set, asks for one part of the work. [Merge] joins the parts.
	Shard model.Shard
}

// MaxThreads is more cores than one machine has. Each thread has its own charts.
const MaxThreads = 4096

func (r Run) check() error {
	switch {
	case r.Threads < 0 || r.Threads > MaxThreads:
		return fmt.Errorf("cannot use %d threads; give 1 to %d, or 0 for all cores", r.Threads, MaxThreads)
	case r.CheckpointEvery < 0:
		return fmt.Errorf("cannot take a checkpoint every %v", r.CheckpointEvery)
	}
	return nil
}

func (r Run) forLearner() model.Run {
	return model.Run{Threads: r.Threads, Progress: r.Progress, CheckpointEvery: r.CheckpointEvery}
}

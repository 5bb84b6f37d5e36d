// Package fit is the training loop: it shares the members of an ensemble among
// workers, reports progress, and takes and resumes checkpoints.
//
// A member's steps depend only on its own state and on the step's number, so
// the result is the same at any thread count, and with or without a break.
package fit

import (
	"cmp"
	"context"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"github.com/espalier-nlp/espalier/model"
)

// Learner is one member in training. Its calls never overlap.
type Learner[M any] interface {
	// Step makes one update; steps count from 0.
	Step(step int)
	// Model returns what has been learned so far. Later steps leave it alone.
	Model() M
	// Save stores a copy of the state that Restore needs to go on.
	Save(into model.Archive)
	Restore(from model.Archive) error
}

// Judge is a Learner whose steps can be its last, or fail.
type Judge interface {
	// Verdict is on the step just taken. A step with an error has changed nothing,
	// and ends the run.
	Verdict() (converged bool, err error)
}

// Plan is the work of one run.
type Plan[M model.Model] struct {
	Members, Steps int
	Start          func(member int) Learner[M]
	Load           func(from model.Archive) (M, error) // reads a finished member
	Join           func(members []M) model.Model
	// InTurn trains one member at a time, for learners whose steps use every thread.
	InTurn bool
}

// progressEvery is often enough for a bar to move smoothly.
const progressEvery = 100 * time.Millisecond

// Run trains every member, or a shard's share of them, and joins them. If ctx is
// cancelled it takes a checkpoint and returns the context's error.
func (p Plan[M]) Run(ctx context.Context, run model.Run) (model.Model, error) {
	if run.Shard.Count > p.Members {
		return nil, fmt.Errorf("%d shards are too many for %d members or restarts; ask for more of those, or for fewer shards", run.Shard.Count, p.Members)
	}
	first, end := run.Shard.Block(p.Members)
	start := p.Start
	p.Members, p.Start = end-first, func(member int) Learner[M] { return start(first + member) }
	t, err := p.begin(run.Resume)
	if err != nil {
		return nil, err
	}

	working, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	atOnce := run
	if p.InTurn {
		atOnce.Threads = 1
	}
	stage := run.Begin("learning", p.Members*p.Steps)
	stage.Skip(int(t.stepsDone.Load()))
	finished := make(chan struct{})
	go func() {
		defer close(finished)
		_ = Each(working, atOnce, p.Members, func(member int) { // the count of steps tells whether it was cut short
			if err := t.train(working, member); err != nil {
				stop(err)
			}
		})
	}()

	report := func() { stage.Reach(int(t.stepsDone.Load())) }
	progressDue := time.Tick(progressEvery)
	checkpointDue := time.Tick(cmp.Or(run.CheckpointEvery, model.DefaultCheckpointEvery))
	for {
		select {
		case <-progressDue:
			report()
		case <-checkpointDue:
			if err := t.checkpoint(run); err != nil {
				stop(err)
				<-finished
				return nil, err
			}
		case <-finished:
			if int(t.stepsDone.Load()) < p.Members*p.Steps {
				if ctx.Err() == nil {
					return nil, context.Cause(working)
				}
				return nil, cmp.Or(t.checkpoint(run), ctx.Err())
			}
			report()
			models := make([]M, p.Members)
			for i := range t.members {
				models[i] = t.members[i].result
			}
			return p.Join(models), nil
		}
	}
}

func (p Plan[M]) begin(state *model.Archive) (*training[M], error) {
	t := &training[M]{Plan: p, members: make([]member[M], p.Members)}
	if state != nil {
		if err := t.resume(*state); err != nil {
			return nil, fmt.Errorf("the checkpoint is damaged: %w", err)
		}
	}
	return t, nil
}

const stepsName = "steps"

type training[M model.Model] struct {
	Plan[M]
	members   []member[M]
	stepsDone atomic.Int64
}

// A member has a learner from its first step to its last, and then a result.
type member[M any] struct {
	sync.Mutex
	steps   int
	learner Learner[M]
	result  M
}

func (t *training[M]) train(ctx context.Context, index int) (err error) {
	for m := &t.members[index]; m.steps < t.Steps && ctx.Err() == nil && err == nil; {
		err = t.step(index)
	}
	return err
}

func (t *training[M]) step(index int) error {
	m := &t.members[index]
	m.Lock()
	defer m.Unlock()
	if m.learner == nil {
		m.learner = t.Start(index)
	}
	m.learner.Step(m.steps)
	taken := 1
	if judge, ok := m.learner.(Judge); ok {
		if converged, err := judge.Verdict(); err != nil {
			return err
		} else if converged {
			taken = t.Steps - m.steps
		}
	}
	if m.steps += taken; m.steps == t.Steps {
		m.result, m.learner = m.learner.Model(), nil
	}
	t.stepsDone.Add(int64(taken))
	return nil
}

// checkpoint hands over the state, with a model of the finished members or, if
// there are none yet, of those under way.
func (t *training[M]) checkpoint(run model.Run) error {
	if run.Checkpoint == nil {
		return nil
	}
	state, steps := model.NewArchive(), make([]int, t.Members)
	var finished, unfinished []M
	for i := range t.members {
		m := &t.members[i]
		m.Lock()
		steps[i] = m.steps
		if m.learner != nil {
			m.learner.Save(state.Member(i))
			unfinished = append(unfinished, m.learner.Model())
		}
		m.Unlock()
		if steps[i] == t.Steps {
			finished = append(finished, m.result)
			if err := m.result.Store(state.Member(i)); err != nil {
				return err
			}
		}
	}
	if err := state.Put(stepsName, steps); err != nil {
		return err
	}
	switch {
	case len(finished) > 0:
		return run.Checkpoint(t.Join(finished), state)
	case len(unfinished) > 0:
		return run.Checkpoint(t.Join(unfinished), state)
	default:
		return run.Checkpoint(t.Join([]M{t.Start(0).Model()}), state)
	}
}

func (t *training[M]) resume(state model.Archive) error {
	steps, err := state.Get[[]int](stepsName)
	if err != nil {
		return err
	}
	if len(steps) != t.Members {
		return fmt.Errorf("it has %d members, not %d", len(steps), t.Members)
	}
	for i, done := range steps {
		m := &t.members[i]
		switch m.steps = done; {
		case done < 0 || done > t.Steps:
			err = fmt.Errorf("a member is at step %d of %d", done, t.Steps)
		case done == t.Steps:
			m.result, err = t.Load(state.Member(i))
		case done > 0:
			m.learner = t.Start(i)
			err = m.learner.Restore(state.Member(i))
		}
		if err != nil {
			return err
		}
		t.stepsDone.Add(int64(done))
	}
	return nil
}

package fit

import (
	"context"
	"errors"
	"math"
	"reflect"
	"testing"
	"testing/synctest"
	"time"

	"github.com/espalier-nlp/espalier/model"
)

// A trail records every step that led to it, so that a step lost, repeated or
// out of order shows.
type trail []float32

func (t trail) Store(into model.Archive) error { return into.Put("trail", t) }

type trails []trail

func (trails) Store(model.Archive) error { return nil }

type walker struct {
	member int
	trail  trail
}

func (w *walker) Step(step int) {
	time.Sleep(time.Second)
	w.trail = append(w.trail, float32(100*w.member+step))
}
func (w *walker) Model() trail            { return append(trail{}, w.trail...) }
func (w *walker) Save(into model.Archive) { into.PutArray("trail", w.Model()) }
func (w *walker) Restore(from model.Archive) (err error) {
	w.trail, err = from.GetArray("trail")
	return err
}

var (
	plan = Plan[trail]{
		Members: 3, Steps: 4,
		Start: func(member int) Learner[trail] { return &walker{member: member} },
		Load:  func(from model.Archive) (trail, error) { return from.Get[trail]("trail") },
		Join:  func(members []trail) model.Model { return trails(members) },
	}
	unbroken = trails{{0, 1, 2, 3}, {100, 101, 102, 103}, {200, 201, 202, 203}}
)

func TestResumeEndsAsAnUnbrokenRun(t *testing.T) {
	for _, c := range []struct {
		threads int
		stop    time.Duration
		sofar   trails
	}{
		{1, 0, trails{{}}},
		{1, 1500 * time.Millisecond, trails{{0, 1}}},
		{2, 2500 * time.Millisecond, trails{{0, 1, 2}, {100, 101, 102}}},
		{1, 5500 * time.Millisecond, unbroken[:1]},
		{2, 4500 * time.Millisecond, unbroken[:2]},
	} {
		synctest.Test(t, func(t *testing.T) {
			ctx, cancel := context.WithTimeout(t.Context(), c.stop)
			defer cancel()
			var sofar model.Model
			var saved model.Archive
			_, err := plan.Run(ctx, model.Run{Threads: c.threads, Checkpoint: func(m model.Model, state model.Archive) error {
				sofar, saved = m, state
				return nil
			}})
			if !errors.Is(err, context.DeadlineExceeded) || !reflect.DeepEqual(sofar, c.sofar) {
				t.Errorf("stopped at %v: got %v, %v; want %v", c.stop, sofar, err, c.sofar)
			}
			resumed, err := plan.Run(t.Context(), model.Run{Threads: 3, Resume: &saved})
			if err != nil || !reflect.DeepEqual(resumed, unbroken) {
				t.Errorf("resumed from %v: got %v, %v", c.stop, resumed, err)
			}
		})
	}
}

func TestProgressTellsTimeLeft(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var last model.Progress
		started := time.Now()
		_, err := plan.Run(t.Context(), model.Run{Threads: 1, Progress: func(p model.Progress) {
			left := 12*time.Second - time.Since(started)
			if last = p; p.Done >= 6 && (p.Left-left).Abs() > 2*time.Second {
				t.Errorf("at step %d: told %v left, not %v", p.Done, p.Left, left)
			}
		}})
		if err != nil || last.Done != 12 || last.Total != 12 {
			t.Errorf("ended with %+v, %v", last, err)
		}
	})
}

func TestFailedCheckpointStopsTheRun(t *testing.T) {
	full := errors.New("the disk is full")
	slow := plan
	slow.Steps = math.MaxInt32
	slow.Start = func(int) Learner[trail] { return new(idler) }
	_, err := slow.Run(t.Context(), model.Run{
		CheckpointEvery: time.Millisecond, Checkpoint: func(model.Model, model.Archive) error { return full },
	})
	if !errors.Is(err, full) {
		t.Errorf("got %v, want %v", err, full)
	}
}

type idler struct{ walker }

func (*idler) Step(int) {}

func TestResumeRefusesAnotherPlan(t *testing.T) {
	for _, steps := range [][]int{{0, 0}, {0, 0, 5}, {0, 0, 2}} {
		state := model.NewArchive()
		if err := state.Put("steps", steps); err != nil {
			t.Fatal(err)
		}
		if _, err := plan.Run(t.Context(), model.Run{Resume: &state}); err == nil {
			t.Errorf("resumed from steps %v with no state", steps)
		}
	}
}

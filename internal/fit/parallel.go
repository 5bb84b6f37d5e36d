package fit

import (
	"context"
	"sync"
	"sync/atomic"

	"github.com/espalier-nlp/espalier/model"
)

// Each has the run's threads work on items numbered from 0, which they start in
// that order. If ctx is cancelled, Each returns its error as soon as the items under
// way are done.
func Each(ctx context.Context, run model.Run, items int, work func(item int)) error {
	var workers sync.WaitGroup
	var next atomic.Int64
	for range min(items, run.Workers()) {
		workers.Go(func() {
			for item := int(next.Add(1)) - 1; item < items && ctx.Err() == nil; item = int(next.Add(1)) - 1 {
				work(item)
			}
		})
	}
	workers.Wait()
	return ctx.Err()
}

// InOrder has the run's threads work on chunks numbered from 0, and merges the
// results in that order, so that a sum is the same at any thread count. Each result
// is used again for a later chunk once it is merged. If ctx is cancelled, InOrder
// returns its error as soon as the chunks under way are done.
func InOrder[R any](ctx context.Context, run model.Run, chunks int, newResult func() R, work func(chunk int, into R), merge func(R)) error {
	type slot struct {
		result R
		done   sync.WaitGroup
	}
	// Spare slots keep the threads busy behind a slow chunk.
	slots, busy := make([]slot, min(chunks, 2*run.Workers()-1)), make(chan struct{}, run.Workers())
	for chunk := range chunks + len(slots) {
		s := &slots[chunk%len(slots)]
		if chunk < len(slots) {
			s.result = newResult()
		} else if s.done.Wait(); ctx.Err() == nil {
			merge(s.result)
		}
		if chunk < chunks && ctx.Err() == nil {
			s.done.Go(func() {
				busy <- struct{}{}
				defer func() { <-busy }()
				if ctx.Err() == nil {
					work(chunk, s.result)
				}
			})
		}
	}
	return ctx.Err()
}

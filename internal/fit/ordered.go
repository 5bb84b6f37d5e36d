package fit

import (
	"context"
	"sync"

	"github.com/espalier-nlp/espalier/model"
)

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
	slots, busy := make([]slot, min(chunks, 2*threads(run)-1)), make(chan struct{}, threads(run))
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

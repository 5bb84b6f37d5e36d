package latent

import (
	"cmp"
	"context"
	"runtime"
	"sync"
	"time"

	"github.com/espalier-nlp/espalier/model"
)

// job is work for one thread. It tells proceed what share it has done, and stops if
// proceed says so.
type job struct {
	cost float64 // relative to other jobs
	work func(proceed func(done float64) bool)
}

// runAll starts the jobs in order as threads come free, and reports their progress.
func runAll(ctx context.Context, run model.Run, jobs []job) error {
	const steps = 1000
	var total float64
	for _, j := range jobs {
		total += j.cost
	}
	var (
		reporting sync.Mutex
		done      float64
		reported  int
		started   = time.Now()
	)
	advance := func(cost float64) {
		reporting.Lock()
		defer reporting.Unlock()
		done += cost / total
		if step := min(int(done*steps+0.5), steps); step > reported {
			reported = step
			left := time.Since(started) / time.Duration(step) * time.Duration(steps-step)
			run.Report(model.Progress{Stage: "learning", Done: step, Total: steps, Left: left})
		}
	}

	var workers sync.WaitGroup
	busy := make(chan struct{}, cmp.Or(run.Threads, runtime.GOMAXPROCS(0)))
	for _, j := range jobs {
		if busy <- struct{}{}; ctx.Err() != nil {
			break
		}
		workers.Go(func() {
			defer func() { <-busy }()
			var before float64
			j.work(func(share float64) bool {
				advance(j.cost * (share - before))
				before = share
				return ctx.Err() == nil
			})
		})
	}
	workers.Wait()
	return ctx.Err()
}

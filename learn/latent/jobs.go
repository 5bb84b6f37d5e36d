package latent

import (
	"context"

	"github.com/espalier-nlp/espalier/internal/fit"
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
	const stepsPerCost = 200
	steps := func(cost float64) int { return int(cost * stepsPerCost) }
	total := 0
	for _, j := range jobs {
		total += steps(j.cost)
	}
	stage := run.Begin("learning", total)
	return fit.Each(ctx, run, len(jobs), func(i int) {
		before := 0
		jobs[i].work(func(share float64) bool {
			if done := steps(jobs[i].cost * share); done > before {
				stage.Add(done - before)
				before = done
			}
			return ctx.Err() == nil
		})
	})
}

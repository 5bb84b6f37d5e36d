package fit

import (
	"context"

	"github.com/espalier-nlp/espalier/model"
)

// Job is work for one thread. It tells proceed what share it has done, and stops if
// proceed says so.
type Job struct {
	Cost float64 // relative to other jobs
	Work func(proceed func(done float64) bool)
}

// RunAll starts the jobs in order as threads come free, and reports them as one stage.
func RunAll(ctx context.Context, run model.Run, name string, jobs []Job) error {
	const stepsPerCost = 200
	steps := func(cost float64) int { return int(cost * stepsPerCost) }
	total := 0
	for _, j := range jobs {
		total += steps(j.Cost)
	}
	stage := run.Begin(name, total)
	return Each(ctx, run, len(jobs), func(i int) {
		before := 0
		jobs[i].Work(func(share float64) bool {
			if done := steps(jobs[i].Cost * share); done > before {
				stage.Add(done - before)
				before = done
			}
			return ctx.Err() == nil
		})
	})
}

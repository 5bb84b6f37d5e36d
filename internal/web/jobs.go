package web

import (
	"context"
	"crypto/rand"
	"net/http"
	"sync"
)

// jobs is the learning that is under way.
type jobs struct {
	sync.Mutex
	stops map[string]context.CancelFunc // by ID, which only the job's client knows
}

// begin returns a context that stop can cancel. The caller must end the job.
func (j *jobs) begin(ctx context.Context) (_ context.Context, id string, _ error) {
	j.Lock()
	defer j.Unlock()
	if len(j.stops) == maxJobs {
		return nil, "", refuse(http.StatusTooManyRequests, "%d models are being learned already; wait for one, or stop it", maxJobs)
	}
	if j.stops == nil {
		j.stops = map[string]context.CancelFunc{}
	}
	id = rand.Text()
	ctx, j.stops[id] = context.WithCancel(ctx)
	return ctx, id, nil
}

func (j *jobs) end(id string) {
	j.Lock()
	defer j.Unlock()
	j.stops[id]()
	delete(j.stops, id)
}

// stop has a job hand over what it has learned so far.
func (s *Server) stop(reply *reply, r *http.Request) error {
	s.jobs.Lock()
	stop, found := s.jobs.stops[r.PathValue("job")]
	s.jobs.Unlock()
	if !found {
		return refuse(http.StatusNotFound, "no such job is running")
	}
	stop()
	return reply.send(struct{}{})
}

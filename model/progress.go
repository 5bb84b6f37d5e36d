package model

import (
	"fmt"
	"sync"
	"time"
)

// Progress is news from a long call: a Note for the user, a Pass of the
// likelihood trace, or else how far a stage has come.
type Progress struct {
	Note string
	Pass *Pass

	Stage       string
	Done, Total int
	Left        time.Duration // 0 while unknown
}

// Pass is one line of a likelihood trace.
type Pass struct {
	Start         int     `json:"start"`     // which random start, from 1
	Iteration     int     `json:"iteration"` // updates made so far, from 0
	LogLikelihood float64 `json:"loglik"`    // of the Sentences, as a natural logarithm
	Sentences     int     `json:"sentences"` // those that the grammar derives
	Tokens        int     `json:"tokens"`    // in those sentences
}

// Report passes news on, if anyone listens.
func (r Run) Report(p Progress) {
	if r.Progress != nil {
		r.Progress(p)
	}
}

// Note tells the user something about the work.
func (r Run) Note(format string, values ...any) {
	r.Report(Progress{Note: fmt.Sprintf(format, values...)})
}

// Serial returns a run that several goroutines may report to at once.
func (r Run) Serial() Run {
	if report := r.Progress; report != nil {
		var turn sync.Mutex
		r.Progress = func(p Progress) {
			turn.Lock()
			defer turn.Unlock()
			report(p)
		}
	}
	return r
}

// Stage reports how far a piece of work has come and, from its pace so far, the
// time left. It is safe for concurrent use.
type Stage struct {
	run     Run
	started time.Time

	turn    sync.Mutex
	news    Progress
	skipped int
}

// Begin starts the clock of a stage that has so many units of work.
func (r Run) Begin(name string, total int) *Stage {
	return &Stage{run: r, started: time.Now(), news: Progress{Stage: name, Total: total}}
}

// Skip counts units that an earlier run has done, which say nothing of the pace.
func (s *Stage) Skip(units int) {
	s.turn.Lock()
	defer s.turn.Unlock()
	s.skipped, s.news.Done = s.skipped+units, s.news.Done+units
}

// Add reports that so many more units are done.
func (s *Stage) Add(units int) {
	s.turn.Lock()
	defer s.turn.Unlock()
	s.report(s.news.Done + units)
}

// Reach reports that so many units are done in all.
func (s *Stage) Reach(done int) {
	s.turn.Lock()
	defer s.turn.Unlock()
	s.report(done)
}

func (s *Stage) report(done int) {
	s.news.Done = min(done, s.news.Total)
	if timed := s.news.Done - s.skipped; timed > 0 {
		const ages = 1 << 62 // a Duration holds no more
		s.news.Left = time.Duration(min(float64(time.Since(s.started))*float64(s.news.Total-s.news.Done)/float64(timed), ages))
	}
	s.run.Report(s.news)
}

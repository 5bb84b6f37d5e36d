package cli

import (
	"fmt"
	"io"
	"sync"
	"sync/atomic"
	"time"

	"github.com/vbauerster/mpb/v8"
	"github.com/vbauerster/mpb/v8/decor"

	"github.com/espalier-nlp/espalier/draw"
	"github.com/espalier-nlp/espalier/model"
)

// In a log, the first line of progress comes soon, to give the time left, and
// each of the others after twice the wait before it.
const (
	firstLogWait   = 2 * time.Second
	longestLogWait = time.Minute
)

// reporter writes to standard error: progress as a bar on a terminal and as
// sparse lines elsewhere, and messages without breaking either.
type reporter struct {
	out      io.Writer
	terminal bool
	quiet    bool

	mutex    sync.Mutex
	stage    string
	finished bool

	bars *mpb.Progress // nil unless a bar is showing
	bar  *mpb.Bar
	left atomic.Int64 // a time.Duration, read by the bar's goroutine

	lastLog time.Time
	logWait time.Duration
}

// note tells the user something that --quiet hides.
func (r *reporter) note(format string, args ...any) {
	if !r.quiet {
		r.warn(format, args...)
	}
}

// warn tells the user something that bears on the result, even under --quiet.
func (r *reporter) warn(format string, args ...any) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.removeBar() // the next news of progress brings it back, below the message
	fmt.Fprintln(r.out, draw.Printable(fmt.Sprintf(format, args...)))
}

func (r *reporter) progress(news model.Progress) {
	if news.Note != "" {
		r.note("%s", news.Note)
		return
	}
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if r.quiet || r.finished || news.Total <= 0 {
		return
	}
	if news.Stage != r.stage {
		r.removeBar()
		r.stage, r.lastLog, r.logWait = news.Stage, time.Now(), firstLogWait
	}
	if r.terminal {
		r.updateBar(news)
	} else if time.Since(r.lastLog) >= r.logWait {
		r.lastLog, r.logWait = time.Now(), min(2*r.logWait, longestLogWait)
		fmt.Fprintf(r.out, "%s: %d%%%s\n", draw.Printable(news.Stage), 100*news.Done/news.Total, timeLeft(news.Left))
	}
}

// finish clears away the bar for good.
func (r *reporter) finish() {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.removeBar()
	r.finished = true
}

func (r *reporter) updateBar(news model.Progress) {
	r.left.Store(int64(news.Left))
	if r.bars == nil {
		r.bars = mpb.New(mpb.WithOutput(r.out), mpb.WithWidth(40))
		// A bar made without a total never completes by itself.
		r.bar = r.bars.AddBar(0,
			mpb.PrependDecorators(decor.Name(draw.Printable(news.Stage))),
			mpb.AppendDecorators(decor.NewPercentage("%d"), decor.Any(func(decor.Statistics) string {
				return timeLeft(time.Duration(r.left.Load()))
			})))
	}
	r.bar.SetTotal(int64(news.Total), false)
	r.bar.SetCurrent(int64(news.Done))
}

func (r *reporter) removeBar() {
	if r.bars != nil {
		r.bar.Abort(true)
		r.bars.Wait()
		r.bars = nil
	}
}

func timeLeft(left time.Duration) string {
	if left <= 0 {
		return ""
	}
	return fmt.Sprintf(", %s left", max(left.Round(time.Second), time.Second))
}

package corpus

import (
	"errors"
	"io"
	"io/fs"
	"strings"
	"sync"
	"time"
)

// How long to wait for more lines to base a guess on, once there is one.
const (
	pipePatience     = 500 * time.Millisecond
	terminalPatience = 20 * time.Millisecond // enough for the rest of a paste
)

// lineSource gives the lines of an input. Decoding runs in its own goroutine, so
// that looking ahead can give up on an input that has gone quiet.
type lineSource struct {
	number   int    // of the last line taken
	fault    *Error // why the input ended early, once it has
	terminal bool

	blocks   <-chan block
	stop     func()
	patience time.Duration // 0 for a file, which is always worth waiting for
	ahead    []string      // lines that have arrived
	taken    int           // how many of those are used up
}

func newLineSource(input io.Reader) *lineSource {
	blocks, stopped := make(chan block, 16), make(chan struct{})
	source := &lineSource{blocks: blocks, stop: sync.OnceFunc(func() { close(stopped) }), patience: pipePatience}
	if file, ok := input.(interface{ Stat() (fs.FileInfo, error) }); ok {
		switch info, err := file.Stat(); {
		case err != nil: // reading will report it
		case info.Mode().IsRegular():
			source.patience = 0
		case info.Mode()&fs.ModeCharDevice != 0:
			source.patience, source.terminal = terminalPatience, true
		}
	}
	go func() {
		defer close(blocks)
		decode(input, func(b block) bool {
			select {
			case blocks <- b:
				return true
			case <-stopped:
				return false
			}
		})
	}()
	return source
}

// next takes a line, which comes without its line break.
func (s *lineSource) next() (string, bool) {
	if !s.await() {
		return "", false
	}
	s.number++
	s.taken++
	return s.ahead[s.taken-1], true
}

// await waits, however long it takes, for a line. It reports whether one came.
func (s *lineSource) await() bool {
	for s.taken == len(s.ahead) {
		if !s.receive(nil) {
			return false
		}
	}
	return true
}

// skipBlank drops blank lines, waiting for one that is not.
func (s *lineSource) skipBlank() {
	for s.await() && isBlank(s.ahead[s.taken]) {
		s.next()
	}
}

// peek returns the lines to come, without taking them: count of them or about
// sampleBytes, unless the input ends or patience runs out first. The result is
// good until the next call of any method.
func (s *lineSource) peek(count int) []string {
	var deadline <-chan time.Time
	if s.patience > 0 {
		deadline = time.After(s.patience)
	}
	seen := 0
	for size := 0; seen < count && size < sampleBytes; {
		if s.taken+seen < len(s.ahead) {
			size += len(s.ahead[s.taken+seen])
			seen++
		} else if !s.receive(deadline) {
			break
		}
	}
	return s.ahead[s.taken : s.taken+seen]
}

func (s *lineSource) receive(deadline <-chan time.Time) bool {
	select {
	case <-deadline:
		return false
	case b, open := <-s.blocks:
		if b.fault != nil {
			s.fault = b.fault
			if s.fault.Err == nil || errors.Is(s.fault, ErrBinary) {
				s.fault.Line = s.number + len(s.ahead) - s.taken + 1
			}
			return false
		}
		s.ahead, s.taken = append(s.ahead[:0], s.ahead[s.taken:]...), 0
		for line := range strings.Lines(b.text) {
			s.ahead = append(s.ahead, line[:len(line)-1])
		}
		return open
	}
}

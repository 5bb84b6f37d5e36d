package cli

import (
	"bufio"
	"iter"
	"sync"
)

// aheadPerWorker bounds the items in memory, yet lets workers go on while one
// of them is held up by a long sentence.
const aheadPerWorker = 128

// inOrder runs work on every item, on so many workers, and hands the results
// to emit in the items' order. It stops at the first error in that order. It
// flushes out whenever it has to wait, so that someone who types a sentence
// gets its answer at once.
func inOrder[Item, Result any](items iter.Seq2[Item, error], workers int, out *bufio.Writer,
	work func(Item) (Result, error), emit func(Result) error,
) error {
	type job struct {
		item   Item
		result Result
		err    error
		done   chan struct{}
	}
	queued, unclaimed := make(chan *job, workers*aheadPerWorker), make(chan *job, workers*aheadPerWorker)
	stop := make(chan struct{})
	var running sync.WaitGroup
	defer running.Wait()
	defer close(stop)

	// Nothing waits for the reader, which may be blocked on a terminal.
	go func() {
		defer close(queued)
		for item, err := range items {
			next := &job{item: item, err: err, done: make(chan struct{})}
			for _, queue := range []chan *job{queued, unclaimed} {
				select {
				case queue <- next:
				case <-stop:
					return
				}
			}
			if err != nil {
				return
			}
		}
	}()
	for range workers {
		running.Go(func() {
			for {
				select {
				case next := <-unclaimed:
					if next.err == nil {
						next.result, next.err = work(next.item)
					}
					close(next.done)
				case <-stop:
					return
				}
			}
		})
	}

	for {
		next, err := flushAndReceive(queued, out)
		if next == nil {
			return err
		}
		if _, err := flushAndReceive(next.done, out); err != nil {
			return err
		}
		if next.err != nil {
			return next.err
		}
		if err := emit(next.result); err != nil {
			return err
		}
	}
}

// flushAndReceive receives from a channel, flushing out first if it must wait.
func flushAndReceive[T any](from <-chan T, out *bufio.Writer) (value T, err error) {
	select {
	case value = <-from:
		return value, nil
	default:
	}
	if err := out.Flush(); err != nil {
		return value, err
	}
	return <-from, nil
}

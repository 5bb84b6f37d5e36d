package cli

import (
	"bufio"
	"errors"
	"io"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"
)

func TestInOrderKeepsOrderAndReadsOnlyALittleAhead(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const workers, last = 3, 2000
		var read atomic.Int64
		endless := func(yield func(int, error) bool) {
			for i := 0; yield(i, nil); i++ {
				read.Add(1)
			}
		}
		errEnough := errors.New("enough")
		next := 0
		err := inOrder(endless, workers, bufio.NewWriter(io.Discard),
			func(i int) (int, error) {
				if i > last {
					return 0, errEnough
				}
				time.Sleep(time.Duration(i * i % 97))
				return i, nil
			},
			func(i int) error {
				if ahead := int(read.Load()) - i; i != next || ahead > workers*aheadPerWorker+1 {
					t.Errorf("got item %d with %d more read, want item %d", i, ahead, next)
				}
				next++
				return nil
			})
		if !errors.Is(err, errEnough) || next != last+1 {
			t.Errorf("stopped after %d items with %v, want %d and %v", next, err, last+1, errEnough)
		}
	})
}

package fit

import (
	"context"
	"errors"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/espalier-nlp/espalier/model"
)

func TestInOrderMergesSlowChunksInTurn(t *testing.T) {
	for threads := 1; threads <= 6; threads++ {
		synctest.Test(t, func(t *testing.T) {
			var merged []int
			err := InOrder(t.Context(), model.Run{Threads: threads}, 8, func() *int { return new(int) },
				func(chunk int, into *int) {
					time.Sleep(time.Duration(8-chunk) * time.Second)
					*into = chunk
				},
				func(result *int) { merged = append(merged, *result) })
			if err != nil || !slices.Equal(merged, []int{0, 1, 2, 3, 4, 5, 6, 7}) {
				t.Errorf("with %d threads: %v, %v", threads, merged, err)
			}
		})
	}
}

func TestInOrderStopsWhenCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	worked := 0
	err := InOrder(ctx, model.Run{Threads: 1}, 100, func() int { return 0 }, func(int, int) { worked++; cancel() }, func(int) { t.Error("merged") })
	if !errors.Is(err, context.Canceled) || worked != 1 {
		t.Errorf("got %v after %d chunks", err, worked)
	}
}

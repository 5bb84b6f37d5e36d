package cli

import (
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/espalier-nlp/espalier/model"
)

func TestLogGetsFewLinesOfProgress(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var log strings.Builder
		report := &reporter{out: &log}
		for second := range 100 {
			report.progress(model.Progress{Stage: "learning", Done: second, Total: 100, Left: time.Duration(100-second) * time.Second})
			time.Sleep(time.Second)
		}
		want := `learning: 2%, 1m38s left
learning: 6%, 1m34s left
learning: 14%, 1m26s left
learning: 30%, 1m10s left
learning: 62%, 38s left
`
		if diff := cmp.Diff(want, log.String()); diff != "" {
			t.Error(diff)
		}
	})
}

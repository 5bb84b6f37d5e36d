package model

import (
	"testing"
	"testing/synctest"
	"time"

	"github.com/google/go-cmp/cmp"
)

func TestStageForecastsFromItsOwnPace(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var got []Progress
		stage := Run{Progress: func(p Progress) { got = append(got, p) }}.Begin("work", 100)
		stage.Skip(40)
		stage.Reach(40)
		time.Sleep(time.Second)
		stage.Add(10)
		stage.Add(64)
		want := []Progress{
			{Stage: "work", Done: 40, Total: 100},
			{Stage: "work", Done: 50, Total: 100, Left: 5 * time.Second},
			{Stage: "work", Done: 100, Total: 100},
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Error(diff)
		}
	})
}

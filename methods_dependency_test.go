package espalier

import (
	"context"
	"errors"
	"maps"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/espalier-nlp/espalier/model"
)

// tagLines are enough sentences of Penn tags for a pass to have several chunks.
func tagLines() Sentences {
	random, tags := rand.New(rand.NewPCG(1, 2)), strings.Fields("DT NN JJ VBD IN PRP ,")
	lines := make([]string, 400)
	for i := range lines {
		for range 1 + random.IntN(12) {
			lines[i] += tags[min(random.IntN(len(tags)), random.IntN(len(tags)+3))] + " "
		}
	}
	return text(lines...)
}

var dependencyOptions = []Options{
	{Method: "dmv", Iterations: 8},
	{Method: "dmv", Iterations: 8, Published: true},
	{Method: "ccm", Iterations: 8},
	{Method: "ccm", Iterations: 8, Start: model.TreeUniform},
	{Method: "dmv-ccm", Iterations: 5},
	{Method: "class-dependency", Iterations: 5},
	{Method: "paskin", Iterations: 5},
}

func archiveOf(t *testing.T, m *Model) model.Archive {
	archive := model.NewArchive()
	check(t, m.Learned().Store(archive))
	return archive
}

func TestDependencyEMRisesAndResumes(t *testing.T) {
	for _, options := range dependencyOptions {
		last, passes := model.Pass{}, 0
		whole, err := Induce(t.Context(), tagLines(), options, Run{Threads: 1, Progress: func(p model.Progress) {
			if p.Pass == nil {
				return
			}
			if p.Pass.Start == last.Start && !(p.Pass.LogLikelihood >= last.LogLikelihood-1e-7*math.Abs(last.LogLikelihood)) {
				t.Errorf("%s: the objective fell from %+v to %+v", options.Method, last, *p.Pass)
			}
			last, passes = *p.Pass, passes+1
		}})
		check(t, err)
		if passes < options.Iterations || !is[model.Bracketer](whole.Learned()) {
			t.Errorf("%s: made %d passes, and a %T", options.Method, passes, whole.Learned())
		}

		ctx, cancel := context.WithCancel(t.Context())
		var checkpoint *Model
		_, err = Induce(ctx, tagLines(), options, Run{Threads: 3,
			Checkpoint: func(sofar *Model) error { checkpoint = sofar; return nil },
			Progress: func(p model.Progress) {
				if p.Pass != nil && p.Pass.Iteration == 2 {
					cancel()
				}
			},
		})
		if cancel(); !errors.Is(err, context.Canceled) {
			t.Fatalf("%s: got %v once cancelled", options.Method, err)
		}
		resumed, err := Induce(t.Context(), tagLines(), options, Run{Threads: 2, Resume: checkpoint})
		check(t, err)
		if !reflect.DeepEqual(archiveOf(t, whole), archiveOf(t, resumed)) {
			t.Errorf("%s: a break and other threads give another model", options.Method)
		}
	}
}

func TestDamagedDependencyModelsAreRefusedOrParse(t *testing.T) {
	for _, options := range append(slices.Clone(dependencyOptions), Options{Method: "yuret"}) {
		learned, err := Induce(t.Context(), text("DT NN VBD", "PRP VBD DT JJ NN"), options, Run{})
		check(t, err)
		for name := range maps.Keys(archiveOf(t, learned).Documents) {
			for _, damage := range []string{"null", "{}", "[[0,99]]", "[-1]", "true", `{"own":1}`, `{"placed":true}`, `{"guided":true}`} {
				archive := archiveOf(t, learned)
				archive.Documents[name] = []byte(damage)
				if loaded, err := learned.method.load(archive); err == nil && loaded.(model.Parser).Parse(strings.Fields("DT new NN")).Tree == nil {
					t.Errorf("%s: no tree once %s is %s", options.Method, name, damage)
				}
			}
		}
		for name, array := range archiveOf(t, learned).Arrays {
			archive := archiveOf(t, learned)
			archive.PutArray(name, slices.Repeat([]float32{-1}, len(array.Values)), array.Shape...)
			if _, err := learned.method.load(archive); err == nil {
				t.Errorf("%s: loaded negative %s", options.Method, name)
			}
		}
	}
}

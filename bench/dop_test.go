package bench

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/espalier-nlp/espalier"
	"github.com/espalier-nlp/espalier/corpus"
	"github.com/espalier-nlp/espalier/eval"
	"github.com/espalier-nlp/espalier/model"
)

// fragmentGrammar trains on one thread, reports the costs, and returns the model as loaded.
func fragmentGrammar(b *testing.B, treebank string, options espalier.Options) *espalier.Model {
	must := func(err error) {
		if err != nil {
			b.Fatal(err)
		}
	}
	trees, path, start := sentencesOf(b, treebank+"/train.mrg"), filepath.Join(b.TempDir(), "m.esp"), time.Now()
	learned, err := espalier.Train(b.Context(), func(yield func(corpus.Sentence, error) bool) {
		for _, sentence := range trees {
			if !yield(sentence, nil) {
				return
			}
		}
	}, options, espalier.Run{Threads: 1})
	must(err)
	b.ReportMetric(time.Since(start).Seconds(), "train-s")
	must(espalier.Save(path, learned))
	file, err := os.Stat(path)
	must(err)
	b.ReportMetric(float64(file.Size())/1e6, "MB")
	start = time.Now()
	loaded, err := espalier.Load(path)
	must(err)
	b.ReportMetric(time.Since(start).Seconds(), "load-s")
	b.ReportMetric(0, "ns/op")
	return loaded
}

// parseWords returns the trees, and the seconds that they took.
func parseWords(b *testing.B, m *espalier.Model, sentences ...corpus.Sentence) (parsed []corpus.Sentence, seconds float64) {
	start := time.Now()
	for _, sentence := range sentences {
		parse, err := m.Parse(sentence)
		if err != nil {
			b.Fatal(err)
		}
		parsed = append(parsed, corpus.Sentence{Tokens: sentence.Tokens, Tree: parse.Tree})
	}
	return parsed, time.Since(start).Seconds()
}

func BenchmarkDopEstimators(b *testing.B) {
	gold := sentencesOf(b, "wsj/dev.mrg")
	rows := []espalier.Options{{Method: "double-dop"}, {Method: "dop", MaxDepth: 3}}
	for _, estimator := range []model.Estimator{
		model.Bonnema, model.RelativeFrequency, model.EqualWeights, model.BodWeights, model.MaximumLikelihood, model.BackOff, model.DopStar,
	} {
		rows = append(rows, espalier.Options{Method: "dop", Estimator: estimator})
	}
	for _, options := range rows {
		name := strings.TrimSuffix(options.Method+"/"+string(options.Estimator), "/")
		if options.MaxDepth > 0 {
			name += "/depth-3"
		}
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				m := fragmentGrammar(b, "wsj", options)
				for _, objective := range m.Learned().(model.Chooser).Objectives() {
					choosing, err := m.Choosing(objective)
					if err != nil {
						b.Fatal(err)
					}
					parsed, seconds := parseWords(b, choosing, gold...)
					report, err := eval.Labels(gold, parsed, eval.LabelOptions{MaxLength: 40})
					if err != nil {
						b.Fatal(err)
					}
					b.ReportMetric(float64(report.F1), objective+"-F1")
					b.ReportMetric(float64(len(gold))/seconds, objective+"/s")
				}
			}
		})
	}
}

func BenchmarkDopLimits(b *testing.B) {
	const longest = 200
	var running []string
	for _, sentence := range sentencesOf(b, "craft/dev.mrg") {
		running = append(running, sentence.Tokens...)
	}
	for _, method := range []string{"double-dop", "dop"} {
		b.Run(method, func(b *testing.B) {
			for b.Loop() {
				m, slowest := fragmentGrammar(b, "craft", espalier.Options{Method: method}), 0.0
				for _, tokens := range [][]string{
					running[3000:][:longest],
					strings.Fields(strings.Repeat("zqx ", longest)),
					strings.Fields(strings.Repeat("mice of cells and ", longest/4)),
				} {
					_, seconds := parseWords(b, m, corpus.Sentence{Tokens: tokens})
					slowest = max(slowest, seconds)
				}
				b.ReportMetric(slowest, "200-words-s")
			}
		})
	}
}

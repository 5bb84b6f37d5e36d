//go:build unix

package bench

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/espalier-nlp/espalier"
	"github.com/espalier-nlp/espalier/corpus"
	"github.com/espalier-nlp/espalier/eval"
	"github.com/espalier-nlp/espalier/model"
)

func orFatal(b *testing.B, err error) {
	b.Helper()
	if err != nil {
		b.Fatal(err)
	}
}

// fragmentGrammar times training and loading, and returns the model.
func fragmentGrammar(b *testing.B, treebank string, options espalier.Options) (m *espalier.Model) {
	trees, path := filepath.Join(setting(b, "ESPALIER_DATA", "the folder of corpora"), treebank, "train.mrg"), filepath.Join(b.TempDir(), "m.esp")
	train := func(b *testing.B) {
		reader, err := corpus.Open(trees, corpus.ReadOptions{})
		orFatal(b, err)
		defer reader.Close()
		m, err = espalier.Train(b.Context(), reader.All(), options, espalier.Run{})
		orFatal(b, err)
		orFatal(b, espalier.Save(path, m))
	}
	if b.Run("train", func(b *testing.B) { processorTime(b, func() { train(b) }) }); m == nil {
		train(b) // the pattern left it out
	}
	b.Run("load", func(b *testing.B) {
		processorTime(b, func() {
			_, err := espalier.Load(path)
			orFatal(b, err)
		})
		file, err := os.Stat(path)
		orFatal(b, err)
		b.ReportMetric(float64(file.Size())/(1<<20), "MB")
	})
	return m
}

func timeParsing(b *testing.B, m *espalier.Model, sentences ...corpus.Sentence) []corpus.Sentence {
	parsed := make([]corpus.Sentence, len(sentences))
	processorTime(b, func() {
		for i, sentence := range sentences {
			parse, err := m.Parse(sentence)
			orFatal(b, err)
			parsed[i].Tree = parse.Tree
		}
	})
	return parsed
}

// BenchmarkDopTable has every estimator and objective on wsj.
func BenchmarkDopTable(b *testing.B) {
	gold, rows := sentencesOf(b, "wsj/dev.mrg"), []espalier.Options{{Method: "double-dop"}}
	for _, estimator := range []model.Estimator{
		model.Bonnema, model.RelativeFrequency, model.EqualWeights, model.BodWeights, model.MaximumLikelihood, model.BackOff, model.DopStar,
	} {
		rows = append(rows, espalier.Options{Method: "dop", Estimator: estimator})
	}
	for _, options := range rows {
		b.Run(strings.TrimSuffix(options.Method+"-"+string(options.Estimator), "-"), func(b *testing.B) {
			m := fragmentGrammar(b, "wsj", options)
			for _, objective := range m.Learned().(model.Chooser).Objectives() {
				choosing, err := m.Choosing(objective)
				orFatal(b, err)
				b.Run(objective, func(b *testing.B) {
					report, err := eval.Labels(gold, timeParsing(b, choosing, gold...), eval.LabelOptions{MaxLength: 40})
					orFatal(b, err)
					b.ReportMetric(float64(report.F1), "F1")
				})
			}
		})
	}
}

// BenchmarkDopLimits trains on craft, and parses sentences of 200 words.
func BenchmarkDopLimits(b *testing.B) {
	const length = 200
	var running, jumbled []string
	for _, sentence := range sentencesOf(b, "craft/dev.mrg") {
		running = append(running, sentence.Tokens...)
	}
	for i := range length {
		jumbled = append(jumbled, running[i*len(running)/length])
	}
	for _, method := range []string{"double-dop", "dop"} {
		b.Run(method, func(b *testing.B) {
			m := fragmentGrammar(b, "craft", espalier.Options{Method: method})
			b.Run("running", func(b *testing.B) { timeParsing(b, m, corpus.Sentence{Tokens: running[:length]}) })
			b.Run("jumbled", func(b *testing.B) { timeParsing(b, m, corpus.Sentence{Tokens: jumbled}) })
			b.Run("unknown", func(b *testing.B) {
				timeParsing(b, m, corpus.Sentence{Tokens: strings.Fields(strings.Repeat("zqx ", length))})
			})
		})
	}
}

package bench

import (
	"path/filepath"
	"testing"
	"time"

	"github.com/espalier-nlp/espalier"
	"github.com/espalier-nlp/espalier/corpus"
	"github.com/espalier-nlp/espalier/learn/frames"
	"github.com/espalier-nlp/espalier/model"
)

// BenchmarkFramePerplexity gives how far, in percent, the transformation model is
// below the bigram, and the averaged model below the best hybrid.
func BenchmarkFramePerplexity(b *testing.B) {
	const craftTarget = 15
	extractor, err := frames.NewExtractor(model.Options{}, false)
	if err != nil {
		b.Fatal(err)
	}
	for _, name := range []string{"craft", "wsj", "gum"} {
		b.Run(name, func(b *testing.B) {
			var entries [2][]frames.Entry
			for i, part := range []string{"train.mrg", "dev.mrg"} {
				for _, sentence := range sentencesOf(b, filepath.Join(name, part)) {
					some, err := extractor.Entries(sentence)
					if err != nil {
						b.Fatal(err)
					}
					entries[i] = append(entries[i], some...)
				}
			}
			for b.Loop() {
				c, err := frames.Compare(b.Context(), entries[0], entries[1], "S", model.Options{}, model.Run{})
				if err != nil {
					b.Fatal(err)
				}
				for winner, baseline := range map[string]string{"transformation": "bigram", "averaged": "hybrid"} {
					gain := 100 - 100**c.Perplexity[winner] / *c.Perplexity[baseline]
					if b.ReportMetric(gain, "%-below-"+baseline); name == "craft" && gain < craftTarget {
						b.Errorf("%s is only %.1f%% below %s", winner, gain, baseline)
					}
				}
			}
		})
	}
}

// BenchmarkFrames trains on craft, and times predictions: the first of a model,
// loading included, and later ones for words not asked about before.
func BenchmarkFrames(b *testing.B) {
	const trainingTarget, predictionTarget = 3 * time.Minute, 50 * time.Millisecond
	must := func(err error) {
		if err != nil {
			b.Fatal(err)
		}
	}
	reader, err := corpus.Open(filepath.Join(setting(b, "ESPALIER_DATA", "the folder of corpora"), "craft/train.mrg"), corpus.ReadOptions{})
	must(err)
	defer reader.Close()
	start, path := time.Now(), filepath.Join(b.TempDir(), "frames.esp")
	learned, err := espalier.Train(b.Context(), reader.All(), espalier.Options{Method: "frames"}, espalier.Run{Threads: 2})
	must(err)
	must(espalier.Save(path, learned))
	training := time.Since(start)

	var lexicon *frames.Model
	predict := func(word string) {
		_, err := lexicon.Predict(word, "", 20)
		must(err)
	}
	start = time.Now()
	learned, err = espalier.Load(path)
	must(err)
	lexicon, err = learned.Frames()
	must(err)
	predict("suggest")
	first := time.Since(start)

	var words []string
	for _, sentence := range sentencesOf(b, "craft/dev.mrg") {
		words = append(words, sentence.Tokens...)
	}
	for _, word := range words[:200] {
		predict(word)
	}
	for i := 200; b.Loop(); i++ {
		predict(words[i%len(words)])
	}
	b.ReportMetric(training.Seconds(), "s/training")
	b.ReportMetric(first.Seconds()*1000, "ms/first")
	if each := b.Elapsed() / time.Duration(b.N); training > trainingTarget || each > predictionTarget {
		b.Errorf("training takes %v, and a prediction %v", training, each)
	}
}

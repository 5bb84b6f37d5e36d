//go:build unix

package bench

import (
	"math"
	"path/filepath"
	"testing"
	"time"

	"github.com/espalier-nlp/espalier"
	"github.com/espalier-nlp/espalier/corpus"
	"github.com/espalier-nlp/espalier/eval"
	"github.com/espalier-nlp/espalier/learn/frames"
	"github.com/espalier-nlp/espalier/model"
)

func stopAt(b *testing.B, err error) {
	b.Helper()
	if err != nil {
		b.Fatal(err)
	}
}

func trainedOn(b *testing.B, name string, options espalier.Options) *espalier.Model {
	reader, err := corpus.Open(filepath.Join(setting(b, "ESPALIER_DATA", "the folder of corpora"), name), corpus.ReadOptions{})
	stopAt(b, err)
	defer reader.Close()
	learned, err := espalier.Train(b.Context(), reader.All(), options, espalier.Run{Threads: 2})
	stopAt(b, err)
	return learned
}

// BenchmarkFramePerplexity gives how far, in percent, the transformation model is
// below the bigram, and the averaged model below the best hybrid.
func BenchmarkFramePerplexity(b *testing.B) {
	const craftTarget = 15
	extractor, err := frames.NewExtractor(model.Options{}, false)
	stopAt(b, err)
	for _, name := range []string{"craft", "wsj", "gum"} {
		b.Run(name, func(b *testing.B) {
			var entries [2][]frames.Entry
			for i, part := range []string{"train.mrg", "dev.mrg"} {
				for _, sentence := range sentencesOf(b, filepath.Join(name, part)) {
					some, err := extractor.Entries(sentence)
					stopAt(b, err)
					entries[i] = append(entries[i], some...)
				}
			}
			for b.Loop() {
				c, err := frames.Compare(b.Context(), entries[0], entries[1], "S", model.Options{}, model.Run{})
				stopAt(b, err)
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
// loading included, and later ones, each for another word of dev.
func BenchmarkFrames(b *testing.B) {
	const trainingTarget, predictionTarget = 3 * time.Minute, 50 * time.Millisecond
	start, path := time.Now(), filepath.Join(b.TempDir(), "frames.esp")
	stopAt(b, espalier.Save(path, trainedOn(b, "craft/train.mrg", espalier.Options{Method: "frames"})))
	if training := time.Since(start); training > trainingTarget {
		b.Errorf("training takes %v", training)
	}
	load := func(b *testing.B) *frames.Model {
		learned, err := espalier.Load(path)
		stopAt(b, err)
		lexicon, err := learned.Frames()
		stopAt(b, err)
		return lexicon
	}
	predict := func(b *testing.B, lexicon *frames.Model, word string) {
		_, err := lexicon.Predict(word, "", 20)
		stopAt(b, err)
	}
	b.Run("first", func(b *testing.B) {
		processorTime(b, func() { predict(b, load(b), "suggest") })
	})
	b.Run("later", func(b *testing.B) {
		lexicon, words, listed := load(b), []string(nil), map[string]bool{}
		for _, sentence := range sentencesOf(b, "craft/dev.mrg") {
			for _, token := range sentence.Tokens {
				if word := lexicon.Spell(token); !listed[word] {
					words, listed[word] = append(words, word), true
				}
			}
		}
		predict(b, lexicon, "unheard-of") // which builds the largest graphs
		asked := 0
		each := processorTime(b, func() {
			predict(b, lexicon, words[asked%len(words)])
			asked++
		})
		if each > predictionTarget {
			b.Errorf("a prediction takes %v", each)
		}
	})
}

// BenchmarkFramesAtWork reranks a parser's trees on wsj, before and after a round of
// learning from raw text, whose trees are weighed by the parser alone or reranked
// too. Perplexity is that of dev's S frames.
func BenchmarkFramesAtWork(b *testing.B) {
	for _, method := range []string{"pcfg", "latent"} {
		b.Run(method, func(b *testing.B) {
			for b.Loop() {
				putFramesToWork(b, trainedOn(b, "wsj/train.mrg", espalier.Options{Method: method}))
			}
		})
	}
}

func putFramesToWork(b *testing.B, parser *espalier.Model) {
	const candidates, longestRaw = 50, 20
	treesOf := func(sentence corpus.Sentence) []model.Parse {
		parses, err := parser.Parses(corpus.Sentence{Tokens: sentence.Tokens}, candidates)
		stopAt(b, err)
		return parses
	}
	dev := sentencesOf(b, "wsj/dev.mrg")
	var lists [][]model.Parse
	for _, sentence := range dev {
		lists = append(lists, treesOf(sentence))
	}
	reportF1 := func(name string, order func([]model.Parse) ([]model.Parse, []float64)) {
		var predicted []corpus.Sentence
		for i, sentence := range dev {
			parses, _ := order(lists[i])
			predicted = append(predicted, sentence.WithTree(parses[0].Tree))
		}
		report, err := eval.Labels(dev, predicted, eval.LabelOptions{})
		stopAt(b, err)
		b.ReportMetric(float64(report.F1), "F1-"+name)
	}
	round := func(name string, raw *frames.Listing) *frames.Model {
		var counts []model.FrameCount
		for _, row := range raw.Entries() {
			counts = append(counts, model.FrameCount{Word: row.Word, Left: row.Left, Frame: row.Frame, Count: row.Count})
		}
		lexicon, err := trainedOn(b, "wsj/train.mrg", espalier.Options{Method: "frames", FrameCounts: &counts}).Frames()
		stopAt(b, err)
		reportF1(name, lexicon.Rerank)
		b.ReportMetric(clausePerplexity(b, lexicon, dev), "perplexity-"+name)
		return lexicon
	}

	reportF1("parser", func(parses []model.Parse) ([]model.Parse, []float64) { return parses, nil })
	var parsed, reranked frames.Listing
	lexicon, sentences := round("treebank", new(frames.Listing)), 0
	for _, sentence := range sentencesOf(b, "wsj/extra.tagged") {
		if len(sentence.Tokens) > longestRaw {
			continue
		}
		parses := treesOf(sentence)
		for _, entry := range lexicon.Expected(parses, frames.Posteriors(parses)) {
			parsed.Add(entry, nil)
		}
		for _, entry := range lexicon.Expected(lexicon.Rerank(parses)) {
			reranked.Add(entry, nil)
		}
		sentences++
	}
	b.ReportMetric(float64(sentences), "raw-sentences")
	round("parsed", &parsed)
	round("reranked", &reranked)
}

func clausePerplexity(b *testing.B, lexicon *frames.Model, sentences []corpus.Sentence) float64 {
	var logSum, count float64
	for _, sentence := range sentences {
		entries, err := lexicon.Entries(sentence)
		stopAt(b, err)
		for _, entry := range entries {
			if entry.Left == "S" {
				logProb, err := lexicon.LogProbability(entry.Word, entry.Left, entry.Frame)
				stopAt(b, err)
				logSum, count = logSum+logProb, count+1
			}
		}
	}
	return math.Exp(-logSum / count)
}

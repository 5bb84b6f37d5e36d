package bench

import (
	"os/exec"
	"slices"
	"strconv"
	"sync"
	"testing"
	"time"

	"github.com/espalier-nlp/espalier/chart/dense"
	"github.com/espalier-nlp/espalier/learn/neural"
	"github.com/espalier-nlp/espalier/lexicon"
	"github.com/espalier-nlp/espalier/model"
)

// The default recipe, as docs/neural.md gives it.
const (
	batchSentences = 16
	vectorWidth    = 64
	longestExample = 40
	memberSteps    = 2500
)

func textOf(b *testing.B, names ...string) *lexicon.Text {
	text := new(lexicon.Text)
	for _, name := range names {
		for _, sentence := range sentencesOf(b, name) {
			text.Add(sentence.Tokens, nil)
		}
	}
	return text
}

func induce(b *testing.B, text *lexicon.Text, options model.Options, threads int) (model.Model, time.Duration) {
	start := time.Now()
	learned, err := neural.Induce(b.Context(), text, options, model.Run{Threads: threads})
	if err != nil {
		b.Fatal(err)
	}
	return learned, time.Since(start)
}

// exampleLengths are those of the sentences trained on, shortest first.
func exampleLengths(text *lexicon.Text) (lengths []int) {
	for i := range text.Len() {
		if length := len(text.Sentence(i)); length <= longestExample {
			lengths = append(lengths, length)
		}
	}
	slices.Sort(lengths)
	return lengths
}

// stepOperations counts the multiplications and additions of a step's matrix
// products and split points, forward and back. The backward pass visits only
// some phrases, so the work really done lies between least and all.
func stepOperations(size dense.Size, lengths []int) (least, all float64) {
	m, t, d := size.Phrases, size.Preterminals, vectorWidth
	words, phrases := 0, 0
	for _, n := range lengths {
		words += 12 * n * t * m
		phrases += 2*m*m*max(n*(n-1)-2, 0) + m*(n*n*n-n)/3
	}
	network := 6 * d * (size.Symbols*t + 2*size.States()*m + d*(m+2*size.States()+5*t))
	perBatch := batchSentences / float64(len(lengths))
	least = float64(network) + perBatch*float64(words+phrases)
	return least, least + 2*perBatch*float64(phrases)
}

// trainOneMember returns its sentences a second, all preparation included, and
// its GFLOP/s by both counts.
func trainOneMember(b *testing.B, text *lexicon.Text) (rate, least, all float64) {
	var learned model.Model
	for b.Loop() {
		learned, _ = induce(b, text, model.Options{Members: 1, Steps: memberSteps}, 1)
	}
	archive := model.NewArchive()
	if err := learned.Store(archive); err != nil {
		b.Fatal(err)
	}
	grammar, err := dense.Load(archive.Member(0))
	if err != nil {
		b.Fatal(err)
	}
	steps := float64(b.N*memberSteps) / b.Elapsed().Seconds()
	least, all = stepOperations(grammar.Size, exampleLengths(text))
	b.ReportMetric(steps*batchSentences, "sentences/s")
	return steps * batchSentences, steps * least / 1e9, steps * all / 1e9
}

func BenchmarkNeuralTraining(b *testing.B) {
	text := textOf(b, "wsj/train.mrg", "wsj/extra.tagged")
	b.Run("OpenBLAS", func(b *testing.B) {
		peer := openBLAS(b)
		_, least, all := trainOneMember(b, text)
		mean := 0.0
		products := slices.Repeat(trainingProducts, 8) // about as long as the training
		for _, p := range products {
			mean += peer(b, p) / float64(len(products))
		}
		b.ReportMetric(mean, "OpenBLAS-GFLOP/s")
		b.ReportMetric(least/mean, "least×OpenBLAS")
		b.ReportMetric(all/mean, "all×OpenBLAS")
	})
	b.Run("FastTNPCFG", func(b *testing.B) {
		python := setting(b, "TORCH_PYTHON", "a Python that has PyTorch")
		arguments := []string{"testdata/fast_tnpcfg.py", setting(b, "TN_PCFG", "a checkout of sustcsonglin/TN-PCFG")}
		const batches = 3
		lengths := exampleLengths(text)
		for i := range batches {
			arguments = append(arguments, strconv.Itoa(lengths[(2*i+1)*len(lengths)/(2*batches)]))
		}
		rate, _, _ := trainOneMember(b, text)
		b.ReportMetric(rate/figureFrom(b, exec.CommandContext(b.Context(), python, arguments...)), "×FastTNPCFG")
	})
	b.Run("TwoThreads", func(b *testing.B) {
		var one, two time.Duration
		for b.Loop() {
			_, one = induce(b, text, model.Options{}, 1)
			_, two = induce(b, text, model.Options{}, 2)
		}
		b.ReportMetric(one.Seconds()/two.Seconds(), "×OneThread")
	})
}

func BenchmarkNeuralParsing(b *testing.B) {
	learned, _ := induce(b, textOf(b, "craft/train.mrg"), model.Options{}, 0)
	parser, _ := learned.(model.Parser)
	sentences := sentencesOf(b, "craft/dev.mrg")
	const threads = 2
	for b.Loop() {
		var workers sync.WaitGroup
		for first := range threads {
			workers.Go(func() {
				for i := first; i < len(sentences); i += threads {
					parser.Parse(sentences[i].Tokens)
				}
			})
		}
		workers.Wait()
	}
	b.ReportMetric(float64(b.N*len(sentences))/b.Elapsed().Seconds(), "sentences/s")
}

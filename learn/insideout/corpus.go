package insideout

import (
	"context"
	"math"

	"github.com/espalier-nlp/espalier/internal/fit"
	"github.com/espalier-nlp/espalier/lexicon"
	"github.com/espalier-nlp/espalier/model"
)

// corpus is the sentences of a text that are short enough to learn from.
type corpus struct {
	*lexicon.Text
	chosen []int32
	run    model.Run
}

func newCorpus(text *lexicon.Text, maxLength int, run model.Run) (*corpus, error) {
	chosen, err := fit.ShortEnough(text, maxLength, run)
	return &corpus{text, chosen, run}, err
}

// counter gathers expected counts from some sentences at a time.
type counter interface {
	// count returns each sentence's log probability, or -Inf for one it leaves out.
	count(sentences []int32) []float64
	// drain adds the counts to totals, and starts afresh.
	drain(totals []float64)
}

// chunks cuts the sentences by their lengths alone, never by the threads. Each chunk
// has enough work to outweigh the merging of its counts.
func (c *corpus) chunks(parameters int) (chunks [][]int32) {
	enough, spans, first := max(4000, parameters/20), 0, 0
	for i, sentence := range c.chosen {
		length := len(c.Sentence(int(sentence)))
		if spans += length * (length + 1) / 2; spans >= enough || i == len(c.chosen)-1 {
			chunks, spans, first = append(chunks, c.chosen[first:i+1]), 0, i+1
		}
	}
	return chunks
}

// expect makes a shard's part of one pass, on all the run's threads.
func (c *corpus) expect(ctx context.Context, shard model.Shard, parameters int, newCounter func() counter) (*pairwiseSum, error) {
	type part struct {
		counter
		chunk    int
		logProbs []float64
	}
	sum, chunks := new(pairwiseSum), c.chunks(parameters)
	first, end := shard.Block(len(chunks))
	return sum, fit.InOrder(ctx, c.run, end-first,
		func() *part { return &part{counter: newCounter()} },
		func(i int, p *part) { p.chunk, p.logProbs = first+i, p.count(chunks[first+i]) },
		func(p *part) {
			t := tally{First: p.chunk, Chunks: 1, Counts: sum.zeros(parameters), Rejected: -1}
			p.drain(t.Counts)
			for i, sentence := range chunks[p.chunk] {
				if !math.IsInf(p.logProbs[i], -1) {
					t.Pass.LogLikelihood += p.logProbs[i]
					t.Pass.Sentences++
					t.Pass.Tokens += len(c.Sentence(int(sentence)))
				} else if t.Rejected < 0 {
					t.Rejected = sentence
				}
			}
			sum.push(t)
		})
}

package insideout

import (
	"context"
	"fmt"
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
	c := &corpus{Text: text, run: run}
	for i := range text.Len() {
		if len(text.Sentence(i)) <= maxLength {
			c.chosen = append(c.chosen, int32(i))
		}
	}
	if len(c.chosen) == 0 {
		return nil, fmt.Errorf("every sentence is longer than --max-length %d; raise it", maxLength)
	}
	if long := text.Len() - len(c.chosen); long > 0 {
		run.Report(model.Progress{Note: fmt.Sprintf("leaving out %d of %d sentences, for having more than %d tokens", long, text.Len(), maxLength)})
	}
	return c, nil
}

// counter gathers expected counts from some sentences at a time.
type counter interface {
	// count returns each sentence's log probability, or -Inf for one it leaves out.
	count(sentences []int32) []float64
	// drain adds the counts to totals, and starts afresh.
	drain(totals []float64)
}

// expectation is the result of an E step.
type expectation struct {
	model.Pass
	counts   []float64
	rejected int32 // the first sentence left out, if any was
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

// expect makes one pass, on all the run's threads.
func (c *corpus) expect(ctx context.Context, parameters int, newCounter func() counter) (expectation, error) {
	type part struct {
		counter
		sentences []int32
		logProbs  []float64
	}
	e, chunks := expectation{counts: make([]float64, parameters), rejected: -1}, c.chunks(parameters)
	err := fit.InOrder(ctx, c.run, len(chunks),
		func() *part { return &part{counter: newCounter()} },
		func(chunk int, p *part) { p.sentences, p.logProbs = chunks[chunk], p.count(chunks[chunk]) },
		func(p *part) {
			p.drain(e.counts)
			for i, sentence := range p.sentences {
				if !math.IsInf(p.logProbs[i], -1) {
					e.LogLikelihood += p.logProbs[i]
					e.Sentences++
					e.Tokens += len(c.Sentence(int(sentence)))
				} else if e.rejected < 0 {
					e.rejected = sentence
				}
			}
		})
	return e, err
}

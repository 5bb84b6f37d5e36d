package sparse

import (
	"math"

	"github.com/espalier-nlp/espalier/model"
)

// Prefix is what is known after some of a sentence's tokens.
type Prefix struct {
	// LogProb is that of all the sentences that go on as this one does: with its
	// next token or, after the last, with nothing.
	LogProb float64
	Entropy float64 // of what could come next, in bits
	Next    []model.NextWord
}

// Prefixes has an entry for each token and one for the end, but stops after the
// first whose LogProb is -Inf. The empty prefix has probability 1, so where
// derivations may fail to end, the first token pays for that.
func (e *Engine) Prefixes(s Sentence, wanted model.Detail) (prefixes []Prefix, err error) {
	tables, err := e.prefixes()
	if err != nil {
		return nil, err
	}
	var keep detail
	if wanted.Entropy || wanted.Next > 0 {
		keep = withAllStates
	}
	if e.probabilistic {
		trusted := false
		err := e.probable().begin(s, keep, func(c *chart[float64]) (err error) {
			p := predictor[float64]{chart: c, numbers: probabilities{}, tables: tables, wanted: wanted}
			prefixes, err = p.run()
			trusted = err == nil && (isTrusted(p.last, c.shift) || !tables.tinyWeights && lostNothing(c) && inRange(c.expectations))
			return err
		})
		if trusted || err != nil {
			return prefixes, err
		}
	}
	err = e.wide().begin(s, keep, func(c *chart[wide]) (err error) {
		p := predictor[wide]{chart: c, numbers: wideNumbers{}, tables: tables, wanted: wanted}
		prefixes, err = p.run()
		return err
	})
	return prefixes, err
}

// predictor finds, at each column of a chart, the expectation of each symbol: the
// weight of the ways to derive the tokens so far, then that symbol, then anything.
// Those of one symbol make a row, with a lane for each column.
type predictor[V comparable] struct {
	*chart[V]
	numbers field[V]
	tables  *prefixTables
	wanted  model.Detail

	last     V         // the weight of the longest prefix so far
	expected []V       // of each symbol, at the column in hand
	rows     []int32   // where each symbol's row begins in expectations, or 0
	chances  []float64 // expected, given the tokens read
	ofSet    []float64 // the probability of each word in a set of synonyms
}

func (p *predictor[V]) run() (prefixes []Prefix, err error) {
	n := len(p.sentence.Tokens)
	p.last, p.expected, p.rows = p.one, make([]V, len(p.symbols)), make([]int32, len(p.symbols))
	p.expectations = append(p.expectations[:0], p.zero)
	for {
		var prefix Prefix
		ended := int(p.end()) == n
		if !ended || p.keep&withAllStates != 0 {
			p.expect()
		}
		if p.keep&withAllStates != 0 {
			prefix.Entropy, prefix.Next = p.nextWords()
		}
		if p.last = p.zero; ended {
			p.last = p.whole()
		}
		for _, s := range *p.nextSeeds() {
			p.last = p.numbers.addProduct(p.last, p.expected[s.symbol], s.value)
		}
		prefix.LogProb = p.numbers.log(p.last, p.shift)
		if prefixes = append(prefixes, prefix); ended || p.last == p.zero {
			return prefixes, nil
		}
		if err := p.advance(); err != nil {
			return nil, err
		}
	}
}

// expect fills expected, and adds it to the rows.
func (p *predictor[V]) expect() {
	end := p.end()
	clear(p.expected)
	if end == 0 {
		p.expected[p.start] = p.one
	}
	for _, left := range p.found {
		parent, weight := int32(none), p.zero
		for _, c := range p.tables.continuations.Of(left) {
			if p.rows[c.parent] == 0 || p.keep&withAllStates == 0 && !p.viable.has(c.next) {
				continue
			}
			if c.parent != parent {
				parent, weight = c.parent, p.numbers.dot(p.values[p.rowOf[left]:][:end], p.expectations[p.rows[c.parent]:])
			}
			if weight != p.zero {
				p.expected[c.next] = p.numbers.addProduct(p.expected[c.next], weight, p.numbers.of(c.weight))
			}
		}
	}
	p.numbers.apply(p.tables.leftCorners.SolveTransposed, p.expected)

	for symbol := p.viable.next(0); symbol != none && !p.isState(symbol); symbol = p.viable.next(symbol + 1) {
		if p.expected[symbol] == p.zero {
			continue
		}
		if p.rows[symbol] == 0 {
			p.rows[symbol] = int32(len(p.expectations))
			p.expectations = append(p.expectations, make([]V, len(p.sentence.Tokens))...)
			p.otherBytes += len(p.sentence.Tokens) * p.laneBytes()
		}
		p.expectations[p.rows[symbol]+end] = p.expected[symbol]
	}
}

// nextWords sums up the distribution of what follows the tokens read.
func (p *predictor[V]) nextWords() (entropy float64, next []model.NextWord) {
	scale := p.numbers.invert(p.last)
	given := func(x V) float64 { return p.numbers.float(p.times(x, scale)) }
	p.chances = p.chances[:0]
	for _, x := range p.expected {
		p.chances = append(p.chances, given(x))
	}

	var sum model.Entropy
	weigh := func(probability, words float64) {
		if p.wanted.Entropy && probability > 0 {
			sum = sum.Plus(words*probability, logarithm(probability)*math.Log2E)
		}
	}
	synonyms, ending := p.synonyms(), given(p.whole())
	weigh(ending, 1)
	p.ofSet = p.ofSet[:0]
	for _, set := range synonyms.sets {
		probability := 0.0
		for _, source := range set.sources {
			probability += p.chances[source.symbol] * source.weight
		}
		weigh(probability, set.size)
		p.ofSet = append(p.ofSet, probability)
	}
	if p.wanted.Next > 0 {
		list := model.Shortlist{Size: p.wanted.Next}
		list.Offer("", ending)
		for _, s := range synonyms.words {
			list.Offer(p.grammar.Symbols[s.word].Name, p.ofSet[s.set])
		}
		next = list.Words()
	}
	return sum.Bits(), next
}

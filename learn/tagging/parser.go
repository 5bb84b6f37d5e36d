package tagging

import (
	"math"
	"sync"

	"github.com/espalier-nlp/espalier/chart/dependency"
	"github.com/espalier-nlp/espalier/chart/span"
	"github.com/espalier-nlp/espalier/model"
	"github.com/espalier-nlp/espalier/tree"
)

// Parser parses by minimum risk under weights for the decisions of a dependency
// tree, for spans, or for both. It is a [model.Bracketer].
type Parser struct {
	*Tagger
	Arcs  func(s *Sentence, weights *dependency.Scores)
	Spans func(s *Sentence, weights *span.Table) // is given zeros

	Order  dependency.Order // in which heads make phrases
	Fenced bool             // without Spans, arcs respect the fragments between marks
}

const (
	// Past so many words, the quartic chart gets only the spans that are
	// likelyEnough by their own weights.
	mostUnpruned = 50
	likelyEnough = 1e-3
	// Without such weights nothing can be pruned, and this many words take a second.
	mostWithPosteriors = 150
)

// Charts is the memory for one sentence after another.
type Charts struct {
	Arcs, Counts      dependency.Scores
	Spans, Posteriors span.Table

	Heads    dependency.Chart
	Brackets span.Chart
	Both     dependency.PhraseChart

	gains dependency.Scores
}

var spareCharts = sync.Pool{New: func() any { return new(Charts) }}

// Parse returns the tree with the most right heads or phrases in expectation. With
// weights for both, the heads are the best that fit the phrases.
func (p *Parser) Parse(tokens []string) model.Parse {
	if len(tokens) > model.MaxTokens {
		return ParseInPieces(p, tokens)
	}
	s, c := p.Read(tokens), spareCharts.Get().(*Charts)
	defer spareCharts.Put(c)
	if p.Spans == nil {
		return s.Headed(p.bestHeads(s, c))
	}
	p.expect(s, c)
	phrases := span.Best(&c.Posteriors)
	parse := model.Parse{Status: model.OK, Tree: s.tree(phrases)}
	if p.Arcs != nil {
		c.gains.SetGains(&c.Counts)
		parse.Dependencies = s.dependencies(dependency.HeadsWithin(phrases, &c.gains))
	}
	return parse
}

func (p *Parser) bestHeads(s *Sentence, c *Charts) []int {
	var fragments dependency.Fragments
	if p.Fenced {
		fragments.Starts = s.Starts
	}
	p.Arcs(s, &c.Arcs)
	if math.IsInf(c.Heads.Inside(&c.Arcs, fragments), 0) {
		c.gains.SetLogs(&c.Arcs) // the sums are out of range, but maxima never are
	} else {
		c.Heads.Expect(&c.Counts)
		c.gains.SetGains(&c.Counts)
	}
	heads, _ := c.Heads.Best(&c.gains, fragments)
	return heads
}

// expect sets the posteriors of the spans of words and, given Arcs, the counts.
func (p *Parser) expect(s *Sentence, c *Charts) {
	n := len(s.Words)
	if c.Spans.Reset(n); p.Spans == nil {
		c.Spans.Fill(1)
	} else {
		p.Spans(s, &c.Spans)
	}
	if c.Posteriors.Reset(n); p.Arcs == nil || p.Spans != nil && n > mostUnpruned {
		if !math.IsInf(c.Brackets.Inside(&c.Spans), 0) {
			c.Brackets.Expect(&c.Posteriors)
		}
		if p.Arcs == nil {
			return
		}
		span.Prune(&c.Spans, &c.Posteriors, likelyEnough)
	}
	p.Arcs(s, &c.Arcs)
	if c.Counts.Reset(n); !math.IsInf(c.Both.Inside(&c.Arcs, &c.Spans, p.Order), 0) {
		c.Both.Expect(&c.Counts, &c.Posteriors)
	}
}

// Posteriors gives a phrase's probability to the span from its first word to its last.
func (p *Parser) Posteriors(tokens []string) *span.Table {
	s, c := p.Read(tokens), spareCharts.Get().(*Charts)
	defer spareCharts.Put(c)
	if p.Spans == nil && len(s.Words) > mostWithPosteriors {
		return nil
	}
	posteriors := span.NewTable(len(tokens))
	p.expect(s, c)
	for start, first := range s.Words {
		for end := start + 2; end <= len(s.Words); end++ {
			posteriors.From(first)[s.Words[end-1]+1] = c.Posteriors.From(start)[end]
		}
	}
	return posteriors
}

// Decode returns the binary tree over the words that collects the most posterior.
func (p *Parser) Decode(tokens []string, posteriors *span.Table) *tree.Node {
	s := p.Read(tokens)
	return s.tree(span.Best(s.Pooled(posteriors)))
}

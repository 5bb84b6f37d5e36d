package latent

import (
	"cmp"
	"iter"
	"math"
	"slices"
	"sync"

	"github.com/espalier-nlp/espalier/chart/forest"
	"github.com/espalier-nlp/espalier/ensemble"
	"github.com/espalier-nlp/espalier/internal/lists"
	"github.com/espalier-nlp/espalier/learn/latent/guide"
	"github.com/espalier-nlp/espalier/model"
	"github.com/espalier-nlp/espalier/tree"
)

// Parse returns the tree that the grammars and the guide agree on most. Its LogProb
// is its share among the trees that Parses yields.
func (m *Model) Parse(tokens []string) model.Parse { return tagged{m, nil}.Parse(tokens) }

// Parses yields the trees that pruning leaves, best first.
func (m *Model) Parses(tokens []string) iter.Seq[model.Parse] { return tagged{m, nil}.Parses(tokens) }

// WithTags returns a parser whose trees have the given tags. A tag that the treebank
// lacks is parsed as the one that the guide finds likeliest.
func (m *Model) WithTags(tags []string) model.Parser { return tagged{m, tags} }

type tagged struct {
	model *Model
	tags  []string // may be nil
}

var votes = sync.Pool{New: func() any { return new(vote) }}

func (t tagged) Parse(tokens []string) (best model.Parse) {
	for best = range t.Parses(tokens) {
		break
	}
	return best
}

func (t tagged) Parses(tokens []string) iter.Seq[model.Parse] {
	return func(yield func(model.Parse) bool) {
		v := votes.Get().(*vote)
		defer votes.Put(v)
		if !v.take(t.model, tokens, t.tags) {
			yield(ensemble.ParseInPieces(new(pieces(t)), tokens, t.model.Top))
			return
		}
		logSum := v.logSums()[topItem]
		for derivation := range forest.Ranked(v, topItem) {
			root := v.appendNodes(nil, derivation)[0]
			if !yield(model.Parse{Status: model.OK, Tree: root, LogProb: min(derivation.Score-logSum, 0), Weighted: true}) {
				return
			}
		}
	}
}

// pieces parses the pieces of a long sentence in turn, each with its own tags.
type pieces tagged

func (p *pieces) Parse(tokens []string) model.Parse {
	piece := tagged{model: p.model}
	if p.tags != nil {
		piece.tags, p.tags = p.tags[:len(tokens)], p.tags[len(tokens):]
	}
	return piece.Parse(tokens)
}

// take holds a vote on a sentence, unless that is too long for a chart or for the
// range of its numbers.
func (v *vote) take(m *Model, texts, tags []string) bool {
	if len(texts) > model.MaxTokens {
		return false
	}
	if m.OverTags {
		tags = texts
	}
	v.Model, v.tokens, v.tags, v.given = m, m.look(texts), tags, lists.Zeroed(v.given, len(texts))
	for i, tag := range tags {
		if tag != "" {
			v.given[i] = m.tagAt[tag]
		}
	}
	sentence, features := make(guide.Sentence, len(texts)), make([]int32, 0, mostFeatures*len(texts))
	for i, t := range v.tokens {
		first := len(features)
		features = m.appendFeatures(features, t)
		if v.given[i] != absent {
			features = append(features, m.tagFeature(v.given[i]))
		}
		sentence[i] = features[first:]
	}
	if !v.reading.Read(m.networks, sentence) {
		return false
	}
	for i, tag := range tags {
		if tag != "" && v.given[i] == absent {
			guesses := v.reading.Tags(i)
			v.given[i] = firstTag + int32(slices.Index(guesses, slices.Max(guesses)))
		}
	}
	v.build()
	v.count()
	return !math.IsNaN(v.best[topItem])
}

// appendNodes appends the node that a derivation stands for or, for a link or the top,
// those of its children.
func (v *vote) appendNodes(nodes []*tree.Node, d *forest.Derivation[int32]) []*tree.Node {
	if d == nil {
		return nodes
	}
	it := &v.items[d.Item]
	label := v.Symbols[it.symbol].Label
	switch {
	case v.isTag(it.symbol):
		if v.tags != nil {
			label = cmp.Or(v.tags[it.Start], label)
		}
		return append(nodes, &tree.Node{Label: label, Word: v.tokens[it.Start].text})
	case it.chain == bare:
		return v.appendNodes(v.appendNodes(nodes, d.Tails[0]), d.Tails[1])
	}
	return append(nodes, &tree.Node{Label: label, Children: v.appendNodes(v.appendNodes(nil, d.Tails[0]), d.Tails[1])})
}

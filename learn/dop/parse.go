package dop

import (
	"cmp"
	"iter"
	"slices"

	"github.com/espalier-nlp/espalier/chart/tsg"
	"github.com/espalier-nlp/espalier/ensemble"
	"github.com/espalier-nlp/espalier/model"
	"github.com/espalier-nlp/espalier/tree"
)

// parser is a model with an objective, and perhaps the tags of one sentence.
type parser struct {
	model     *Model
	objective tsg.Objective
	tags      []string
}

// charts are the memory of one parse.
type charts struct {
	survey tsg.Survey
	chart  tsg.Chart
}

// pruning is the least posterior of a rule that is kept, in each of the guide's passes.
type pruning struct{ coarse, fine float64 }

func pruningFor(effort model.Effort) pruning {
	return cmp.Or(map[model.Effort]pruning{model.Quick: {1e-3, 1e-2}, model.Best: {1e-5, 1e-4}}[effort], pruning{1e-4, 1e-3})
}

// retry is for a sentence that the first pruning leaves without a tree.
var retry = pruning{1e-6, 1e-6}

// A forest is pruned harder if it needs more numbers than these in a chart, which with
// outside scores are 200 MB, or has more edges before the guide's second pass.
const mostNumbers, mostEdges = 12_000_000, 50_000

// Past these lengths a sentence is pruned harder, to keep its time in bounds. That costs
// accuracy, so it is steep only where sentences are rare.
const longLength, rareLength = 50, 100

// harder is the factor for the threshold of the guide's first pass.
func harder(tokens int) float64 {
	root := max(1, float64(tokens)/longLength) * max(1, float64(tokens)/rareLength)
	return root * root
}

// Objectives names the ideas of the best tree, the default first.
func (p parser) Objectives() []string { return tsg.Objectives() }

// Choosing returns the parser that has one of those.
func (p parser) Choosing(objective string) model.Parser {
	p.objective = tsg.Objective(objective)
	return p
}

// WithTags returns a parser for one sentence, which keeps to its tags.
func (p parser) WithTags(tags []string) model.Parser {
	p.tags = tags
	return p
}

// Parse always returns a tree. It is a fallback if the fragments build none.
func (p parser) Parse(tokens []string) (parse model.Parse) {
	p.search(tokens, func(chart *tsg.Chart, forest *tsg.Forest) bool {
		best, found := chart.Best(forest, p.objective, tokens)
		if found {
			parse = best.Parse(p.present(best.Tree.Nodes(tokens)))
		}
		return found
	}, func(fallback model.Parse) { parse = fallback })
	return parse
}

// Parses yields the trees of the thousand best derivations, likeliest first, or else
// one fallback.
func (p parser) Parses(tokens []string) iter.Seq[model.Parse] {
	return func(yield func(model.Parse) bool) {
		p.search(tokens, func(chart *tsg.Chart, forest *tsg.Forest) (found bool) {
			for analysis := range chart.Likeliest(forest, tokens) {
				if found = true; !yield(analysis.Parse(p.present(analysis.Tree.Nodes(tokens)))) {
					break
				}
			}
			return found
		}, func(fallback model.Parse) { yield(fallback) })
	}
}

// search offers ever larger forests until one is accepted, or else gives a fallback.
func (p parser) search(tokens []string, accept func(*tsg.Chart, *tsg.Forest) bool, fail func(model.Parse)) {
	m := p.model
	if len(tokens) > model.MaxTokens {
		parse := ensemble.ParseInPieces(parser{model: m, objective: p.objective}, tokens, m.Top)
		parse.Tree = p.present([]*tree.Node{parse.Tree})
		fail(parse)
		return
	}
	c := m.charts.Get().(*charts)
	defer m.charts.Put(c)
	words := m.words.numbersOf(tokens)
	taggings := p.taggingsOf(words)
	c.survey.Fill(m.guide, taggings)
	var rough *tsg.Forest
	for _, least := range []pruning{pruningFor(m.Effort), retry} {
		least.coarse *= harder(len(tokens))
		coarse := c.survey.Forest(least.coarse)
		if coarse == nil {
			continue
		}
		coarse = pruneUntil(coarse, least.coarse, func(f *tsg.Forest) bool { return len(f.Edges) <= mostEdges })
		rough = cmp.Or(rough, coarse)
		if fine := m.guide.Refine(coarse, taggings); fine != nil && accept(&c.chart, m.load(&c.chart, fine, words, least.fine)) {
			return
		}
	}
	if rough != nil {
		fail(model.Parse{Status: model.Fallback, Tree: p.present(roughNodes(rough, tokens)),
			Reason: "the fragments build no tree for the sentence; this one is from a rougher grammar"})
		return
	}
	var nodes []*tree.Node
	position := 0
	for _, forest := range c.survey.Cover(pruningFor(m.Effort).coarse) {
		if forest == nil {
			nodes, position = append(nodes, &tree.Node{Label: tokens[position], Word: tokens[position]}), position+1
		} else {
			nodes, position = append(nodes, roughNodes(forest, tokens)...), int(forest.Items[len(forest.Items)-1].End)
		}
	}
	if len(nodes) == 1 && nodes[0].IsWord() {
		nodes = []*tree.Node{{Label: m.Top, Children: nodes}}
	}
	fail(model.Parse{Status: model.Fallback, Tree: p.present(nodes),
		Reason: "the treebank's rules build no tree for the sentence; this one joins the fewest phrases that cover it"})
}

// load prunes a forest until its chart is small enough, and readies the chart.
func (m *Model) load(chart *tsg.Chart, forest *tsg.Forest, words []int32, threshold float64) *tsg.Forest {
	forest = forest.Prune(forest.Posteriors(), threshold)
	chart.Load(m.grammar, forest, words, m.index.For(words))
	most := mostNumbers / max(rareLength, len(words)) * rareLength
	return pruneUntil(forest, threshold, func(f *tsg.Forest) bool { return chart.Size(f) <= most })
}

func pruneUntil(forest *tsg.Forest, threshold float64, fits func(*tsg.Forest) bool) *tsg.Forest {
	for threshold < 1 && !fits(forest) {
		threshold *= 2
		forest = forest.Prune(forest.Posteriors(), threshold)
	}
	return forest
}

func roughNodes(forest *tsg.Forest, tokens []string) []*tree.Node {
	return forest.MostCorrect(forest.Posteriors(), tsg.BracketCost).Nodes(tokens)
}

// strangeTag is the weight of a word under a given tag that it is not known to have.
const strangeTag = 1e-7

// taggingsOf leaves a word's tag open if the treebank lacks the one given.
func (p parser) taggingsOf(words []int32) [][]tsg.Tagging {
	taggings := make([][]tsg.Tagging, len(words))
	for i, word := range words {
		if word >= 0 {
			taggings[i] = p.model.taggings[word]
		}
		if i >= len(p.tags) || p.tags[i] == "" {
			continue
		}
		if rule, found := p.model.tagRules[p.tags[i]]; found {
			given := tsg.Tagging{Rule: rule, Weight: strangeTag}
			if at := slices.IndexFunc(taggings[i], func(t tsg.Tagging) bool { return t.Rule == rule }); at >= 0 {
				given = taggings[i][at]
			}
			taggings[i] = []tsg.Tagging{given}
		}
	}
	return taggings
}

// present joins nodes into one tree, which has the tags given.
func (p parser) present(nodes []*tree.Node) *tree.Node {
	root := nodes[0]
	if len(nodes) > 1 {
		root = &tree.Node{Label: p.model.Top, Children: nodes}
	}
	tags := p.tags
	for leaf := range root.Leaves() {
		if len(tags) > 0 {
			leaf.Label, tags = cmp.Or(tags[0], leaf.Label), tags[1:]
		}
	}
	return root
}

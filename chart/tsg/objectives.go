package tsg

import (
	"cmp"
	"encoding/binary"
	"iter"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/espalier-nlp/espalier/model"
	"github.com/espalier-nlp/espalier/tree"
)

// Objective is an idea of the best tree.
type Objective string

// The objectives.
const (
	MostConstituents Objective = "constituents" // most brackets correct, in expectation
	LikeliestParse   Objective = "parse"        // by the best derivations
	SampledParse     Objective = "sample"       // the likeliest parse, by random derivations
	BestDerivation   Objective = "derivation"
	Shortest         Objective = "shortest" // the derivation with fewest fragments
)

// Objectives lists them all, the best for F1 first.
func Objectives() []string {
	return []string{string(MostConstituents), string(LikeliestParse), string(SampledParse), string(BestDerivation), string(Shortest)}
}

const (
	// BracketCost is the posterior at which a bracket starts to raise the expected F1.
	BracketCost = 0.4
	// derivations is how many are ranked or drawn in search of the likeliest parse,
	// which is NP-hard to find (Sima'an 1996). The trees that lead are weighed exactly.
	derivations, finalists = 1000, 20
)

// Analysis is a tree with the fragments that build it.
type Analysis struct {
	Tree    *Forest
	LogProb float64 // of the tree: the sum over all its derivations
	// Fragments are those of its shortest derivation under that objective, and else
	// of its likeliest, in the order of substitution. A site is an empty phrase.
	Fragments []string
}

// Parse presents an analysis that has the given tree.
func (a Analysis) Parse(root *tree.Node) model.Parse {
	return model.Parse{Status: model.OK, Tree: root, LogProb: a.LogProb, Weighted: true, Fragments: a.Fragments}
}

// Best finds a tree in a loaded forest, if the grammar derives any.
func (c *Chart) Best(f *Forest, objective Objective, words []string) (best Analysis, found bool) {
	var one *Forest
	switch objective {
	case MostConstituents:
		if c.Inside(f) > impossible {
			one = f.MostCorrect(c.Posteriors(), BracketCost)
		}
	case LikeliestParse:
		one = c.likeliest(f, c.ranked(f))
	case SampledParse:
		one = c.likeliest(f, c.sampled(f))
	default:
		if d := c.bestDerivation(f, objective == Shortest); d != nil {
			best = Analysis{Tree: f.only(appendEdgesOf(nil, d)), Fragments: c.fragments(d, words)}
			best.LogProb = c.Inside(best.Tree)
			return best, true
		}
	}
	if one == nil {
		return best, false
	}
	return c.analyse(one, words)
}

// Likeliest yields the trees of the best derivations in a loaded forest, in order of
// their own probabilities.
func (c *Chart) Likeliest(f *Forest, words []string) iter.Seq[Analysis] {
	return func(yield func(Analysis) bool) {
		for _, weighed := range c.weigh(f, c.ranked(f)) {
			if analysis, found := c.analyse(weighed.Tree, words); found && !yield(analysis) {
				return
			}
		}
	}
}

func (c *Chart) analyse(one *Forest, words []string) (Analysis, bool) {
	logProb := c.Inside(one)
	for d := range c.Derivations(one, false) {
		return Analysis{one, logProb, c.fragments(d, words)}, true
	}
	return Analysis{}, false
}

// ballot sums votes for trees.
type ballot struct {
	numbers    map[string]int
	contenders []contender
	key        []byte
}

type contender struct {
	edges []int32
	votes float64
}

func (b *ballot) vote(edges []int32, votes float64) {
	b.key, _ = binary.Append(b.key[:0], binary.LittleEndian, edges)
	number, found := b.numbers[string(b.key)]
	if !found {
		number = len(b.contenders)
		b.numbers[string(b.key)], b.contenders = number, append(b.contenders, contender{edges: slices.Clone(edges)})
	}
	b.contenders[number].votes += votes
}

func (c *Chart) ranked(f *Forest) []contender {
	b, taken, top := ballot{numbers: map[string]int{}}, 0, impossible
	var edges []int32
	for d := range c.Derivations(f, false) {
		top, edges = max(top, d.Score), appendEdgesOf(edges[:0], d)
		b.vote(edges, math.Exp(d.Score-top))
		if taken++; taken == derivations {
			break
		}
	}
	return b.contenders
}

func (c *Chart) sampled(f *Forest) []contender {
	if !(c.Inside(f) > impossible) {
		return nil
	}
	b := ballot{numbers: map[string]int{}}
	// A fixed seed gives a sentence the same tree wherever it comes.
	s := sampler{Chart: c, random: rand.New(rand.NewPCG(1, 2)), tables: map[place]*choices{}}
	var edges []int32
	for range derivations {
		edges = s.appendSample(edges[:0], place{item: f.goal()})
		b.vote(edges, 1)
	}
	return b.contenders
}

func (c *Chart) likeliest(f *Forest, contenders []contender) *Forest {
	slices.SortStableFunc(contenders, func(a, b contender) int { return cmp.Compare(b.votes, a.votes) })
	if weighed := c.weigh(f, contenders[:min(finalists, len(contenders))]); weighed != nil {
		return weighed[0].Tree
	}
	return nil
}

// weigh gives trees their exact probabilities, and puts the likeliest first.
func (c *Chart) weigh(f *Forest, contenders []contender) (weighed []Analysis) {
	for _, contender := range contenders {
		if one := f.only(contender.edges); one != nil {
			weighed = append(weighed, Analysis{Tree: one, LogProb: c.Inside(one)})
		}
	}
	slices.SortStableFunc(weighed, func(a, b Analysis) int { return cmp.Compare(b.LogProb, a.LogProb) })
	return weighed
}

// bestDerivation is exact but for the likeliest derivation of an implicit grammar,
// where a fragment's weight is spread over the pieces that it can be cut from. There
// the leading derivations are weighed anew.
func (c *Chart) bestDerivation(f *Forest, shortest bool) (best *Derivation) {
	top, taken, scores := impossible, 0, map[*Derivation]float64{}
	for d := range c.Derivations(f, shortest) {
		if shortest || !c.grammar.Implicit {
			return d
		}
		if score := c.reweigh(d, scores); best == nil || score > top {
			best, top = d, score
		}
		if taken++; taken == derivations {
			break
		}
	}
	return best
}

// reweigh sums the logarithms of the whole weights of the fragments in a derivation.
func (c *Chart) reweigh(d *Derivation, known map[*Derivation]float64) float64 {
	if d == nil {
		return 0
	}
	score, found := known[d]
	if found {
		return score
	}
	score = c.reweigh(d.Tails[0], known) + c.reweigh(d.Tails[1], known)
	if d.Item.slot != 0 {
		score -= math.Ln2 * float64(c.halvings(&c.forest.Edges[d.Label]))
	} else {
		first, left, _ := c.pieces(c.forest.Edges[d.Tails[0].Label].Rule)
		weights, sum := c.slotsOf(c.weights, c.forest.Items[d.Item.item].Symbol), 0.0
		for slot := first; int(slot-first) < len(left); slot++ {
			if c.yields(slot, d.Tails[0]) {
				sum += weights[slot]
			}
		}
		score += math.Log(sum)
	}
	known[d] = score
	return score
}

// yields reports whether the top fragment of a derivation can be cut from a piece.
func (c *Chart) yields(slot int32, d *Derivation) bool {
	if d == nil || d.Item.slot == 0 || d.Item.slot == slot {
		return true
	}
	edge := &c.forest.Edges[d.Label]
	first, left, right := c.pieces(edge.Rule)
	k := int(slot - first)
	return k >= 0 && k < len(left) && edge.Tails[0] != None && c.yields(left[k], d.Tails[0]) && c.yields(right[k], d.Tails[1])
}

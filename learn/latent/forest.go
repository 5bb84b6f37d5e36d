package latent

import (
	"cmp"
	"math"
	"slices"

	"github.com/espalier-nlp/espalier/internal/lists"
	"github.com/espalier-nlp/espalier/internal/simd"
	"github.com/espalier-nlp/espalier/learn/latent/guide"
	"github.com/espalier-nlp/espalier/tree"
)

// pruned is the trees of a sentence that the guide finds plausible, packed. It is
// built from the top down, so that nothing is spent on the rest, and every item
// keeps at least its likeliest edge, so that there is always a tree.
type pruned struct {
	*Model
	tokens  []token
	tags    []string // as the user gave them, or nil
	given   []int32  // the tag that each word must have, or absent
	reading guide.Reading
	least   float64 // the probability under which an edge is dropped

	items []item  // the first stands for absent children, and the second is the top
	order []int32 // of the items, parents first
	edges []edge

	cellAt  []int32 // for each span, its cell plus one, or 0
	cells   []cell
	splits  []float64
	reserve candidate
}

const topItem = 1

// item is a symbol over a span, at the head of a chain.
type item struct {
	tree.Span
	symbol, chain int32
	first, end    int32   // its edges
	mass          float64 // its probability, by the guide
	posterior     float64 // and by the grammars
}

type edge struct {
	left, right int32 // items
	rule        int32 // or unseen
	// backoff is a further probability of the rule, with which the children's substates
	// are drawn by frequency.
	backoff float32
	// guided is the guide's probability of the edge, given its item. That of a word's
	// edge is 1.
	guided float64
	factor float64 // multiplies the rule's probability
}

// unseen is a rule that the treebank lacks.
const unseen = -1

// cell is a span that some item has, or might.
type cell struct {
	choices []choice // likeliest first
	tags    []choice // of a word
	items   []int32
}

// choice is what may be the highest node of a span. Its symbol is absent for a link,
// which is that of its parent.
type choice struct {
	symbol, chain int32
	probability   float64
}

const (
	leastEdge = 3e-4 // the guide's probability under which an edge is dropped
	// mostEdges, for each word, bounds the work on a sentence that baffles the guide.
	mostEdges = 400

	// Any rule, seen or not, has at most this many more uses, fewer for rarer children.
	backoffUses = 0.1
	// A rule that the treebank lacks is pruned as if it were so much less likely.
	unseenPenalty = 0.03
	// Each word has this many more uses, shared among tags as the guide expects.
	guessedUses = 0.5
)

func (p *pruned) build() {
	for p.least = leastEdge; !p.expand(); {
		p.least *= 4
	}
}

func (p *pruned) expand() bool {
	n := len(p.tokens)
	p.cellAt = lists.Zeroed(p.cellAt, n*(n+1))
	p.cells, p.edges = p.cells[:0], p.edges[:0]
	p.items, p.order = append(p.items[:0], item{}, item{End: n, mass: 1}), p.order[:0]
	p.addEdges(topItem)
	for width := n; width > 0; width-- {
		for start := 0; start+width <= n; start++ {
			at := p.cellAt[start*(n+1)+start+width] - 1
			// An item leads only to those of its span whose chains are earlier.
			for done := 0; at >= 0 && done < len(p.cells[at].items); done++ {
				waiting := p.cells[at].items[done:]
				for i := range waiting {
					if p.items[waiting[i]].chain > p.items[waiting[0]].chain {
						waiting[0], waiting[i] = waiting[i], waiting[0]
					}
				}
				p.addEdges(waiting[0])
			}
		}
		if len(p.edges) > mostEdges*n && p.least < 1 {
			return false
		}
	}
	return true
}

// cell returns that of a span. The pointer lasts until the next call.
func (p *pruned) cell(of tree.Span) *cell {
	at := &p.cellAt[of.Start*(len(p.tokens)+1)+of.End]
	if *at > 0 {
		return &p.cells[*at-1]
	}
	p.cells = slices.Grow(p.cells, 1)[:len(p.cells)+1]
	*at = int32(len(p.cells))
	c := &p.cells[*at-1]
	c.choices, c.tags, c.items = c.choices[:0], c.tags[:0], c.items[:0]
	if of.Len() == 1 && p.given[of.Start] != absent {
		c.tags = append(c.tags, choice{p.given[of.Start], bare, 1})
	} else if of.Len() == 1 {
		c.tags = p.appendLikely(c.tags, p.reading.Tags(of.Start), func(tag int32) (int32, int32) { return firstTag + tag, bare })
	}

	labels := p.reading.Labels(of)
	c.choices = p.appendLikely(c.choices, labels[1:], func(i int32) (int32, int32) { return p.Chains[i+1].Symbol, i + 1 })
	if of.Len() > 1 {
		c.choices = append(c.choices, choice{absent, bare, float64(labels[bare])})
	}
	for _, tag := range c.tags {
		c.choices = append(c.choices, choice{tag.symbol, bare, float64(labels[bare]) * tag.probability})
	}
	slices.SortStableFunc(c.choices, func(a, b choice) int { return cmp.Compare(b.probability, a.probability) })
	return c
}

// appendLikely appends the likeliest choice, and the others that an edge might have.
func (p *pruned) appendLikely(choices []choice, probabilities []float32, name func(index int32) (symbol, chain int32)) []choice {
	least := min(float32(p.least), simd.Max(probabilities))
	for i, probability := range probabilities {
		if probability >= least {
			symbol, chain := name(int32(i))
			choices = append(choices, choice{symbol, chain, float64(probability)})
		}
	}
	return choices
}

// candidate is an edge whose children are not yet items.
type candidate struct {
	split       int
	left, right choice
	guided      float64
}

// addEdges gives an item its edges, and passes its mass on to their children.
func (p *pruned) addEdges(at int32) {
	it, first := p.items[at], len(p.edges)
	p.reserve = candidate{}
	p.offerAll(it)
	if len(p.edges) == first {
		p.keep(it, p.reserve, p.ruleOf(it, p.reserve))
	}
	p.order, p.items[at].first, p.items[at].end = append(p.order, at), int32(first), int32(len(p.edges))

	var kept float64
	for _, e := range p.edges[first:] {
		kept += e.guided
	}
	for _, e := range p.edges[first:] {
		p.items[e.left].mass += it.mass * e.guided / kept
		p.items[e.right].mass += it.mass * e.guided / kept
	}
}

func (p *pruned) offerAll(it item) {
	only := func(child choice) { p.offer(it, candidate{split: it.End, left: child, guided: child.probability}) }
	switch below := p.Chains[it.chain].Below; {
	case p.isTag(it.symbol):
		p.edges = append(p.edges, p.wordEdge(it))
	case it.symbol == top:
		for _, c := range p.cell(it.Span).choices {
			if c.symbol != absent {
				only(c)
			}
		}
	case below != bare:
		only(choice{p.Chains[below].Symbol, below, 1})
	case it.Len() == 1:
		for _, tag := range p.cell(it.Span).tags {
			only(tag)
		}
	default:
		p.offerPairs(it)
	}
}

// offer keeps a candidate that is likely enough, and holds the best of the others in
// reserve.
func (p *pruned) offer(it item, c candidate) {
	if mass := it.mass * c.guided; mass >= p.least {
		if number := p.ruleOf(it, c); number != unseen || mass*unseenPenalty >= p.least {
			p.keep(it, c, number)
			return
		}
	}
	if c.guided > p.reserve.guided || p.reserve.left.symbol == absent {
		p.reserve = c
	}
}

func (p *pruned) ruleOf(it item, c candidate) int32 {
	if number, found := p.ruleAt[rule{it.symbol, c.left.symbol, c.right.symbol}]; found {
		return number
	}
	return unseen
}

func (p *pruned) keep(it item, c candidate, number int32) {
	e := edge{left: p.item(tree.Span{Start: it.Start, End: c.split}, c.left), rule: number, guided: c.guided, factor: 1}
	if c.right.symbol != absent {
		e.right = p.item(tree.Span{Start: c.split, End: it.End}, c.right)
	}
	e.backoff = float32(backoffUses * math.Sqrt(p.frequency[c.left.symbol]*p.frequency[c.right.symbol]) / (p.uses[it.symbol] + 1))
	p.edges = append(p.edges, e)
}

// offerPairs offers the likely ways to divide an item, and at least one.
func (p *pruned) offerPairs(it item) {
	link := cmp.Or(p.Symbols[it.symbol].Link, it.symbol)
	p.splits = p.reading.Trees.AppendSplits(p.splits[:0], it.Start, it.End)
	least, likeliest := p.least/it.mass, slices.Max(p.splits)
	for i, share := range p.splits {
		if share < least && share < likeliest {
			continue
		}
		split := it.Start + 1 + i
		lefts, rights := p.cell(tree.Span{Start: it.Start, End: split}).choices, p.cell(tree.Span{Start: split, End: it.End}).choices
		for _, left := range lefts {
			left.symbol = cmp.Or(left.symbol, link)
			offered := 0
			for _, right := range rights {
				guided := share * left.probability * right.probability
				if guided < least && offered > 0 {
					break
				} else if right.symbol != absent {
					p.offer(it, candidate{split: split, left: left, right: right, guided: guided})
					offered++
				}
			}
			if share*left.probability < least {
				break
			}
		}
	}
}

// item finds or adds one.
func (p *pruned) item(over tree.Span, c choice) int32 {
	cell := p.cell(over)
	for _, at := range cell.items {
		if p.items[at].symbol == c.symbol && p.items[at].chain == c.chain {
			return at
		}
	}
	cell.items = append(cell.items, int32(len(p.items)))
	p.items = append(p.items, item{Span: over, symbol: c.symbol, chain: c.chain})
	return int32(len(p.items) - 1)
}

// wordEdge weighs a word within its rule, which may be that of a class. The guide
// says which tags the word may have that the treebank has not shown.
func (p *pruned) wordEdge(it item) edge {
	number, seen := p.emission(p.tokens[it.Start], it.symbol)
	tags := p.cell(it.Span).tags
	guess := tags[slices.IndexFunc(tags, func(tag choice) bool { return tag.symbol == it.symbol })].probability
	return edge{rule: number, guided: 1, factor: (float64(seen) + guessedUses*guess) / float64(p.Counts[number])}
}

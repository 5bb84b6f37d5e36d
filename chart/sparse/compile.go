package sparse

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/espalier-nlp/espalier/corpus"
	"github.com/espalier-nlp/espalier/grammar"
)

// compiler holds a grammar on its way to an Engine. Until number has run, symbols
// have the grammar's numbers, and hidden categories follow them.
type compiler struct {
	*Engine
	null     []float64
	nullable []bool
	drafts   []draft
	hidden   map[pair]int32
}

// draft is a useful rule that is not lexical.
type draft struct {
	rule, parent int32
	children     []int32
}

func compile(g *grammar.Grammar) (*Engine, error) {
	c := compiler{Engine: &Engine{grammar: g, words: map[string]int32{}}, hidden: map[pair]int32{}}
	for i, symbol := range g.Symbols {
		if symbol.Terminal {
			c.words[symbol.Name] = int32(i)
		}
	}
	c.null, c.nullable = make([]float64, len(g.Symbols)), g.Nullable()
	if slices.Contains(c.nullable, true) {
		var err error
		if c.null, err = g.Trim().NullWeights(); err != nil {
			return nil, err
		}
	}

	lexical := c.draftRules()
	unaries := c.findUnaries()
	components := c.number(lexical, unaries)
	c.lexical = groupBy(len(g.Symbols), lexical, func(rule int32) int32 { return g.Rules[rule].Children[0] })
	for _, i := range lexical {
		c.rules[i].parent = c.symbolOf[g.Rules[i].Parent]
	}
	c.binarize()
	c.indexUnaries(unaries)
	if err := c.closeCycles(components); err != nil {
		return nil, err
	}
	c.symbolOf = c.symbolOf[:len(g.Symbols)]
	return c.Engine, nil
}

// draftRules returns the lexical rules and drafts the others. A long rule with a
// child that can be empty is split into pairs, so that each edge erases one child
// at most: erasing them all at once takes exponentially many rules.
func (c *compiler) draftRules() (lexical []int32) {
	g := c.grammar
	c.rules = slices.Repeat([]rule{{none, pair{none, none}}}, len(g.Rules))
	c.drafts = make([]draft, 0, len(g.Rules))
	for i, useful := range g.Useful() {
		children := g.Rules[i].Children
		switch {
		case !useful:
			continue
		case len(children) == 1 && g.Symbols[children[0]].Terminal:
			lexical = append(lexical, int32(i))
			continue
		case len(children) > 2 && slices.ContainsFunc(children, c.isNullable):
			left, last := children[0], len(children)-1
			for _, right := range children[1:last] {
				left = c.hide(pair{left, right})
			}
			children = []int32{left, children[last]}
		}
		c.drafts = append(c.drafts, draft{int32(i), g.Rules[i].Parent, children})
	}
	return lexical
}

func (c *compiler) isNullable(symbol int32) bool { return c.nullable[symbol] }

// hide returns the hidden category whose one rule has these children.
func (c *compiler) hide(p pair) int32 {
	category, found := c.hidden[p]
	if !found {
		category = int32(len(c.null))
		c.hidden[p] = category
		c.null = append(c.null, c.null[p.left]*c.null[p.right])
		c.nullable = append(c.nullable, c.nullable[p.left] && c.nullable[p.right])
		c.drafts = append(c.drafts, draft{int32(len(c.rules)), category, []int32{p.left, p.right}})
		c.rules = append(c.rules, rule{none, pair{none, none}})
	}
	return category
}

func (c *compiler) findUnaries() (unaries []unary) {
	for _, d := range c.drafts {
		if len(d.children) == 1 {
			unaries = append(unaries, unary{child: d.children[0], parent: d.parent, rule: d.rule, erased: none})
		}
		for i, child := range d.children {
			if len(d.children) == 2 && c.nullable[d.children[1-i]] {
				unaries = append(unaries, unary{child, d.parent, d.rule, d.children[1-i], i == 1})
			}
		}
	}
	return unaries
}

// number orders the symbols that a chart can hold. It returns where each strongly
// connected component of the unary edges ends.
func (c *compiler) number(lexical []int32, unaries []unary) (ends []int32) {
	g, used := c.grammar, make([]bool, len(c.null))
	used[g.Start] = true
	for _, rule := range lexical {
		used[g.Rules[rule].Parent] = true
	}
	for _, d := range c.drafts {
		used[d.parent] = true
		for _, child := range d.children {
			used[child] = true
		}
	}
	edges := make([]grammar.Edge, len(unaries))
	for i, u := range unaries {
		edges[i] = grammar.Edge{From: u.parent, To: u.child}
	}

	c.symbolOf = slices.Repeat([]int32{none}, len(used))
	for _, members := range grammar.Components(len(used), edges) {
		if !used[members[0]] {
			continue
		}
		slices.Sort(members) // so that even here a hidden category follows its hidden child
		for _, member := range members {
			c.symbolOf[member] = int32(len(c.symbols))
			s := symbol{source: member, null: c.null[member]}
			if int(member) >= len(g.Symbols) {
				s.source = none
			}
			c.symbols = append(c.symbols, s)
		}
		ends = append(ends, int32(len(c.symbols)))
	}
	c.start = c.symbolOf[g.Start]
	return ends
}

// binarize threads the rules through a trie of states, and indexes each way to
// take one more child.
func (c *compiler) binarize() {
	trie := map[pair]int32{}
	var finishes []finish
	var nullRules []int32
	for _, d := range c.drafts {
		r := &c.rules[d.rule]
		r.parent = c.symbolOf[d.parent]
		for i, child := range d.children {
			left := r.right
			if i > 1 {
				state, found := trie[r.pair]
				if !found {
					state = int32(c.nodes())
					trie[r.pair], c.states = state, append(c.states, r.pair)
				}
				left = state
			}
			r.pair = pair{left, c.symbolOf[child]}
		}
		if r.left != none {
			finishes = append(finishes, finish{r.left, r.parent, d.rule})
		}
		if !slices.ContainsFunc(d.children, func(child int32) bool { return !c.nullable[child] }) {
			nullRules = append(nullRules, d.rule)
		}
	}

	steps, symbols := make([]step, len(c.states)), len(c.symbols)
	for i, state := range c.states {
		steps[i] = step{state.left, int32(symbols + i)}
	}
	c.steps = groupBy(symbols, steps, func(s step) int32 { return c.state(s.state).right })
	finishes = groupBy(symbols, finishes, func(f finish) int32 { return f.parent }).members
	c.finishes = groupBy(symbols, finishes, func(f finish) int32 { return c.rules[f.rule].right })
	c.nullRules = groupBy(symbols, nullRules, func(rule int32) int32 { return c.rules[rule].parent })
}

func (c *compiler) indexUnaries(unaries []unary) {
	places := make([]int32, len(unaries))
	for i := range unaries {
		u := &unaries[i]
		u.child, u.parent, places[i] = c.symbolOf[u.child], c.symbolOf[u.parent], int32(i)
		if u.erased != none {
			u.erased = c.symbolOf[u.erased]
		}
	}
	c.unaries = groupBy(len(c.symbols), unaries, func(u unary) int32 { return u.child })
	c.unariesTo = groupBy(len(c.symbols), places, func(at int32) int32 { return c.unaries.members[at].parent })
}

// cycle is the symbols from first up to end, which unary edges join both ways.
type cycle struct {
	first, end int32
	links      []link
	closure    *grammar.Closure
}

// link is a unary edge, between places in a cycle.
type link struct{ child, parent, unary int32 }

func (c *compiler) closeCycles(ends []int32) error {
	first := int32(0)
	for _, end := range ends {
		var links []link
		var edges []grammar.Edge
		for child := first; child < end; child++ {
			for at, u := range c.unaries.all(child) {
				if u.parent < end {
					links = append(links, link{child - first, u.parent - first, at})
					edges = append(edges, grammar.Edge{From: u.parent - first, To: child - first, Weight: c.unaryWeight(u)})
				}
			}
		}
		if len(links) > 0 {
			solve := grammar.NewClosure
			if c.symbols[first].null > 0 {
				solve = criticalClosure
			}
			closure, err := solve(int(end-first), edges)
			loop := &cycle{first, end, links, closure}
			if err != nil {
				return c.divergence(loop)
			}
			for member := first; member < end; member++ {
				c.symbols[member].cycle = loop
			}
		}
		first = end
	}
	return nil
}

func (e *Engine) unaryWeight(u unary) float64 {
	if u.erased == none {
		return e.weight(u.rule)
	}
	return e.weight(u.rule) * e.symbols[u.erased].null
}

// criticalClosure allows for a cycle that loses no weight at all. A sound grammar
// has one where a category is surely empty but its trees have no mean size, as in
// X -> X X [0.5] | [0.5]. No word goes round it.
func criticalClosure(nodes int, edges []grammar.Edge) (*grammar.Closure, error) {
	if closure, err := grammar.NewClosure(nodes, edges); err == nil {
		return closure, nil
	}
	for i := range edges {
		edges[i].Weight *= 1 - 1e-9
	}
	return grammar.NewClosure(nodes, edges)
}

func (c *compiler) divergence(loop *cycle) error {
	const mostNames = 8
	var names []string
	for member := loop.first; member < loop.end && len(names) < mostNames; member++ {
		if !c.isHidden(member) {
			names = append(names, strconv.Quote(c.name(member)))
		}
	}
	rule := int32(len(c.rules))
	for _, l := range loop.links {
		rule = min(rule, c.unaries.members[l.unary].rule)
	}
	return &corpus.Error{
		File:    cmp.Or(c.grammar.File, "the grammar"),
		Line:    c.grammar.Rules[rule].Line,
		Problem: fmt.Sprintf("the weights of the cycle through %s, which adds no word, have no finite sum", strings.Join(names, ", ")),
		Cure:    "make the probabilities of each category sum to exactly 1",
	}
}

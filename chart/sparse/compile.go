package sparse

import (
	"slices"

	"github.com/espalier-nlp/espalier/grammar"
	"github.com/espalier-nlp/espalier/internal/lists"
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
	c := compiler{Engine: &Engine{grammar: g, words: make(map[string]int32, len(g.Symbols))}, hidden: map[pair]int32{}}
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
	c.lexical = lists.Group(len(g.Symbols), lexical, func(rule int32) int32 { return g.Rules[rule].Children[0] })
	for _, i := range lexical {
		c.rules[i].parent = c.symbolOf[g.Rules[i].Parent]
	}
	c.binarize()
	c.indexUnaries(unaries)
	if err := c.closeCycles(components); err != nil {
		return nil, err
	}
	if err := c.checkEmptyTrees(); err != nil {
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
	c.drafts, lexical = make([]draft, 0, len(g.Rules)), make([]int32, 0, len(g.Rules))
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
	prefixes := 0
	for _, d := range c.drafts {
		prefixes += max(len(d.children)-2, 0)
	}
	trie, finishes := make(map[pair]int32, prefixes), make([]finish, 0, len(c.drafts))
	c.states = make([]pair, 0, prefixes)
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
	c.steps = lists.Group(symbols, steps, func(s step) int32 { return c.state(s.state).right })
	finishes = lists.Group(symbols, finishes, func(f finish) int32 { return f.parent }).Members
	c.finishes = lists.Group(symbols, finishes, func(f finish) int32 { return c.rules[f.rule].right })
	c.nullRules = lists.Group(symbols, nullRules, func(rule int32) int32 { return c.rules[rule].parent })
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
	c.unaries = lists.Group(len(c.symbols), unaries, func(u unary) int32 { return u.child })
	c.unariesTo = lists.Group(len(c.symbols), places, func(at int32) int32 { return c.unaries.Members[at].parent })
}

// maxEmptyTree bounds the nodes of a category's smallest tree without words. Forty
// rules that each double the next would make one that no memory holds.
const maxEmptyTree = 100_000

func (c *compiler) checkEmptyTrees() error {
	sizes := make([]int, len(c.symbols)) // at least; those that a cycle has not reached yet count for nothing
	for symbol := range sizes {
		rules := c.nullRules.Of(int32(symbol))
		for i, rule := range rules {
			size := 1
			for _, child := range []int32{c.rules[rule].left, c.rules[rule].right} {
				if child != none {
					size += sizes[child]
				}
			}
			if i == 0 || size < sizes[symbol] {
				sizes[symbol] = size
			}
		}
		if sizes[symbol] > maxEmptyTree && !c.isHidden(int32(symbol)) {
			return c.grammar.RuleError(rules[0], "give it an empty rule of its own",
				"the smallest tree of %q without words has more than %d nodes", c.name(int32(symbol)), maxEmptyTree)
		}
	}
	return nil
}

package grammar

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/espalier-nlp/espalier/internal/lists"
	"github.com/espalier-nlp/espalier/tree"
)

// LengthTable holds the summed weight of each symbol's strings of each length:
// the inside chart of a sentence of wildcards. It grows as it is used, so it is
// not safe for concurrent use.
type LengthTable struct {
	grammar, binary *Grammar            // trimmed
	byParent        lists.Groups[int32] // of binary
	sameSpan        *Closure
	logs            [][]float64 // by length, then by symbol of binary
}

var logZero = math.Inf(-1)

// NewLengthTable fails for a grammar that has no sentences.
func NewLengthTable(g *Grammar) (*LengthTable, error) {
	if g = g.Trim(); len(g.Rules) == 0 {
		return nil, g.emptyLanguage()
	}
	t := &LengthTable{grammar: g, binary: g.binarize()}
	t.byParent = t.binary.rulesByParent()
	null, err := t.binary.NullWeights()
	if err != nil {
		return nil, err
	}
	if t.sameSpan, err = NewClosure(len(null), t.binary.sameSpanEdges(null)); err != nil {
		return nil, g.explain(err)
	}
	for i, weight := range null {
		null[i] = math.Log(weight)
	}
	t.logs = [][]float64{null}
	return t, nil
}

// Limits on a table: a gigabyte, and about a minute of work.
const (
	maxTableCells = 1 << 27
	maxTableWork  = 1 << 32
)

// grow fills the table up to a length.
func (t *LengthTable) grow(longest int) error {
	if length := float64(longest); length*float64(len(t.binary.Symbols)) > maxTableCells || length*length*float64(len(t.binary.Rules))/2 > maxTableWork {
		return fmt.Errorf("sentences of %d words are too long for a grammar of this size; ask for shorter ones", longest)
	}
	for length := len(t.logs); length <= longest; length++ {
		own := slices.Repeat([]float64{logZero}, len(t.binary.Symbols))
		for i, symbol := range t.binary.Symbols {
			if length == 1 && symbol.Terminal && symbol.Name != "" {
				own[i] = 0
			}
		}
		for _, rule := range t.binary.Rules {
			if len(rule.Children) == 2 {
				sum := logZero
				for left := 1; left < length; left++ {
					sum = logAdd(sum, t.logs[left][rule.Children[0]]+t.logs[length-left][rule.Children[1]])
				}
				own[rule.Parent] = logAdd(own[rule.Parent], sum+math.Log(rule.Weight))
			}
		}
		t.logs = append(t.logs, t.closeLogs(own))
	}
	return nil
}

func logAdd(a, b float64) float64 {
	if a < b {
		a, b = b, a
	}
	if b == logZero {
		return a
	}
	return a + math.Log1p(math.Exp(b-a))
}

// closeLogs applies the closure to logarithms, which it uses up. They can lie
// further apart than float64 reaches, so it takes a band of them at a time.
func (t *LengthTable) closeLogs(own []float64) []float64 {
	const bandWidth = 200
	closed, band := slices.Repeat([]float64{logZero}, len(own)), make([]float64, len(own))
	for top := slices.Max(own); top > logZero; top = slices.Max(own) {
		clear(band)
		for i, value := range own {
			if value > top-bandWidth {
				band[i], own[i] = math.Exp(value-top), logZero
			}
		}
		t.sameSpan.Solve(band)
		for i, weight := range band {
			if weight > 0 {
				closed[i] = logAdd(closed[i], top+math.Log(weight))
			}
		}
	}
	return closed
}

// part is a symbol that is to have so many words.
type part struct {
	symbol int32
	length int
}

// expansions calls use for each way to share a part's words among the children
// of a rule, with the logarithm of the summed weight of the trees that do so.
func (t *LengthTable) expansions(whole part, use func(rule int32, logWeight float64, children ...part)) {
	for _, i := range t.byParent.Of(whole.symbol) {
		rule := &t.binary.Rules[i]
		switch logWeight := math.Log(rule.Weight); {
		case len(rule.Children) == 2:
			for length := range whole.length + 1 {
				left, right := part{rule.Children[0], length}, part{rule.Children[1], whole.length - length}
				if sum := t.logWeight(left) + t.logWeight(right); sum > logZero {
					use(i, logWeight+sum, left, right)
				}
			}
		case len(rule.Children) == 1:
			if only := (part{rule.Children[0], whole.length}); t.logWeight(only) > logZero {
				use(i, logWeight+t.logWeight(only), only)
			}
		case whole.length == 0:
			use(i, logWeight)
		}
	}
}

func (t *LengthTable) logWeight(p part) float64 { return t.logs[p.length][p.symbol] }

// Sample draws a tree with from shortest to longest words, in proportion to its
// weight, however unlikely such lengths are. It returns nil, as a Sampler does,
// for a tree that outgrows MaxSampleNodes.
func (t *LengthTable) Sample(random *rand.Rand, shortest, longest int) (*tree.Node, error) {
	if err := t.grow(longest); err != nil {
		return nil, err
	}
	// Keeping each choice with its share of the weight so far picks in proportion.
	total := logZero
	keep := func(logWeight float64) bool {
		total = logAdd(total, logWeight)
		return random.Float64() < math.Exp(logWeight-total)
	}
	pending := make([]part, 1)
	for length := shortest; length <= longest; length++ {
		if whole := (part{t.grammar.Start, length}); keep(t.logWeight(whole)) {
			pending[0] = whole
		}
	}
	if total == logZero {
		return nil, t.grammar.fault(0, "", "the grammar has no sentence of %d to %d words", shortest, longest)
	}

	var derivation []int32
	for len(pending) > 0 {
		whole, rest := pending[len(pending)-1], pending[:len(pending)-1]
		if pending = rest; t.binary.Symbols[whole.symbol].Terminal {
			continue
		}
		var chosen int32
		total = logZero
		t.expansions(whole, func(rule int32, logWeight float64, children ...part) {
			if keep(logWeight) {
				chosen, pending = rule, append(rest, children...)
			}
		})
		slices.Reverse(pending[len(rest):])
		if int(chosen) < len(t.grammar.Rules) {
			derivation = append(derivation, chosen)
		}
		if tooManyNodes(len(derivation), longest) {
			return nil, nil
		}
	}
	return t.grammar.treeOf(&derivation), nil
}

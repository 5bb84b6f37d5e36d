package grammar

import (
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/espalier-nlp/espalier/internal/lists"
)

// MaxCNFRules bounds a normal form, which can have the square of the rules.
const MaxCNFRules = MaxRules

// CNF returns the grammar in Chomsky normal form: every rule has two categories
// or one word, but for an empty rule of a start symbol that no rule uses. Every
// sentence keeps its probability, though not its trees.
//
// Each category's probabilities sum to one. What g loses to derivations that
// never end goes to a category, DEAD, that derives nothing.
func (g *Grammar) CNF() (*Grammar, error) {
	if g = g.Trim(); len(g.Rules) == 0 {
		return nil, g.emptyLanguage()
	}
	ends, err := g.Termination()
	if err != nil {
		return nil, err
	}
	binary := g.binarize()
	names := newNamer(binary, len(g.Symbols))
	binary.wrapWords(names, func(word int32) bool { return binary.Symbols[word].Terminal })
	null, err := binary.NullWeights()
	if err != nil {
		return nil, err
	}
	cnf, err := binary.withoutShortRules(null)
	if err != nil {
		return nil, g.explain(err)
	}
	if cnf, err = cnf.Conditioned(); err != nil {
		return nil, err
	}
	if empty, lost := null[g.Start], 1-ends[g.Start]; empty > 0 || lost != 0 {
		cnf.restart(names, empty, lost)
	}
	return cnf, nil
}

// namer gives new categories names that no other has.
type namer map[string]int // how often each name has been asked for

// newNamer also names the tails in a binarized grammar, which are the symbols
// after its own.
func newNamer(g *Grammar, own int) namer {
	names := namer{}
	for _, symbol := range g.Symbols {
		names[symbol.Name] = 1
	}
	for _, rule := range g.Rules {
		if len(rule.Children) < 2 {
			continue
		}
		for tail := rule.Children[1]; int(tail) >= own && g.Symbols[tail].Name == ""; {
			g.Symbols[tail].Name = names.fresh(g.Symbols[rule.Parent].Name + "_rest")
			tail = g.Rules[len(g.Rules)-len(g.Symbols)+int(tail)].Children[1] // each tail added one rule
		}
	}
	return names
}

func (n namer) fresh(base string) string {
	name := base
	for n[name] > 0 {
		n[base]++
		name = base + strconv.Itoa(n[base])
	}
	n[name]++
	return name
}

func (g *Grammar) addCategory(name string) int32 {
	g.Symbols = append(g.Symbols, Symbol{Name: name})
	return int32(len(g.Symbols) - 1)
}

// wrapWords puts a category over each wanted word that has a sister.
func (g *Grammar) wrapWords(names namer, wanted func(word int32) bool) {
	wrappers := map[int32]int32{}
	for i, rule := range g.Rules {
		if len(rule.Children) < 2 {
			continue
		}
		children := slices.Clone(rule.Children)
		for k, word := range children {
			if !wanted(word) {
				continue
			}
			if wrappers[word] == 0 {
				letters := strings.TrimFunc(g.Symbols[word].Name, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsNumber(r) })
				wrappers[word] = g.addCategory(names.fresh("W_" + letters))
				g.Rules = append(g.Rules, Rule{Parent: wrappers[word], Children: []int32{word}, Weight: 1})
			}
			children[k] = wrappers[word]
		}
		g.Rules[i].Children = children
	}
}

// withoutShortRules folds the empty and unary rules of a binarized grammar into
// the others. A symbol then weighs what it did on every string but the empty one.
func (g *Grammar) withoutShortRules(null []float64) (*Grammar, error) {
	edges := g.sameSpanEdges(null)
	byFrom, byParent := edgesByFrom(len(g.Symbols), edges), g.rulesByParent()
	b := Builder{File: g.File, Symbols: g.Symbols, Start: g.Start}
	wanted := make([]bool, len(g.Symbols))
	wanted[g.Start] = true
	for queue := []int32{g.Start}; len(queue) > 0; queue = queue[1:] {
		parent := queue[0]
		below, weights, err := pathsFrom(parent, edges, byFrom)
		if err != nil {
			return nil, err
		}
		for k, symbol := range below {
			if g.Symbols[symbol].Terminal {
				b.Add(weights[k], parent, symbol)
			}
			for _, i := range byParent.Of(symbol) {
				if rule := g.Rules[i]; len(rule.Children) == 2 {
					b.Add(weights[k]*rule.Weight, parent, rule.Children...)
					for _, child := range rule.Children {
						if !wanted[child] {
							wanted[child], queue = true, append(queue, child)
						}
					}
				}
			}
		}
		if len(b.Rules) > MaxCNFRules {
			return nil, g.fault(0, "use the grammar as it is", "the normal form would have more than %d rules", MaxCNFRules)
		}
	}
	return b.Build(), nil
}

// pathsFrom lists the nodes that origin leads to, itself first, with the summed
// weight of the paths to each. Its cost depends on those nodes alone.
func pathsFrom(origin int32, edges []Edge, byFrom lists.Groups[int32]) ([]int32, []float64, error) {
	nodes, places := []int32{origin}, map[int32]int32{origin: 0}
	var local []Edge
	for from := 0; from < len(nodes); from++ {
		for _, i := range byFrom.Of(nodes[from]) {
			to, found := places[edges[i].To]
			if !found {
				to = int32(len(nodes))
				places[edges[i].To], nodes = to, append(nodes, edges[i].To)
			}
			local = append(local, Edge{int32(from), to, edges[i].Weight})
		}
	}
	closure, err := NewClosure(len(nodes), local)
	if err != nil {
		return nil, nil, &DivergenceError{Cycle: nodes}
	}
	weights := make([]float64, len(nodes))
	weights[0] = 1
	closure.SolveTransposed(weights)
	return nodes, weights, nil
}

// restart adds a start symbol that has the old one's rules, and gives shares of
// its probability to the empty sentence and to a dead end.
func (g *Grammar) restart(names namer, empty, lost float64) {
	start := g.addCategory(names.fresh(g.Symbols[g.Start].Name + "0"))
	var rules []Rule
	for _, rule := range g.Rules {
		if rule.Parent == g.Start {
			rules = append(rules, Rule{Parent: start, Children: rule.Children, Weight: rule.Weight * (1 - lost - empty)})
		}
	}
	if empty > 0 {
		rules = append(rules, Rule{Parent: start, Weight: empty})
	}
	g.Start, g.Rules = start, append(rules, g.Rules...)
	g.Rules = g.Trim().Rules
	if lost > 0 {
		dead := g.addCategory(names.fresh("DEAD"))
		g.Rules = append(g.Rules, Rule{Parent: start, Children: []int32{dead, dead}, Weight: lost}, Rule{Parent: dead, Children: []int32{dead, dead}, Weight: 1})
	}
}

package frames

import (
	"slices"
	"strconv"
	"strings"
)

// nested is a non-flat model. From the left side down, each phrase chooses its
// head child and then emits its other children, until the head child is the word's
// tag. A flat frame's probability is the sum over its bracketings.
type nested struct {
	phrases     int // labels in the chains; the left side is number 0
	productions []production
	choices     *baseline // of a production, by phrase
	levels      *baseline // of the other children, by production
}

type production struct {
	parent, child int // child is noPhrase above a tag
	tag           string
}

const noPhrase = -1

func newNested(entries []Entry, learn func(tally) emitter, code func(Level) string) *nested {
	n := new(nested)
	phrases, numbers := map[string]int{entries[0].Left: 0}, map[production]int{}
	choices, levels := []sample{nil}, []sample(nil)
	phrase := func(label string) int {
		if _, found := phrases[label]; !found {
			phrases[label], choices = len(phrases), append(choices, nil)
		}
		return phrases[label]
	}
	for i, entry := range entries {
		p := production{child: noPhrase, tag: entry.Levels[0].Label}
		for _, level := range entry.Levels[min(1, len(entry.Levels)-1):] {
			p.parent = phrase(level.Label)
			number, found := numbers[p]
			if !found {
				number = len(numbers)
				numbers[p], n.productions, levels = number, append(n.productions, p), append(levels, nil)
			}
			fold := foldOf(i, len(entries))
			choices[p.parent] = append(choices[p.parent], observation{entry.Word, strconv.Itoa(number), entry.Count, fold})
			levels[number] = append(levels[number], observation{entry.Word, code(level), entry.Count, fold})
			p = production{child: p.parent}
		}
	}
	for _, samples := range [][]sample{choices, levels} {
		for _, s := range samples {
			sorted(s)
		}
	}
	n.phrases, n.choices, n.levels = len(phrases), newBaseline(newChooser, choices...), newBaseline(learn, levels...)
	return n
}

// chooser is an emitter that picks a name in one step, by its frequency.
type chooser map[string]step

func newChooser(t tally) emitter {
	c, total := chooser{}, t.total()
	for _, o := range t {
		s, found := c[o.frame]
		if !found {
			s.outcome = uint64(len(c) + 1)
		}
		s.base += o.count / total
		c[o.frame] = s
	}
	return c
}

func (c chooser) steps(into []step, name string) []step { return append(into, c[name]) }

func (c chooser) probability(name string, weigh func(step) float64) float64 { return weigh(c[name]) }

// estimator smooths each level by s. It is not safe for concurrent use.
func (n *nested) estimator(s *smoothing) estimator {
	// A word has no counts for most productions, so their probabilities are shared.
	general, known := make([]distribution, len(n.productions)), map[string][]float64{}
	for number := range general {
		general[number] = n.levels.estimator(number, s)("")
	}
	return func(word string) distribution {
		choose := make([]distribution, n.phrases)
		for phrase := range choose {
			choose[phrase] = n.choices.estimator(phrase, &n.choices.plain)(word)
		}
		chosen, own, weights := make([]float64, len(general)), make([]distribution, len(general)), make([]float64, len(general))
		for number, p := range n.productions {
			if chosen[number] = choose[p.parent](strconv.Itoa(number)); len(n.levels.tallies[number].of(word)) > 0 {
				own[number] = n.levels.estimator(number, s)(word)
			}
		}
		weigh := func(level string) []float64 {
			shared := known[level]
			if shared == nil {
				for _, probability := range general {
					shared = append(shared, probability(level))
				}
				known[level] = shared
			}
			for number, probability := range shared {
				if own[number] != nil {
					probability = own[number](level)
				}
				weights[number] = chosen[number] * probability
			}
			return weights
		}
		return func(frame string) float64 { return n.sumBracketings(frame, weigh) }
	}
}

// sumBracketings is an inside pass outward from the head. Weigh gives, until its
// next call, each production's probability with some other children.
func (n *nested) sumBracketings(frame string, weigh func(level string) []float64) float64 {
	headAt := strings.IndexByte(frame, head)
	before, after := frame[:headAt], frame[headAt+1:]
	chart := make([]float64, (len(before)+1)*(len(after)+1)*n.phrases)
	// A cell is for the phrases over before[start:], the head and after[:end].
	cell := func(start, end int) []float64 { return chart[(start*(len(after)+1)+end)*n.phrases:][:n.phrases] }
	unary := slices.Clone(weigh(string(head)))
	for start := len(before); start >= 0; start-- {
		for end := range len(after) + 1 {
			outer := cell(start, end)
			for number, weight := range weigh(frame[start : headAt+1+end]) {
				if p := &n.productions[number]; p.child == noPhrase {
					outer[p.parent] += weight
				}
			}
			for innerStart := start; innerStart <= len(before); innerStart++ {
				for innerEnd := range end + 1 {
					if level := before[start:innerStart] + string(head) + after[innerEnd:end]; len(level) > 1 {
						n.addParents(outer, cell(innerStart, innerEnd), weigh(level))
					}
				}
			}
			n.addUnaryChains(outer, unary)
		}
	}
	return cell(0, len(after))[0]
}

func (n *nested) addParents(outer, inner, weights []float64) {
	for number, weight := range weights {
		if p := &n.productions[number]; p.child != noPhrase {
			outer[p.parent] += weight * inner[p.child]
		}
	}
}

// addUnaryChains adds ever longer chains, until they no longer count.
func (n *nested) addUnaryChains(cell, unary []float64) {
	const negligible, longest = 1e-10, 1000
	last, next := slices.Clone(cell), make([]float64, len(cell))
	for length := 0; length < longest && sum(last) > negligible*cell[0]; length++ {
		clear(next)
		n.addParents(next, last, unary)
		addScaled(cell, next, 1)
		last, next = next, last
	}
}

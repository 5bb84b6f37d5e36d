package sparse

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/espalier-nlp/espalier/grammar"
	"github.com/espalier-nlp/espalier/model"
	"github.com/espalier-nlp/espalier/tree"
)

// onRandomGrammars runs a check on seeded grammars, every third in wide numbers. The
// check says how many telling cases it met, so that it cannot pass by meeting none.
func onRandomGrammars(t *testing.T, grammars int, check func(p *Parser, random *rand.Rand) (cases int)) {
	cases := 0
	for seed := range uint64(grammars) {
		random := rand.New(rand.NewPCG(seed, 0))
		g := randomGrammar(random)
		p, err := New(g)
		if err != nil {
			t.Fatalf("%v in\n%s", err, g)
		}
		p.engine.probabilistic = seed%3 != 0
		if cases += check(p, random); t.Failed() {
			t.Fatalf("with seed %d and the grammar\n%s", seed, g)
		}
	}
	if t.Log(cases, "cases"); cases < grammars {
		t.Error("too few cases")
	}
}

func expectLogOf(t *testing.T, what string, logProb, want float64) {
	t.Helper()
	expectNear(t, what, logProb, math.Log(want), 1e-9)
}

func TestProbabilitiesAgreeWithPlainIteration(t *testing.T) {
	onRandomGrammars(t, 150, func(p *Parser, _ *rand.Rand) (cases int) {
		for _, tokens := range sentencesUpTo(4) {
			want := naiveInside(p.Grammar(), tokens, plus, nil)
			expectLogOf(t, fmt.Sprint("the sum for ", tokens), p.Score(tokens).LogProb, want)
			best, _ := p.engine.Best(p.read(tokens))
			expectLogOf(t, fmt.Sprint("the best for ", tokens), best.LogProb, naiveInside(p.Grammar(), tokens, math.Max, nil))
			if want > 0 {
				cases++
			}
		}
		return cases
	})
}

func TestLongRowsAgreeWithPlainIteration(t *testing.T) {
	onRandomGrammars(t, 30, func(p *Parser, random *rand.Rand) (cases int) {
		wordy, _ := New(p.Grammar().Normalize())
		for range 2000 {
			if tokens := wordy.Generate(random, 20).Words(); len(tokens) > 9 && cases < 3 {
				expectLogOf(t, fmt.Sprint("the sum for ", tokens), p.Score(tokens).LogProb, naiveInside(p.Grammar(), tokens, plus, nil))
				cases++
			}
		}
		return cases
	})
}

func TestRankingAndCountingAgreeWithEnumeration(t *testing.T) {
	const floor = 1e-6
	onRandomGrammars(t, 150, func(p *Parser, _ *rand.Rand) (cases int) {
		for _, tokens := range sentencesUpTo(3)[1:] {
			want, cut, finished := enumerate(p.Grammar(), tokens, floor)
			if !finished || len(want) == 0 {
				continue
			}
			cases++
			weights := map[string]float64{}
			for _, e := range want {
				weights[e.text] = e.weight
			}
			trees, probabilities := topParses(p, tokens, len(want)+200)
			for rank, e := range want {
				text := strings.ReplaceAll(trees[rank], " ", "")
				expectNear(t, "the weight at a rank", probabilities[rank]/e.weight, 1.0, 1e-9)
				expectNear(t, "the weight of "+trees[rank], weights[text]/e.weight, 1.0, 1e-9)
				delete(weights, text)
			}
			if len(trees) > len(want) && (!cut || probabilities[len(want)] > floor) {
				t.Errorf("%s is no tree of %q", trees[len(want)], tokens)
			}

			count := must(p.Count(tokens))
			if len(trees) < len(want)+200 {
				expectNear(t, "the count", count.String(), fmt.Sprint(len(trees)), 0)
			} else if !count.Infinite && count.Trees.Int64() < int64(len(trees)) {
				t.Errorf("%q has %d trees or more, not %s", tokens, len(trees), count)
			}
		}
		return cases
	})
}

func TestCountsAreDerivatives(t *testing.T) {
	onRandomGrammars(t, 100, func(p *Parser, random *rand.Rand) (cases int) {
		g, all := p.Grammar(), sentencesUpTo(4)
		for range 6 {
			tokens := all[random.IntN(len(all))]
			s := p.read(tokens)
			if start := random.IntN(3); start+2 <= len(tokens) {
				s.Brackets = []tree.Span{{Start: start, End: start + 2}}
			}
			allowed := func(span tree.Span) bool { return !slices.ContainsFunc(s.Brackets, span.Crosses) }
			logProb, err := p.engine.LogProb(s)
			if expectLogOf(t, fmt.Sprint(tokens, s.Brackets), logProb, naiveInside(g, tokens, plus, allowed)); errors.Is(err, ErrRejected) {
				continue
			}
			cases++
			const step = 1e-4
			nudged := func(rule int, logFactor float64) float64 {
				rules := slices.Clone(g.Rules)
				rules[rule].Weight *= math.Exp(logFactor)
				return math.Log(naiveInside(g.WithRules(rules), tokens, plus, allowed))
			}
			for rule, count := range countsOf(t, p.engine, s) {
				expectNear(t, fmt.Sprint("rule ", rule, tokens, s.Brackets), count, (nudged(rule, step)-nudged(rule, -step))/(2*step), 1e-6)
			}
		}
		return cases
	})
}

func TestAPosteriorIsWhatForbiddingTheSpanLoses(t *testing.T) {
	onRandomGrammars(t, 100, func(p *Parser, random *rand.Rand) (cases int) {
		for _, tokens := range sentencesUpTo(4)[7:] {
			total := naiveInside(p.Grammar(), tokens, plus, nil)
			if total == 0 {
				continue
			}
			cases++
			start := random.IntN(len(tokens) - 1)
			phrase := tree.Span{Start: start, End: start + 2 + random.IntN(len(tokens)-start-1)}
			without := naiveInside(p.Grammar(), tokens, plus, func(span tree.Span) bool { return span != phrase })
			expectNear(t, fmt.Sprint(tokens, phrase), float64(p.Posteriors(tokens).From(start)[phrase.End]), 1-without/total, 1e-6)
		}
		return cases
	})
}

// A prefix is itself a sentence, or goes on with some word; and the empty one is every
// sentence. With the sentences' probabilities, that fixes all the others.
func TestPrefixesAddUp(t *testing.T) {
	onRandomGrammars(t, 150, func(p *Parser, _ *rand.Rand) (cases int) {
		weigh := func(tokens []string) float64 {
			if prefixes, _ := p.engine.Prefixes(p.read(tokens), model.Detail{}); len(prefixes) >= len(tokens) {
				return math.Exp(prefixes[len(tokens)-1].LogProb)
			}
			return 0
		}
		ends, _ := p.Grammar().Termination()
		for _, tokens := range sentencesUpTo(4) {
			own, given := ends[p.Grammar().Start], 1.0
			if len(tokens) > 0 {
				own = weigh(tokens)
				given = own
			}
			want := map[string]float64{"": math.Exp(p.Score(tokens).LogProb)}
			for _, word := range alphabet {
				want[word] = weigh(append(slices.Clone(tokens), word))
			}
			if sum := want[""] + want["a"] + want["b"]; own == 0 {
				expectNear(t, fmt.Sprint("after ", tokens), sum, 0.0, 0)
				continue
			}
			cases++
			got, entropy := map[string]float64{"": 0, "a": 0, "b": 0}, 0.0
			last := p.Predict(tokens, model.Detail{Entropy: true, Next: 3}).Steps[len(tokens)]
			for _, next := range last.Next {
				got[next.Word] = next.Probability
			}
			total := 0.0
			for word, weight := range want {
				if total, want[word] = total+weight/own, weight/given; weight > 0 {
					entropy -= weight / own * math.Log2(weight/own)
				}
			}
			expectNear(t, fmt.Sprint("all that follows ", tokens), total, 1.0, 1e-9)
			expectNear(t, fmt.Sprint("the words after ", tokens), got, want, 1e-9)
			expectNear(t, fmt.Sprint("the entropy after ", tokens), last.Entropy, entropy, 1e-9)
		}
		return cases
	})
}

func TestLargeUnaryCycle(t *testing.T) {
	const size = 400 // more than package grammar inverts
	var text strings.Builder
	for i := range size {
		fmt.Fprintf(&text, "C%d -> C%d [0.5] | 'w%d' [0.5]; ", i, (i+1)%size, i)
	}
	p, err := New(grammar.MustParse(text.String()))
	if err != nil {
		t.Fatal(err)
	}
	tokens := []string{"w300"}
	expectLogOf(t, "the sum", p.Score(tokens).LogProb, math.Pow(0.5, 301))
	expectLogOf(t, "the best", p.Parse(tokens).LogProb, math.Pow(0.5, 301))
	expectLogOf(t, "by prefixes", p.Predict(tokens, model.Detail{}).LogProb, math.Pow(0.5, 301))
}

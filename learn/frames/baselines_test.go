package frames

import (
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"

	"github.com/espalier-nlp/espalier/model"
)

// Frames can be listed up to some length, which is greater the fewer the labels.
func TestEveryModelSumsToOne(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	entries := slices.DeleteFunc(randomEntries(random, 200), func(e Entry) bool { return len(e.Frame) > 3 && random.IntN(4) > 0 })
	for _, test := range []struct {
		labels      []string
		dependents  int
		mostMissing float64
	}{{nil, 12, 1e-3}, {[]string{"A"}, 4, 0.06}} {
		e := &exam{alphabet: newAlphabet(test.labels), train: entries, effort: model.Quick}
		for _, learn := range families {
			contenders, err := learn(t.Context(), e)
			check(t, err)
			for _, c := range contenders {
				probability, missing := c.estimate("y"), 1.0
				for _, frame := range allFrames(e.alphabet.size(), test.dependents) {
					missing -= probability(frame)
				}
				if !(-1e-9 < missing && missing < test.mostMissing) {
					t.Errorf("%s: frames of up to %d dependents miss %v", c.name, test.dependents, missing)
				}
			}
		}
	}
}

func TestCollinsBacksOffToADistributionOverBags(t *testing.T) {
	c, bags, total := &collins{arguments: 3}, map[bag]bool{}, 0.0
	var grow func(bag)
	grow = func(b bag) {
		if !bags[b] {
			bags[b], total = true, total+c.choose(0, b).base
		}
		for label := 0; label < c.arguments && !b.full(); label++ {
			grow(b.with(byte(label) | argumentMark))
		}
	}
	grow(bag{})
	near(t, "the total", total, 1, 1e-12)
}

func TestOneCountWorkedExample(t *testing.T) {
	var c counter[string]
	for frame, count := range map[string]float64{"A": 5, "B": 2, "C": 1} {
		c.add(0, frame, count)
	}
	near(t, "A", constants{1, 1}.smooth(c.evidence(0, "A"), 0.2), 0.54, 1e-12)
	near(t, "D", constants{1, 1}.smooth(c.evidence(0, "D"), 0.05), 0.01, 1e-12)
}

func TestKatzDiscountsAreGoodAndTurings(t *testing.T) {
	var counts tally
	for count, types := range []int{1: 120, 2: 40, 3: 20, 4: 12, 5: 8, 6: 5} {
		counts = append(counts, slices.Repeat(tally{{count: float64(count)}}, types)...)
	}
	// The excess is 6·5/120, and one occurrence is worth 2·40/120.
	near(t, "the share of one", katzDiscounts(counts)[1], (2.0/3-0.25)/0.75, 1e-12)
	near(t, "the share without doubles", katzDiscounts(counts[:120])[1], 0.5, 0)
}

func TestCollinsSumsOverMarkings(t *testing.T) {
	entries := randomEntries(rand.New(rand.NewPCG(2, 1)), 60)
	a := alphabetOf(entries)
	var counts tally
	for _, entry := range entries {
		counts = append(counts, observation{frame: a.encodeMarked(flatten(entry.Levels)), count: 1})
	}
	c := newCollins(counts, a.size())
	weigh := func(s step) float64 { return untuned.step(evidence{}, s.general, s.base) }
	frame, want := a.encode("A B _ B A B"), 0.0
	for marks := range 1 << len(frame) {
		marked, product := []byte(frame), 1.0
		for i := range marked {
			marked[i] |= byte(marks>>i&1) * argumentMark
		}
		if marked[2] == head {
			for _, s := range c.steps(nil, string(marked)) {
				product *= weigh(s)
			}
			want += product
		}
	}
	near(t, "the ratio", c.probability(frame, weigh)/want, 1, 1e-12)
}

func TestNonFlatSumsOverBracketings(t *testing.T) {
	entries := randomEntries(rand.New(rand.NewPCG(3, 1)), 60)
	a := alphabetOf(entries)
	learn, code := bigram.over(a)
	n := newNested(entries, learn, code)
	var derive func(phrase int, before, after string, depth int) float64
	derive = func(phrase int, before, after string, depth int) (total float64) {
		for number, p := range n.productions {
			if p.parent != phrase || depth == 0 {
				continue
			}
			chosen, level := n.choices.estimator(phrase, &n.choices.plain)("w")(strconv.Itoa(number)), n.levels.estimator(number, &n.levels.plain)("w")
			if p.child == noPhrase {
				total += chosen * level(before+string(head)+after)
				continue
			}
			for i := range len(before) + 1 {
				for j := range len(after) + 1 {
					total += chosen * level(before[:i]+string(head)+after[j:]) * derive(p.child, before[i:], after[:j], depth-1)
				}
			}
		}
		return total
	}
	frame := a.encode("A _ B")
	near(t, "the ratio", n.estimator(&n.levels.plain)("w")(frame)/derive(0, frame[:1], frame[2:], 10), 1, 1e-6)
}

func TestMeasures(t *testing.T) {
	near(t, "the perplexity", perplexity([]float64{0.5, 0.125}, tally{{count: 1}, {count: 1}}), 4, 1e-12)
	right, wrong, tie, impossible := []float64{.2, .2, .1, .3}, []float64{.1, .3, .2, .2}, []float64{.1, .6, .2, .3}, make([]float64, 4)
	near(t, "the share of errors", matchErrors(slices.Concat(right, right, wrong, tie, impossible)), 0.4, 1e-12)
}

func TestCompareIsConsistent(t *testing.T) {
	random := rand.New(rand.NewPCG(4, 1))
	train, test := randomEntries(random, 25), randomEntries(random, 60)
	c, err := Compare(t.Context(), train, test, "", model.Options{}, model.Run{})
	check(t, err)
	if c.Test != 60 || c.Pairs != matchPairs || c.Perplexity["treebank"] != nil || *c.Perplexity["hybrid"] != *c.Perplexity[c.Hybrid] {
		t.Errorf("got %+v", c)
	}
	if bound := math.Sqrt(*c.Perplexity["transformation"] * *c.Perplexity[c.AveragedWith]); *c.Perplexity["averaged"] > bound {
		t.Errorf("the average has %v, above the geometric mean %v", *c.Perplexity["averaged"], bound)
	}
	half, err := Compare(t.Context(), train[:13], test, "S", model.Options{}, model.Run{Threads: 1})
	check(t, err)
	for _, name := range c.Models[1:] {
		near(t, name+" on half", *c.Half[name], *half.Perplexity[name], 0.02**c.Half[name])
	}
}

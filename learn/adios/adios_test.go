package adios

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/espalier-nlp/espalier/grammar"
	"github.com/espalier-nlp/espalier/learn/readable"
	"github.com/espalier-nlp/espalier/lexicon"
	"github.com/espalier-nlp/espalier/model"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func textOf(lines []string) *lexicon.Text {
	text := new(lexicon.Text)
	for _, line := range lines {
		text.Add(strings.Fields(line), nil)
	}
	return text
}

func learn(t *testing.T, lines []string, options model.Options) model.Model {
	t.Helper()
	return must(Induce(t.Context(), textOf(lines), options, model.Run{}))
}

func graphOf(lines []string) *graph {
	return newGraph(must(readable.NewCorpus(textOf(lines), model.Options{}, math.MaxInt, model.Run{})))
}

func accepts(m model.Model, line string) bool {
	return m.(model.Scorer).Score(strings.Fields(line)).Status == model.OK
}

// framed puts each middle between words that occur nowhere else.
func framed(n int, middles ...string) (lines []string) {
	for i := range n {
		lines = append(lines, fmt.Sprintf("x%d %s y%d", i, middles[i%len(middles)], i))
	}
	return lines
}

func TestEightPathsMakeAPatternAndSevenDoNot(t *testing.T) {
	for n, want := range map[int]float64{7: 0.018842, 8: 0.008520} {
		x := newIndex(graphOf(framed(n, "a b")))
		m := mex{index: x, drop: DefaultDrop}
		m.read(x.slots(nil, 0, 6))
		if got := m.leading(5, 0); got.first != 2 || got.last != 3 || math.Abs(math.Exp(got.logChance)-want) > 1e-6 {
			t.Errorf("%d paths: got %+v, want slots 2 to 3 with chance %v", n, got, want)
		}
		spectrum := learn(t, framed(n, "a b"), model.Options{}).(*Model).Spectrum()
		if want := map[int]Spectrum{8: {"TT": 1}}[n]; !reflect.DeepEqual(spectrum, want) {
			t.Errorf("%d paths: the patterns are %v, want %v", n, spectrum, want)
		}
	}
}

func TestAWindowFindsAClass(t *testing.T) {
	for _, published := range []bool{true, false} {
		m := learn(t, framed(8, "the cat runs", "the dog runs"), model.Options{Members: 1, Window: 3, Published: published}).(*Model)
		if got := m.Spectrum(); !reflect.DeepEqual(got, Spectrum{"TET": 1}) || len(m.Grammar().Rules) != 8+1+2 {
			t.Fatalf("published %v: got\n%s", published, m.Grammar())
		}
		for _, line := range slices.Concat(framed(8, "the cat runs"), framed(8, "the dog runs")) {
			if got := math.Exp(m.Score(strings.Fields(line)).LogProb); math.Abs(got-1.0/16) > 1e-9 {
				t.Errorf("published %v: %q has probability %v, want 1/16", published, line, got)
			}
		}
	}
}

func TestContextSensitiveModeLeavesAMatchThatIsNotSignificant(t *testing.T) {
	// Nothing drops between "b" and "c", which follows most of the matches.
	lines := framed(20, "a b")
	for i := range 40 {
		lines = append(lines, fmt.Sprintf("u%d a b c", i))
	}
	for mode, want := range map[model.Mode]int{model.ContextFree: 60, model.ContextSensitive: 20} {
		g := graphOf(lines)
		r := newRound(g, newIndex(g), must(newSettings(model.Options{Mode: mode})), math.Log(DefaultSignificance))
		r.rewire(candidate{slots: r.index.slots(nil, 2, 4), place: 2})
		if got := len(slices.DeleteFunc(r.rewired, func(mark int32) bool { return mark <= 0 })); got != want {
			t.Errorf("%s: %d matches were replaced, want %d", mode, got, want)
		}
	}
}

func TestBootstrappingReusesAClassThatTheSlotMostlyShows(t *testing.T) {
	g := graphOf([]string{"l a p r", "l b q r", "l c s r", "d e"})
	a, b, c, d, e := g.Text[2], g.Text[7], g.Text[12], g.Text[16], g.Text[17]
	for _, test := range []struct{ class, want []int32 }{{[]int32{a, b, c, d}, []int32{a, b, c}}, {[]int32{a, b, c, d, e}, nil}} {
		g.Units, g.known = g.Units[:1+g.Words], map[string]int32{}
		g.add(test.class, true)
		var got []int32
		for open, slots := range newWindows(g, newIndex(g), must(newSettings(model.Options{Published: true}))).generalise(1) {
			if open == 2 && len(slots[2]) == 3 {
				got = slices.Clone(slots[1])
			}
		}
		if !slices.Equal(got, test.want) {
			t.Errorf("with the class %v, the slot holds %v, want %v", test.class, got, test.want)
		}
	}
}

func randomLines(random *rand.Rand) (lines []string) {
	pieces := []string{"a", "b", "a b", "c a b", "c", "d d", "b c d"}
	for range 1 + random.IntN(60) {
		line := ""
		for range 1 + random.IntN(5) {
			line += " " + pieces[random.IntN(len(pieces))]
		}
		lines = append(lines, line)
	}
	return lines
}

// naiveChance is the method's definition, with counts from a scan of the text.
func naiveChance(text []int32, path []slot, first, last int) float64 {
	count := func(from, to int) (n float64) {
		for at := 0; at+to-from < len(text); at++ {
			if slices.EqualFunc(path[from:to+1], text[at:at+to-from+1], slices.Contains) {
				n++
			}
		}
		return n
	}
	chance := func(before, here, after float64) (sum float64) {
		p := DefaultDrop * here / before
		if after >= p*here {
			return 1
		}
		for k, term := 0.0, math.Pow(1-p, here); k <= after; k++ {
			sum, term = sum+term, term*(here-k)/(k+1)*p/(1-p)
		}
		return sum
	}
	left, right := 1.0, 1.0
	for a := range first + 1 {
		right = min(right, chance(count(a, last-1), count(a, last), count(a, last+1)))
	}
	for b := last; b < len(path); b++ {
		left = min(left, chance(count(first+1, b), count(first, b), count(first-1, b)))
	}
	return max(left, right)
}

func TestMotifsMatchTheirDefinition(t *testing.T) {
	random, significant := rand.New(rand.NewPCG(1, 1)), 0
	for range 150 {
		g := graphOf(randomLines(random))
		m := mex{index: newIndex(g), drop: DefaultDrop}
		path := m.index.slots(nil, 0, 2+slices.Index(g.Text[1:], boundary))
		open := 1 + random.IntN(len(path)-2)
		path[open] = insert(slices.Clone(path[open]), 1+random.Int32N(int32(g.Words)))
		m.read(path)
		for first := 1; first < len(path)-1; first++ {
			for last := first + 1; last < len(path)-1; last++ {
				got, want := min(math.Exp(m.span(first, last).logChance), 1), naiveChance(g.Text, path, first, last)
				if math.Abs(got/want-1) > 1e-6 {
					t.Fatalf("slots %d to %d of %v in %v: chance %v, want %v", first, last, path, g.Text, got, want)
				}
				if want < DefaultSignificance {
					significant++
				}
			}
		}
	}
	if significant == 0 {
		t.Error("no span was significant")
	}
}

func TestEveryModeDerivesItsTextAndWhatItGenerates(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 2))
	for i := range 60 {
		lines, mode := randomLines(random), []model.Mode{model.ContextFree, model.ContextSensitive, model.FindWords}[i%3]
		m := learn(t, lines, model.Options{Members: 2, Mode: mode, Published: i%2 == 0, Significance: 0.2}).(interface {
			model.Model
			model.Generator
		})
		for range 10 {
			if sample := m.Generate(random, 30); sample != nil {
				lines = append(lines, strings.Join(sample.Words(), " "))
			}
		}
		for _, line := range lines {
			if !accepts(m, line) {
				t.Fatalf("case %d: %q is rejected", i, line)
			}
		}
	}
}

var teacher = grammar.MustParse(`S -> Sg VSg [0.4] | Pl VPl [0.3] | Sg 'says' 'that' S [0.3]
Sg -> 'the' NSg | 'a' NSg | 'kim'; Pl -> 'the' NPl | 'some' NPl
NSg -> 'owl' | 'elk' | 'yak'; NPl -> 'owls' | 'elks' | 'yaks'
VSg -> 'naps' | 'sees' Any | 'hears' Any; VPl -> 'nap' | 'see' Any | 'hear' Any; Any -> Sg | Pl`)

func lessons(n int, seed uint64) (lines []string) {
	sampler, random := must(grammar.NewSampler(teacher)), rand.New(rand.NewPCG(seed, 0))
	for range n {
		lines = append(lines, strings.Join(sampler.Generate(random, 200).Words(), " "))
	}
	return lines
}

func TestLearnsAgreementAndRecursion(t *testing.T) {
	m := learn(t, lessons(1000, 1), model.Options{Members: 6})
	for line, want := range map[string]bool{
		strings.Repeat("a yak says that ", 12) + "some owls hear kim": true,
		"the owls naps": false, "a owls nap": false, "kim says that": false, "some elks says that kim naps": false,
	} {
		if accepts(m, line) != want {
			t.Errorf("%q: accepted is %v", line, !want)
		}
	}
}

func TestMoreLearnersAcceptNoLess(t *testing.T) {
	random := rand.New(rand.NewPCG(4, 4))
	sample := func() []string {
		return slices.Concat(randomLines(random), randomLines(random), randomLines(random), randomLines(random))
	}
	lines := sample()
	few, many := learn(t, lines, model.Options{Members: 1, Published: true}), learn(t, lines, model.Options{Members: 6, Published: true})
	gained := false
	for _, line := range sample() {
		if accepts(few, line) && !accepts(many, line) {
			t.Errorf("%q is lost", line)
		}
		gained = gained || accepts(many, line) && !accepts(few, line)
	}
	if !gained {
		t.Error("the forest accepts no more than its first learner")
	}
}

func TestThreadsAndBreaksChangeNothing(t *testing.T) {
	text, options := textOf(lessons(300, 1)), model.Options{Members: 3}
	want := must(Induce(t.Context(), text, options, model.Run{Threads: 1})).(*Model).Grammar().String()

	l := &learner{settings: must(newSettings(options)), graph: graphOf(lessons(300, 1))}
	l.Step(0)
	state := model.NewArchive()
	l.Save(state.Member(0))
	if err := state.Put("steps", []int{1, 0, 0}); err != nil {
		t.Fatal(err)
	}
	if got := must(Induce(t.Context(), text, options, model.Run{Threads: 3, Resume: &state})).(*Model).Grammar().String(); got != want {
		t.Error("a resumed run on three threads gives another grammar")
	}

	l.graph.Units[len(l.graph.Units)-1].Parts[0] = 1 << 20
	l.Save(state.Member(0))
	if _, err := Induce(t.Context(), text, options, model.Run{Resume: &state}); err == nil {
		t.Error("a damaged checkpoint was taken")
	}

	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	var sofar model.Model
	_, err := Induce(ctx, text, options, model.Run{Checkpoint: func(m model.Model, _ model.Archive) error { sofar = m; return nil }})
	if !errors.Is(err, context.Canceled) || !accepts(sofar, lessons(1, 1)[0]) {
		t.Errorf("a cancelled run gave %v, and no usable model", err)
	}
}

func spaced(word string) string { return strings.Join(strings.Split(word, ""), " ") }

func TestFindsWords(t *testing.T) {
	words, random := strings.Fields("golabu tupiro bidaku padoti meso nerifa"), rand.New(rand.NewPCG(3, 3))
	var stream []string
	for range 600 {
		stream = append(stream, words[random.IntN(len(words))])
	}
	archive := model.NewArchive()
	if err := learn(t, []string{spaced(strings.Join(stream, ""))}, model.Options{Mode: model.FindWords}).Store(archive); err != nil {
		t.Fatal(err)
	}
	s := must(Load(archive)).(*Segmenter)
	for _, want := range [][]string{stream, stream[:5], {"meso", "Z", "tupiro"}} {
		if got := s.Parse(strings.Split(strings.Join(want, ""), "")).Segments; !slices.Equal(got, want) {
			t.Errorf("got %v, want %v", got, want)
		}
	}
	tokens := strings.Split("mesogolabutpadoti", "")
	if own, chart := s.Parse(tokens), s.Parser.Parse(tokens); own.Tree.String() != chart.Tree.String() || math.Abs(own.LogProb-chart.LogProb) > 1e-9 {
		t.Errorf("got %v at %v, but the chart has %v at %v", own.Tree, own.LogProb, chart.Tree, chart.LogProb)
	}
}

func TestAverageLinkage(t *testing.T) {
	distances := Distances([]Spectrum{{"TT": 1}, {"TE": 1}, {"TT": 0.9, "TE": 0.1}, {"TT": 0.3, "TE": 0.7}})
	var spell func(c *Cluster) string
	spell = func(c *Cluster) string {
		if c.Parts == nil {
			return fmt.Sprint(c.Item)
		}
		return fmt.Sprintf("(%s %s %.2f)", spell(c.Parts[0]), spell(c.Parts[1]), c.Height/math.Sqrt2)
	}
	if got, want := spell(Link(distances)), "((0 2 0.10) (1 3 0.30) 0.80)"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestAnExceptionStaysWhereItWasSeen(t *testing.T) {
	g := graphOf(slices.Concat(slices.Repeat([]string{"men swim", "we swim", "fish swim"}, 20), []string{"fish"}))
	men, swim, we, fish := g.Text[1], g.Text[2], g.Text[4], g.Text[7]
	root := pathTree(g)
	new(folder).fold(root)
	if root.edge(men).to != root.edge(fish).to {
		t.Fatal("the subjects were not joined")
	}
	root = confine(g, root)
	subject := root.after(men, swim)
	if root.after(we, swim) != subject || root.after(fish, swim) != subject || subject.visits != 60 || subject.ends() != 0 {
		t.Errorf("the subjects lead to %+v", subject)
	}
	if alone := root.after(fish, boundary); alone.visits != 1 || alone.ends() != 1 {
		t.Errorf("the one-word sentence leads to %+v", alone)
	}
}

func TestTheGuardsShortCutsChangeNoVerdict(t *testing.T) {
	random, verdicts := rand.New(rand.NewPCG(5, 5)), map[bool]int{}
	for range 40 {
		g := graphOf(slices.Concat(randomLines(random), lessons(30, random.Uint64())))
		x := newIndex(g)
		for range 30 {
			pair, want := [2]int32{1 + random.Int32N(int32(g.Words)), 1 + random.Int32N(int32(g.Words))}, true
			for _, view := range views {
				counts := map[[2]int64][2]float64{}
				for side, u := range pair {
					for _, at := range x.places(u) {
						thing := [2]int64{x.guard.neighbour(at, view[0]), x.guard.neighbour(at, view[1])}
						both := counts[thing]
						both[side]++
						counts[thing] = both
					}
				}
				var test gapTest
				test.weigh(float64(len(x.places(pair[0]))), float64(len(x.places(pair[1]))))
				for _, both := range counts {
					test.add(both[0], both[1], 1)
				}
				want = want && test.passes()
			}
			if verdicts[want]++; x.guard.admits(pair[0], pair[1]) != want {
				t.Fatalf("units %v of %v: the verdict should be %v", pair, g.Text, want)
			}
		}
	}
	if len(verdicts) < 2 {
		t.Errorf("the verdicts were %v", verdicts)
	}
}

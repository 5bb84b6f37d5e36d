package adios

import (
	"cmp"
	"context"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"

	"github.com/espalier-nlp/espalier/internal/fit"
	"github.com/espalier-nlp/espalier/learn/readable"
	"github.com/espalier-nlp/espalier/model"
)

// The first letters of labels, which a number follows.
const (
	patternLetter = "P"
	classLetter   = "E"
	restLetter    = "R" // the rest of a sentence, from a state that several paths reach
	wordLabel     = "W" // any word found in unspaced text; it has no number
)

// forest writes the graphs of several learners as one grammar, which derives what
// any of them does. Patterns and classes that they have in common are written once.
type forest struct {
	*readable.Builder
	spelled  []string         // the text, by origin
	known    map[string]int32 // symbols, by the key of their parts
	numbered map[string]int   // by letter
	share    float64          // of the learner being written
}

func join(corpus *readable.Corpus, graphs []*graph, s settings, run model.Run) model.Model {
	f := &forest{Builder: readable.NewBuilder(corpus), known: map[string]int32{}, numbered: map[string]int{}, share: 1}
	f.spelled = []string{""}
	for _, sentence := range corpus.Sentences {
		f.spelled = append(append(f.spelled, corpus.Spell(sentence)...), "")
	}
	if s.Mode == model.FindWords {
		f.addWords(corpus, graphs, !s.Published)
	} else {
		f.addLearners(graphs, s, run)
	}
	rules, err := f.Model()
	if err != nil {
		panic(err) // only empty rules and unary cycles can fail to compile, and there are none
	}
	return newModel(rules, stored{Learners: len(graphs), Words: s.Mode == model.FindWords})
}

// voice is a learner's units, its paths as a tree or with loops, and its weight.
type voice struct {
	graph  *graph
	root   *state
	nats   float64
	weight float64
}

// foldAll folds each learner's paths. Folding can go wrong, so the nth best by
// description length weighs 1/n³. The best third thus do nearly all the generating,
// and are folded again warily. The others keep the recall.
func foldAll(voices []voice, seed uint64, run model.Run) {
	each := func(voices []voice, fold func(rank int, v *voice)) {
		// It is never cancelled, since a checkpoint needs it too, and so it cannot fail.
		_ = fit.Each(context.Background(), run, len(voices), func(rank int) { fold(rank, &voices[rank]) })
		slices.SortStableFunc(voices, func(a, b voice) int { return cmp.Compare(a.nats, b.nats) })
	}
	each(voices, func(_ int, v *voice) {
		new(folder).fold(v.root)
		v.nats = descriptionLength(v.graph, v.root, 1)
	})
	each(voices[:(len(voices)+1)/3], func(rank int, v *voice) {
		v.root, v.nats = foldWarily(v.graph, rand.New(rand.NewPCG(seed, uint64(rank))))
	})
	for rank := range voices {
		voices[rank].weight = math.Pow(float64(rank+1), -3)
	}
}

func (f *forest) addLearners(graphs []*graph, s settings, run model.Run) {
	voices, total := make([]voice, len(graphs)), 0.0
	for i, g := range graphs {
		voices[i] = voice{graph: g, root: pathTree(g), weight: 1}
	}
	if s.joinsFreely() {
		foldAll(voices, s.seed, run)
	}
	for _, v := range voices {
		total += v.weight
	}
	for _, v := range voices {
		f.share = v.weight / total
		f.addEndings(v.graph, v.root, f.addPaths(v.root, f.addUnits(v.graph, v.graph.uses())))
	}
}

// add counts uses of a rule by the present learner.
func (f *forest) add(uses float64, parent int32, children ...int32) {
	f.Add(uses*f.share, parent, children...)
}

func (f *forest) newCategory(letter string) int32 {
	f.numbered[letter]++
	return f.Category(letter + strconv.Itoa(f.numbered[letter]))
}

func (f *forest) category(letter string, parts []int32) int32 {
	name := key(parts, letter == classLetter)
	if _, found := f.known[name]; !found {
		f.known[name] = f.newCategory(letter)
	}
	return f.known[name]
}

// uses counts each unit in the paths.
func (g *graph) uses() []float64 {
	uses := make([]float64, len(g.Units))
	for _, u := range g.Text {
		uses[u]++
	}
	return uses
}

// addUnits writes the rules of the units that the given uses lead to, and returns
// their symbols. A class that is only a member of one other is written as part of it.
func (f *forest) addUnits(g *graph, uses []float64) (symbols []int32) {
	owners := make([]int, len(g.Units)) // one for each class that holds the unit, and more for other uses
	for id, u := range slices.Backward(g.Units) {
		if uses[id] > 0 && owners[id] == 0 {
			owners[id] = 2
		}
		for i, part := range u.Parts {
			if !u.isClass() {
				uses[part], owners[part] = uses[part]+uses[id], owners[part]+2
				continue
			}
			if uses[part] > 0 {
				owners[part]++
			}
			uses[part], owners[part] = uses[part]+float64(u.Counts[i]), owners[part]+1
		}
	}
	symbols = slices.Repeat([]int32{f.Start}, len(g.Units)) // for a unit that is not written
	var gather func(class unit, counts map[int32]float64)
	gather = func(class unit, counts map[int32]float64) {
		for i, part := range class.Parts {
			if g.Units[part].isClass() && owners[part] == 1 {
				gather(g.Units[part], counts)
			} else {
				counts[symbols[part]] += float64(class.Counts[i])
			}
		}
	}
	for id, u := range g.Units {
		switch {
		case id == boundary || uses[id] == 0:
		case u.Parts == nil:
			symbols[id] = f.Terminal(int32(id - 1))
		case !u.isClass():
			children := make([]int32, len(u.Parts))
			for i, part := range u.Parts {
				children[i] = symbols[part]
			}
			symbols[id] = f.category(patternLetter, children)
			f.add(uses[id], symbols[id], children...)
		case owners[id] > 1:
			counts := map[int32]float64{}
			gather(u, counts)
			members := slices.Sorted(maps.Keys(counts))
			symbols[id] = f.category(classLetter, members)
			for _, member := range members {
				f.add(counts[member], symbols[id], member)
			}
		}
		if symbols[id] != f.Start {
			for _, seen := range u.Seen {
				f.addExample(symbols[id], seen[0], seen[1])
			}
		}
	}
	return symbols
}

// addPaths writes a rule for each way from the root, or from a state that several
// edges lead to, up to the next such state or the end. It returns their symbols.
func (f *forest) addPaths(root *state, symbols []int32) (rests map[*state]int32) {
	rests = map[*state]int32{root: f.Start}
	var pending []*state
	var walk func(parent int32, children []int32, from *state)
	walk = func(parent int32, children []int32, from *state) {
		for _, e := range from.edges {
			if e.to == nil {
				continue
			}
			children, to := append(children, symbols[max(e.unit, -e.unit)]), e.to
			stopping := e.count * to.ends() / to.visits
			if stopping > 0 {
				f.add(stopping, parent, children...)
			}
			if to != root && to.entries < 2 {
				walk(parent, children, to)
			} else if to.ends() < to.visits {
				if _, found := rests[to]; !found {
					rests[to], pending = f.newCategory(restLetter), append(pending, to)
				}
				f.add(e.count-stopping, parent, append(children, rests[to])...)
			}
		}
	}
	walk(f.Start, nil, root)
	for ; len(pending) > 0; pending = pending[1:] {
		walk(rests[pending[0]], nil, pending[0])
	}
	return rests
}

// addEndings takes examples of the start and of the rests from a sample of the paths.
func (f *forest) addEndings(g *graph, root *state, rests map[*state]int32) {
	const sampledUnits = 20_000
	step, number := sampleStep(len(g.Text), sampledUnits), 0
	for start, path := range g.paths() {
		if number++; number%step != 0 {
			continue
		}
		at := root
		for i, u := range path {
			if rest, found := rests[at]; found {
				f.addExample(rest, g.Origins[start+i], g.Origins[start+len(path)])
			}
			at = at.after(u, unitOrEnd(path, i+1))
		}
	}
}

func (f *forest) addExample(symbol, from, to int32) {
	f.AddExample(f.Symbols[symbol].Name, f.spelled[from:to], 1)
}

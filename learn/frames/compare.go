package frames

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/espalier-nlp/espalier/internal/fit"
	"github.com/espalier-nlp/espalier/internal/lists"
	"github.com/espalier-nlp/espalier/model"
)

// Comparison is how well every model predicts the test entries of one left side.
// Its maps are by the name of the model.
type Comparison struct {
	Left    string `json:"left"`
	Train   int    `json:"train"`    // entries learned from
	Test    int    `json:"test"`     // entries scored, by every model
	TooLong int    `json:"too_long"` // test entries past MaxDependents, which none scores
	Unseen  Unseen `json:"unseen"`

	Models []string `json:"models"` // in the order of a table
	// Perplexity is for each frame, and nil if infinite. Half is that after
	// learning from the first half of the training entries.
	Perplexity map[string]*float64 `json:"perplexity"`
	Half       map[string]*float64 `json:"perplexity_half"`
	// Hybrid names the model that "hybrid" repeats: the mix of treebank and
	// n-gram that does best on the test entries.
	Hybrid string `json:"hybrid_model"`
	// AveragedWith names the other half of "averaged", chosen on training data.
	AveragedWith string `json:"averaged_with"`

	// MatchErrors is the share of Pairs of test entries with unseen frames in
	// which a flat model would rather have the words exchanged.
	MatchErrors map[string]float64 `json:"forced_match_error"`
	Pairs       int                `json:"forced_match_pairs"`
}

// Unseen is the shares of test entries that are new to the training data.
type Unseen struct {
	Entries float64 `json:"entries"`
	Frames  float64 `json:"frames"`
	Words   float64 `json:"words"`
}

// Compare learns every model from train and scores it on test. The entries must
// come from an [Extractor]. An empty left asks for that of clauses. Of the options
// it reads Effort and Seed.
func Compare(ctx context.Context, train, test []Entry, left string, options model.Options, run model.Run) (*Comparison, error) {
	left = cmp.Or(left, clauseLabel(train))
	c := &Comparison{Left: left}
	trainLefts, testLefts := groupByLeft(train), groupByLeft(test)
	train, test = withoutLong(trainLefts[left]), withoutLong(testLefts[left])
	switch c.Train, c.Test, c.TooLong = len(train), len(test), len(testLefts[left])-len(test); {
	case len(train) == 0:
		return nil, fmt.Errorf("no training entry has the left side %q; the commonest are %s", left, strings.Join(lists.Commonest(leftCounts(trainLefts), 8), ", "))
	case len(test) == 0:
		return nil, fmt.Errorf("no test entry has the left side %q", left)
	}

	a := alphabetOf(train)
	events := newSample(a, test, nil).all()
	var novel []observation
	c.Unseen, novel = unseenOf(events, newSample(a, train, nil).all())
	matches := drawMatches(novel, options.Seed)
	c.Pairs = len(matches) / questionsPerPair
	exams := []exam{
		{alphabet: a, train: train, effort: options.Effort, events: events, matches: matches},
		{alphabet: a, train: train[:(len(train)+1)/2], effort: options.Effort, events: events},
	}
	results, err := sit(ctx, exams, run)
	if err != nil {
		return nil, err
	}
	var full []result
	full, c.Hybrid, c.AveragedWith = withCombinations(results[0], events)
	half, _, _ := withCombinations(results[1], events)
	c.Perplexity, c.Half, c.MatchErrors = perplexities(full, events), perplexities(half, events), map[string]float64{}
	for _, r := range full {
		if c.Models = append(c.Models, r.name); len(r.matches) > 0 {
			c.MatchErrors[r.name] = matchErrors(r.matches)
		}
	}
	return c, nil
}

// clauseLabel is S or VERB, or else the left side with the most different frames.
func clauseLabel(entries []Entry) string {
	types, seen := map[string]float64{}, map[[2]string]bool{}
	for _, entry := range entries {
		if key := [2]string{entry.Left, entry.Frame}; !seen[key] {
			seen[key] = true
			types[entry.Left]++
		}
	}
	for _, label := range append([]string{"S", "VERB"}, lists.Commonest(types, 1)...) {
		if types[label] > 0 {
			return label
		}
	}
	return "S"
}

// unseenOf also lists the test entries whose frames are new, once for each token.
func unseenOf(events, train tally) (u Unseen, novel []observation) {
	listed, total := map[string]bool{}, events.total()
	for _, o := range train {
		listed[o.frame] = true
	}
	for _, o := range events {
		own := train.of(o.word)
		if len(own) == 0 {
			u.Words += o.count / total
		}
		if !slices.ContainsFunc(own, func(seen observation) bool { return seen.frame == o.frame }) {
			u.Entries += o.count / total
		}
		if !listed[o.frame] {
			u.Frames += o.count / total
			novel = append(novel, slices.Repeat([]observation{o}, int(o.count))...)
		}
	}
	return u, novel
}

// A pair of the forced match asks for each word with its own frame, and then each
// with the other's.
const matchPairs, questionsPerPair = 10_000, 4

func drawMatches(novel []observation, seed uint64) (questions []observation) {
	if len(novel) == 0 {
		return nil
	}
	random := rand.New(rand.NewPCG(seed, 0))
	for draws := 0; draws < 10*matchPairs && len(questions) < matchPairs*questionsPerPair; draws++ {
		if a, b := novel[random.IntN(len(novel))], novel[random.IntN(len(novel))]; a.word != b.word && a.frame != b.frame {
			questions = append(questions, a, b, observation{word: a.word, frame: b.frame}, observation{word: b.word, frame: a.frame})
		}
	}
	return questions
}

// matchErrors counts a tie as half an error.
func matchErrors(answers []float64) float64 {
	const rounding = 1e-9
	wrong := 0.0
	for p := range slices.Chunk(answers, questionsPerPair) {
		if margin := math.Log(p[0]) + math.Log(p[1]) - math.Log(p[2]) - math.Log(p[3]); margin < -rounding {
			wrong++
		} else if !(margin > rounding) {
			wrong += 0.5
		}
	}
	return wrong / float64(len(answers)/questionsPerPair)
}

// result is one model's probabilities for the questions of an exam.
type result struct {
	contender
	events, matches []float64
}

// sit has every contender take each exam.
func sit(ctx context.Context, exams []exam, run model.Run) ([][]result, error) {
	type job struct {
		exam    int
		results []result
		err     error
	}
	results, stage := make([][]result, len(exams)), run.Begin("comparing", len(exams)*len(families))
	var failure error
	err := fit.InOrder(ctx, run, len(exams)*len(families), func() *job { return new(job) },
		func(chunk int, j *job) {
			j.exam = chunk / len(families)
			j.results, j.err = exams[j.exam].take(ctx, families[chunk%len(families)])
		},
		func(j *job) {
			results[j.exam], failure = append(results[j.exam], j.results...), cmp.Or(failure, j.err)
			stage.Add(1)
		})
	return results, cmp.Or(err, failure)
}

// withCombinations adds "averaged" and "hybrid", and names the models behind them.
// The transformation model is the last of the results.
func withCombinations(results []result, events tally) (_ []result, hybrid, partner string) {
	var best, fittest *result
	for i := range results {
		r := &results[i]
		if r.ngramHybrid && (best == nil || perplexity(r.events, events) < perplexity(best.events, events)) {
			best = r
		}
		if r.fit != nil && (fittest == nil || *r.fit > *fittest.fit) {
			fittest = r
		}
	}
	transformation, repeated := results[len(results)-1], *best
	repeated.name = "hybrid"
	averaged := result{contender{name: "averaged"}, average(transformation.events, fittest.events), average(transformation.matches, fittest.matches)}
	return slices.Concat(results[:len(results)-1], []result{repeated, transformation, averaged}), best.name, fittest.name
}

func average(a, b []float64) []float64 {
	mean := make([]float64, len(a))
	addScaled(mean, a, 0.5)
	addScaled(mean, b, 0.5)
	return mean
}

func perplexity(probabilities []float64, events tally) float64 {
	logSum := 0.0
	for i, o := range events {
		logSum += o.count * math.Log(probabilities[i])
	}
	return math.Exp(-logSum / events.total())
}

func perplexities(results []result, events tally) map[string]*float64 {
	byName := map[string]*float64{}
	for _, r := range results {
		byName[r.name] = nil
		if value := perplexity(r.events, events); !math.IsInf(value, 0) {
			byName[r.name] = &value
		}
	}
	return byName
}

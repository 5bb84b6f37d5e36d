package frames

import (
	"context"
	"slices"

	"github.com/espalier-nlp/espalier/model"
)

// exam is what to learn from, and what to give probabilities to.
type exam struct {
	alphabet *alphabet
	train    []Entry
	effort   model.Effort
	events   tally
	matches  []observation
}

// contender is one model of a comparison.
type contender struct {
	name        string
	estimate    estimator
	nonFlat     bool     // too slow for the forced match
	ngramHybrid bool     // it mixes the treebank's frames with an n-gram model
	fit         *float64 // on training data, if the averaged model may use it
}

// family learns the contenders that share their work.
type family func(context.Context, *exam) ([]contender, error)

var families = []family{
	treebankFamily,
	unigram.flat, bigram.flat, trigram.flat, collinsStyle.flat,
	unigram.nonFlat, bigram.nonFlat, trigram.nonFlat, collinsStyle.nonFlat,
	transformationFamily,
}

func treebankFamily(_ context.Context, e *exam) ([]contender, error) {
	return []contender{{name: "treebank", estimate: treebankEstimator(newSample(e.alphabet, e.train, nil).all())}}, nil
}

func transformationFamily(ctx context.Context, e *exam) ([]contender, error) {
	l, err := learn(ctx, e.alphabet, newSample(e.alphabet, e.train, nil), e.effort)
	if err != nil {
		return nil, err
	}
	s := newSmoother(l)
	return []contender{{name: "transformation", estimate: func(word string) distribution { return s.word(word).probability }}}, nil
}

// stepwise is a kind of emitter.
type stepwise struct {
	name  string
	order int // of an n-gram; 0 for the Collins model
}

var unigram, bigram, trigram, collinsStyle = stepwise{"unigram", 1}, stepwise{"bigram", 2}, stepwise{"trigram", 3}, stepwise{"collins", 0}

// over gives how the emitter is learned, and how levels are coded for it.
func (s stepwise) over(a *alphabet) (learn func(tally) emitter, code func(Level) string) {
	if s == collinsStyle {
		return func(t tally) emitter { return newCollins(t, a.size()) }, a.encodeMarked
	}
	return func(t tally) emitter { return newMarkov(t, a.size(), s.order) }, func(l Level) string { return unmarked(a.encodeMarked(l)) }
}

func (s stepwise) flat(_ context.Context, e *exam) ([]contender, error) {
	learn, code := s.over(e.alphabet)
	observations := make([]observation, len(e.train))
	for i, entry := range e.train {
		observations[i] = observation{entry.Word, code(flatten(entry.Levels)), entry.Count, foldOf(i, len(e.train))}
	}
	b, ngram := newBaseline(learn, sorted(observations)), s != collinsStyle
	plain, oneCount := b.estimator(0, &b.plain), contender{name: "one_count_" + s.name, estimate: b.estimator(0, &b.hybrid), ngramHybrid: ngram}
	if ngram {
		oneCount.fit = &b.fit
	}
	katz := contender{name: "katz_" + s.name, estimate: katzEstimator(newSample(e.alphabet, e.train, nil).all(), plain), ngramHybrid: ngram}
	return []contender{{name: s.name, estimate: plain}, katz, oneCount}, nil
}

// nonFlat gives nothing for dependencies, which have no brackets to keep.
func (s stepwise) nonFlat(_ context.Context, e *exam) ([]contender, error) {
	if !slices.ContainsFunc(e.train, func(entry Entry) bool { return len(entry.Levels) > 1 }) {
		return nil, nil
	}
	learn, code := s.over(e.alphabet)
	n := newNested(e.train, learn, code)
	return []contender{
		{name: "nonflat_" + s.name, estimate: n.estimator(&n.levels.plain), nonFlat: true},
		{name: "nonflat_one_count_" + s.name, estimate: n.estimator(&n.levels.hybrid), nonFlat: true, ngramHybrid: s != collinsStyle},
	}, nil
}

func (e *exam) take(ctx context.Context, learn family) ([]result, error) {
	contenders, err := learn(ctx, e)
	results := make([]result, len(contenders))
	for i, c := range contenders {
		results[i] = result{contender: c, events: answer(ctx, c.estimate, e.events)}
		if !c.nonFlat {
			results[i].matches = answer(ctx, c.estimate, e.matches)
		}
		results[i].estimate = nil // it holds the whole model
	}
	return results, err
}

// answer stops early if ctx is cancelled.
func answer(ctx context.Context, estimate estimator, questions []observation) []float64 {
	var words []string
	byWord := map[string][]int{}
	for i, q := range questions {
		if byWord[q.word] == nil {
			words = append(words, q.word)
		}
		byWord[q.word] = append(byWord[q.word], i)
	}
	answers := make([]float64, len(questions))
	for _, word := range words {
		if ctx.Err() != nil {
			break
		}
		probability := estimate(word)
		for _, i := range byWord[word] {
			answers[i] = probability(questions[i].frame)
		}
	}
	return answers
}

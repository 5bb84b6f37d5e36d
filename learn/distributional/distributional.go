// Package distributional clusters sequences of tags by the tags on either side,
// keeps the clusters that look like phrases, and makes them categories one at a time
// (Clark 2001, "Unsupervised Induction of Stochastic Context-Free Grammars using
// Distributional Clustering").
package distributional

import (
	"cmp"
	"context"
	"errors"
	"math/rand/v2"
	"slices"

	"github.com/espalier-nlp/espalier/learn/classes"
	"github.com/espalier-nlp/espalier/learn/internal/mdl"
	"github.com/espalier-nlp/espalier/learn/readable"
	"github.com/espalier-nlp/espalier/lexicon"
	"github.com/espalier-nlp/espalier/model"
)

// Induce learns a grammar from a text.
func Induce(ctx context.Context, text *lexicon.Text, options model.Options, run model.Run) (model.Model, error) {
	corpus, err := readable.NewCorpus(text, options, model.MaxTokens, run)
	if err != nil {
		return nil, err
	}
	g, err := Learn(ctx, text, corpus, options, run)
	if err != nil {
		return nil, err
	}
	return g.Model(corpus)
}

const (
	mostRounds = 40 // as Clark ran
	// A text with no more words than a tag set has is taken as it is.
	mostPlainWords = 100
	// In a formulaic text every symbol says much about distant ones, so that no cluster
	// is above the usual. The filter's bar is then halved, down to this.
	lowestBar = 0.25
)

// Learn returns the grammar of a text's corpus, for other learners to go on from.
// If ctx is cancelled after the word classes, the checkpoint gets the grammar so far.
func Learn(ctx context.Context, text *lexicon.Text, corpus *readable.Corpus, options model.Options, run model.Run) (*mdl.Grammar, error) {
	g := mdl.New(corpus.Sentences, len(corpus.Lexicon.Words))
	if options.Classes > 0 || !text.Tagged && len(corpus.Lexicon.Words) > mostPlainWords {
		tagger, err := classes.Induce(ctx, text, options.Classes, lexicon.Options{KeepCase: options.KeepCase}, run)
		if err != nil {
			return nil, err
		}
		addClasses(g, corpus, tagger)
	}
	random := rand.New(rand.NewPCG(options.Seed, 0))
	round, stage := 0, run.Begin("clustering", mostRounds)
	for bar := 1.0; round < mostRounds && bar >= lowestBar; {
		if err := ctx.Err(); err != nil {
			return nil, errors.Join(err, g.SaveUnfinished(corpus, run))
		}
		if addCategory(g, bar, random) {
			round++
		} else {
			bar /= 2
		}
		stage.Reach(round)
	}
	if round == 0 {
		run.Note("no cluster of sequences looks like a phrase; the text may be too small")
	}
	return g, nil
}

func addClasses(g *mdl.Grammar, corpus *readable.Corpus, tagger *classes.Model) {
	members := make([][][]int32, tagger.Count())
	for word := range corpus.Lexicon.Words {
		class := tagger.Classify(corpus.Lexicon.Words[word : word+1])[0]
		members[class] = append(members[class], []int32{int32(word)})
	}
	for _, words := range members {
		if len(words) > 1 {
			g.TryUnion(words...)
			g.Commit()
		}
	}
}

// addCategory takes the cluster that shortens the description most, of those that
// pass the filter. Working that out is slow, so it tries the few that cover most.
func addCategory(g *mdl.Grammar, bar float64, random *rand.Rand) (added bool) {
	const mostTries = 3
	s := newStream(g)
	clusters, f := s.cluster(s.commonest()), filter{s, bar, random, map[int]float64{}}
	slices.SortStableFunc(clusters, func(a, b []sequence) int { return cmp.Compare(symbolsSaved(b), symbolsSaved(a)) })
	var best [][]int32
	most, tries := 0.0, 0
	for _, cluster := range clusters {
		if symbolsSaved(cluster) == 0 || tries >= mostTries && best != nil {
			break
		}
		if !f.passes(cluster) {
			continue
		}
		var members [][]int32
		for _, q := range cluster {
			members = append(members, q.symbols)
		}
		tries++
		if saved := g.TryUnion(members...); saved > most {
			best, most = members, saved
		}
	}
	if best != nil {
		g.TryUnion(best...)
		g.Commit()
	}
	return best != nil
}

func symbolsSaved(cluster []sequence) (saved int) {
	for _, q := range cluster {
		saved += len(q.places) * (len(q.symbols) - 1)
	}
	return saved
}

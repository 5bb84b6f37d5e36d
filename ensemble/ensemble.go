// Package ensemble makes several models act as one: it averages their span
// posteriors and mixes their probabilities.
package ensemble

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/espalier-nlp/espalier/chart/span"
	"github.com/espalier-nlp/espalier/grammar"
	"github.com/espalier-nlp/espalier/internal/simd"
	"github.com/espalier-nlp/espalier/model"
	"github.com/espalier-nlp/espalier/tree"
)

// Member is what a model must do to join an ensemble.
type Member interface {
	model.Model
	model.Bracketer
	model.Scorer
	model.Generator
	model.Vocabulary
	model.Describer
	Rules() *grammar.Grammar
}

// Ensemble is one or more members of equal weight. Each names its categories
// in its own way, so labels come from the first.
type Ensemble struct{ members []Member }

// New joins members, of which there is at least one.
func New[M Member](members []M) *Ensemble {
	e := new(Ensemble)
	for _, member := range members {
		e.members = append(e.members, member)
	}
	return e
}

// Join makes one ensemble of the members of several.
func Join(ensembles []*Ensemble) *Ensemble {
	joined := new(Ensemble)
	for _, e := range ensembles {
		joined.members = append(joined.members, e.members...)
	}
	return joined
}

// Members is the number of members.
func (e *Ensemble) Members() int { return len(e.members) }

// Rules lists those of one member.
func (e *Ensemble) Rules(member int) *grammar.Grammar { return e.members[member].Rules() }

// Store saves each member in a folder of its own.
func (e *Ensemble) Store(into model.Archive) error {
	for i, member := range e.members {
		if err := member.Store(into.Member(i)); err != nil {
			return err
		}
	}
	return into.Put("members", len(e.members))
}

// Load reads what Store saved, using load for each member.
func Load[M Member](from model.Archive, load func(model.Archive) (M, error)) (*Ensemble, error) {
	count, err := from.Get[int]("members")
	if err != nil {
		return nil, err
	}
	if count < 1 {
		return nil, errors.New("the ensemble has no members")
	}
	var members []M
	for i := range count {
		member, err := load(from.Member(i))
		if err != nil {
			return nil, err
		}
		members = append(members, member)
	}
	return New(members), nil
}

// Posteriors averages those of the members.
func (e *Ensemble) Posteriors(tokens []string) *span.Table {
	mean := span.NewTable(len(tokens))
	for _, member := range e.members {
		simd.AddScaled(mean.Values(), member.Posteriors(tokens).Values(), 1/float32(len(e.members)))
	}
	return mean
}

// Decode leaves the tree and its labels to the first member.
func (e *Ensemble) Decode(tokens []string, posteriors *span.Table) *tree.Node {
	return e.members[0].Decode(tokens, posteriors)
}

// Score is the mean of the members' probabilities.
func (e *Ensemble) Score(tokens []string) model.Score {
	scores := make([]model.Score, len(e.members))
	for i, member := range e.members {
		scores[i] = member.Score(tokens)
	}
	best := slices.MaxFunc(scores, func(a, b model.Score) int { return cmp.Compare(a.LogProb, b.LogProb) })
	if best.Status != model.OK {
		return best
	}
	var relative float64
	for _, score := range scores {
		relative += math.Exp(score.LogProb - best.LogProb)
	}
	best.LogProb += math.Log(relative / float64(len(scores)))
	return best
}

// Generate samples from the mixture that Score measures.
func (e *Ensemble) Generate(random *rand.Rand, maxTokens int) *tree.Node {
	member := random.IntN(len(e.members))
	sampled := e.members[member].Generate(random, maxTokens)
	if sampled == nil || member == 0 {
		return sampled
	}
	// Another member's labels would mean something else to the reader.
	tokens := sampled.Words()
	if len(tokens) > model.MaxTokens {
		return e.Parse(tokens).Tree
	}
	phrases := span.NewTable(len(tokens))
	for _, bracket := range sampled.Brackets() {
		phrases.From(bracket.Start)[bracket.End] = 1
	}
	return e.Decode(tokens, phrases)
}

// Knows reports whether any member knows the token.
func (e *Ensemble) Knows(token string) bool {
	return slices.ContainsFunc(e.members, func(member Member) bool { return member.Knows(token) })
}

// Describe presents the member that gives the labels.
func (e *Ensemble) Describe() model.Description {
	description := e.members[0].Describe()
	if len(e.members) > 1 {
		description.Facts = append(description.Facts, model.Fact{
			Name: "grammars", Value: fmt.Sprintf("%d; all choose the brackets, the first gives the labels", len(e.members)),
		})
	}
	return description
}

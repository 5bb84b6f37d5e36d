package espalier

import (
	"cmp"
	"fmt"
	"iter"
	"math/rand/v2"

	"github.com/espalier-nlp/espalier/corpus"
	"github.com/espalier-nlp/espalier/model"
)

// DefaultGenerateLength is the longest sentence generated, in tokens, unless
// [GenerateOptions] says otherwise.
const DefaultGenerateLength = 40

// maxAttempts bounds the search for one sentence that is short enough, so that
// sampling ends even under a grammar whose derivations seldom do.
const maxAttempts = 100_000

// GenerateOptions say what to sample.
type GenerateOptions struct {
	Count     int
	Seed      uint64
	MaxLength int // in tokens; 0 for DefaultGenerateLength
}

// Sample is a generated sentence with its tree; Line counts the samples from 1.
// The words of a model over tags are tags.
type Sample struct {
	corpus.Sentence
	Discarded int // derivations thrown away before this one for being too long
}

// Generate samples sentences from the model's distribution over those within
// the length limit. The same seed gives the same sentences.
func (m *Model) Generate(options GenerateOptions) iter.Seq2[Sample, error] {
	return func(yield func(Sample, error) bool) {
		if err := m.Need(Generating); err != nil {
			yield(Sample{}, err)
			return
		}
		random := rand.New(rand.NewPCG(options.Seed, 0))
		for i := range options.Count {
			sample, err := m.sample(random, cmp.Or(options.MaxLength, DefaultGenerateLength))
			sample.Line = i + 1
			if !yield(sample, err) || err != nil {
				return
			}
		}
	}
}

func (m *Model) sample(random *rand.Rand, maxLength int) (Sample, error) {
	generator := m.learned.(model.Generator)
	for attempt := range maxAttempts {
		if root := generator.Generate(random, maxLength); root != nil {
			sentence := corpus.Sentence{Tokens: root.Words(), Tree: root}
			if m.manifest.Tags {
				sentence.Tags = sentence.Tokens
			}
			return Sample{Sentence: sentence, Discarded: attempt}, nil
		}
	}
	return Sample{}, fmt.Errorf("none of %d samples was within the length limit of %d; raise --max-length", maxAttempts, maxLength)
}

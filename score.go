package espalier

import (
	"errors"
	"fmt"

	"github.com/espalier-nlp/espalier/corpus"
	"github.com/espalier-nlp/espalier/ensemble"
	"github.com/espalier-nlp/espalier/model"
)

// Score returns the probability of the sentence, summed over its trees.
func (m *Model) Score(sentence corpus.Sentence) (model.Score, error) {
	symbols, err := m.symbolsFor(Scoring, sentence)
	if err != nil {
		return model.Score{}, err
	}
	return m.learned.(model.Scorer).Score(symbols), nil
}

// Predict returns the probability of the sentence word by word.
func (m *Model) Predict(sentence corpus.Sentence, detail model.Detail) (model.Prediction, error) {
	symbols, err := m.symbolsFor(Scoring, sentence)
	if err != nil {
		return model.Prediction{}, err
	}
	return m.learned.(model.Predictor).Predict(symbols, detail), nil
}

// Mixture is a model and an n-gram model that read the same sentences. It is safe
// for concurrent use.
type Mixture struct {
	parts ensemble.Mixture
	tags  bool
}

// MixWith pairs the model with one that the method ngram made.
func (m *Model) MixWith(other *Model) (*Mixture, error) {
	if err := m.Need(Scoring); err != nil {
		return nil, err
	}
	ngram, isNGram := other.learned.(ensemble.NGram)
	switch {
	case !isNGram:
		return nil, fmt.Errorf("its method is %s; a mixture takes a model from 'espalier induce --method ngram'", other.method.Name)
	case m.manifest.Tags != other.manifest.Tags:
		return nil, errors.New("one of the two models is over tags and the other over words; give --tags to both or to neither")
	case m.manifest.Splitting.Characters != other.manifest.Splitting.Characters && m.method.Kind != Written:
		return nil, errors.New("one of the two models is over characters and the other over words; give --from chars to both or to neither")
	}
	return &Mixture{ensemble.Mixture{Model: m.learned.(model.Predictor), NGram: ngram}, m.manifest.Tags}, nil
}

// Compare has both parts read a sentence. An [ensemble.Mixer] mixes the results.
func (m *Mixture) Compare(sentence corpus.Sentence) (ensemble.Comparison, error) {
	symbols, err := symbolsOf(sentence, m.tags)
	if err != nil {
		return ensemble.Comparison{}, err
	}
	return m.parts.Compare(symbols), nil
}

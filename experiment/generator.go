package experiment

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/espalier-nlp/espalier"
	"github.com/espalier-nlp/espalier/corpus"
	"github.com/espalier-nlp/espalier/eval"
	"github.com/espalier-nlp/espalier/internal/fit"
	"github.com/espalier-nlp/espalier/model"
	"github.com/espalier-nlp/espalier/tree"
)

// Generator is the protocol of a [Judge].
const Generator eval.Protocol = "generator"

// DefaultSamples gives a precision whose standard error is at most 1.6 points.
const DefaultSamples = 1000

// drawsPerSample ends the search for new sentences in a model that has few.
const drawsPerSample = 20

// Judge measures a model as a generator of a language (Solan, Horn, Ruppin and
// Edelman 2005, "Unsupervised Learning of Natural Languages"). Sentences of
// Train are left out of both measures, or memorising would score well.
type Judge struct {
	HeldOut []corpus.Sentence
	Train   []corpus.Sentence
	Teacher *espalier.Model // the true grammar; nil to measure recall alone
	Samples int             // new sentences to generate; 0 for DefaultSamples
	Seed    uint64
	Threads int // 0 for all cores
}

// Verdict is what a Judge finds. A share of nothing is nil.
type Verdict struct {
	Protocol eval.Protocol `json:"protocol"`

	Recall    *eval.Percent `json:"recall"`    // Accepted, of Sentences
	Sentences int           `json:"sentences"` // held out, and not in the training text
	Accepted  int           `json:"accepted"`  // by the model's own grammar
	Seen      int           `json:"seen"`      // held out, but in the training text

	Precision   *eval.Percent `json:"precision"`   // Grammatical, of Generated
	Generated   int           `json:"generated"`   // and not in the training text
	Grammatical int           `json:"grammatical"` // those that the teacher accepts
	Repeated    int           `json:"repeated"`    // generated, but in the training text

	// The sentences that lower recall, and precision.
	Missed        []string `json:"missed,omitempty"`
	Ungrammatical []string `json:"ungrammatical,omitempty"`
}

// Measure finds the model's recall and, given a teacher, its precision.
func (j Judge) Measure(ctx context.Context, m *espalier.Model) (verdict Verdict, err error) {
	verdict.Protocol = Generator
	known := textOf(j.Train, m)
	var fresh []corpus.Sentence
	for _, sentence := range j.HeldOut {
		if !known.has(sentence) {
			fresh = append(fresh, sentence)
		}
	}
	if verdict.Missed, err = j.refusedBy(ctx, m, fresh); err != nil {
		return verdict, err
	}
	verdict.Sentences, verdict.Accepted, verdict.Seen = len(fresh), len(fresh)-len(verdict.Missed), len(j.HeldOut)-len(fresh)
	verdict.Recall = shareOf(verdict.Accepted, verdict.Sentences)
	if j.Teacher == nil {
		return verdict, nil
	}

	generated, repeated, err := known.generateOthers(ctx, m, cmp.Or(j.Samples, DefaultSamples), j.Seed)
	if err != nil {
		return verdict, err
	}
	if verdict.Ungrammatical, err = j.refusedBy(ctx, j.Teacher, generated); err != nil {
		return verdict, fmt.Errorf("the teacher: %w", err)
	}
	verdict.Generated, verdict.Grammatical, verdict.Repeated = len(generated), len(generated)-len(verdict.Ungrammatical), repeated
	verdict.Precision = shareOf(verdict.Grammatical, verdict.Generated)
	return verdict, nil
}

func shareOf(part, whole int) *eval.Percent {
	if whole == 0 {
		return nil
	}
	return new(eval.Share(part, whole))
}

func (j Judge) refusedBy(ctx context.Context, m *espalier.Model, sentences []corpus.Sentence) (refused []string, _ error) {
	scores, err := forEach(ctx, model.Run{Threads: j.Threads}, sentences, m.Score)
	for i, score := range scores {
		if score.Status != model.OK {
			refused = append(refused, strings.Join(sentences[i].Tokens, " "))
		}
	}
	return refused, err
}

// forEach answers every sentence, on the run's threads.
func forEach[T any](ctx context.Context, run model.Run, sentences []corpus.Sentence, answer func(corpus.Sentence) (T, error)) ([]T, error) {
	const chunkSize = 8
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	answers, stage := make([]T, len(sentences)), run.Begin("parsing", len(sentences))
	var first error
	err := fit.InOrder(ctx, run, (len(sentences)+chunkSize-1)/chunkSize, func() *error { return new(error) },
		func(chunk int, failure *error) {
			for i := chunk * chunkSize; i < min((chunk+1)*chunkSize, len(sentences)) && *failure == nil; i++ {
				answers[i], *failure = answer(sentences[i])
			}
		},
		func(failure *error) {
			if first = *failure; first != nil {
				cancel()
			}
			stage.Add(chunkSize)
		})
	return answers, cmp.Or(first, err)
}

// text is a set of sentences, told apart as a model tells them.
type text struct {
	keys           map[string]bool
	tags, keepCase bool
}

func textOf(sentences []corpus.Sentence, m *espalier.Model) text {
	made := m.Manifest()
	t := text{map[string]bool{}, made.Tags, made.Options.KeepCase || m.Method().Kind == espalier.Written}
	for _, sentence := range sentences {
		t.keys[t.key(sentence)] = true
	}
	return t
}

func (t text) key(sentence corpus.Sentence) string {
	symbols := sentence.Tokens
	if t.tags {
		symbols = sentence.Tags
	}
	key := tree.Unescape(strings.Join(symbols, " "))
	if t.keepCase {
		return key
	}
	return strings.ToLower(key)
}

func (t text) has(sentence corpus.Sentence) bool { return t.keys[t.key(sentence)] }

// generateOthers samples up to count sentences that are not in the text, and
// counts the samples that were.
func (t text) generateOthers(ctx context.Context, m *espalier.Model, count int, seed uint64) (others []corpus.Sentence, repeated int, _ error) {
	for sample, err := range m.Generate(espalier.GenerateOptions{Count: drawsPerSample * count, Seed: seed}) {
		if err := cmp.Or(err, ctx.Err()); err != nil {
			return nil, 0, err
		}
		if t.has(sample.Sentence) {
			repeated++
		} else if others = append(others, sample.Sentence); len(others) == count {
			break
		}
	}
	return others, repeated, nil
}

// Sheet mixes count sentences of a real text with as many that a model generates
// and the text lacks, for people to rate blind. There may be fewer of each.
func Sheet(ctx context.Context, m *espalier.Model, authentic []corpus.Sentence, count int, seed uint64) (eval.Sheet, error) {
	if m.Manifest().Tags {
		return nil, errors.New("the model generates tags, which people cannot rate; make it without --tags")
	}
	// Some to spare, since the sheet has no sentence twice.
	generated, _, err := textOf(authentic, m).generateOthers(ctx, m, 5*count, seed)
	if err != nil {
		return nil, err
	}
	separator := " "
	if m.Manifest().Splitting.Characters {
		separator = ""
	}
	return eval.NewSheet(authentic, generated, separator, count, seed)
}

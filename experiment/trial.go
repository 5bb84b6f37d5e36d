package experiment

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/espalier-nlp/espalier"
	"github.com/espalier-nlp/espalier/corpus"
	"github.com/espalier-nlp/espalier/eval"
	"github.com/espalier-nlp/espalier/model"
)

// folds is into how many parts the gold trees are cut where a supervised method
// has no others, so that it never parses a sentence that it learned from.
const folds = 5

// trial is one contestant under one seed.
type trial struct {
	*comparison
	contestant
	protocols []eval.Protocol

	scores            map[Measure]eval.Percent
	notes             []string
	learning, testing time.Duration
}

func (t *trial) perform(ctx context.Context) error {
	parts := 1
	if t.method.Kind == espalier.Supervised && !t.heldOut {
		if parts = min(folds, len(t.test)); parts < 2 {
			return errors.New("one sentence is too few both to learn from and to score; give --train")
		}
		t.notes = append(t.notes, fmt.Sprintf("cross-validated in %d parts, having no other trees to learn from", parts))
	}
	var parses []model.Parse
	for part := range parts {
		// Runs of sentences, so that few articles are on both sides.
		start, end, train := part*len(t.test)/parts, (part+1)*len(t.test)/parts, t.train
		if parts > 1 {
			train = slices.Concat(t.test[:start], t.test[end:])
		}
		started := time.Now()
		learned, err := t.learn(ctx, train)
		if err != nil {
			return err
		}
		t.learning += time.Since(started)

		started = time.Now()
		if slices.Contains(t.protocols, Generator) {
			if err := t.judge(ctx, learned); err != nil {
				return err
			}
		}
		if !slices.Equal(t.protocols, []eval.Protocol{Generator}) {
			more, err := forEach(ctx, t.run, t.test[start:end], learned.Parse)
			if err != nil {
				return err
			}
			parses = append(parses, more...)
		}
		t.testing += time.Since(started)
	}
	return t.score(parses)
}

func (t *trial) learn(ctx context.Context, train []corpus.Sentence) (*espalier.Model, error) {
	sentences := func(yield func(corpus.Sentence, error) bool) {
		for _, sentence := range train {
			if !yield(sentence, nil) {
				return
			}
		}
	}
	run := espalier.Run{Threads: t.run.Threads, Progress: t.run.Progress}
	if t.method.Kind == espalier.Supervised {
		return espalier.Train(ctx, sentences, t.options, run)
	}
	return espalier.Induce(ctx, sentences, t.options, run)
}

func (t *trial) judge(ctx context.Context, learned *espalier.Model) error {
	judge := Judge{HeldOut: t.test, Train: t.train, Teacher: t.Teacher, Samples: t.Samples, Seed: t.options.Seed, Threads: t.run.Threads}
	verdict, err := judge.Measure(ctx, learned)
	if err != nil {
		return err
	}
	if verdict.Recall != nil {
		t.scores[Recall] = *verdict.Recall
	} else {
		t.notes = append(t.notes, "no recall, since the training text has every gold sentence")
	}
	if verdict.Precision != nil {
		t.scores[Precision] = *verdict.Precision
	} else if t.Teacher != nil {
		t.notes = append(t.notes, "no precision, since it generates only sentences of the training text")
	}
	return nil
}

func (t *trial) score(parses []model.Parse) error {
	predicted := make([]corpus.Sentence, len(parses))
	for i, parse := range parses {
		predicted[i] = corpus.Sentence{}.WithTree(parse.Tree)
		if predicted[i].Dependencies = parse.Dependencies; parse.Dependencies != nil {
			predicted[i].Tokens = t.test[i].Tokens
		} else if t.method.Kind == espalier.Supervised && t.rules != nil {
			predicted[i].Dependencies = t.rules.Dependencies(predicted[i].Tree)
		}
	}
	for _, protocol := range t.protocols {
		if protocol == Generator {
			continue
		}
		values, err := t.scoresUnder(protocol, predicted)
		if err != nil {
			return err
		}
		for i, measure := range measuresOf(protocol) {
			t.scores[measure] = values[i]
		}
	}
	return nil
}

// scoresUnder returns the values of the protocol's measures.
func (m *material) scoresUnder(protocol eval.Protocol, predicted []corpus.Sentence) ([]eval.Percent, error) {
	switch protocol {
	case eval.Evalb:
		report, err := eval.Labels(m.test, predicted, eval.LabelOptions{})
		return []eval.Percent{report.F1}, err
	case eval.Attachment:
		report, err := eval.Attachments(m.gold, predicted, eval.Options{})
		return []eval.Percent{report.Directed, report.Undirected}, err
	case eval.Classes:
		report, err := eval.WordClasses(m.gold, predicted, eval.Options{})
		return []eval.Percent{report.ManyToOne, report.VMeasure}, err
	}
	trees, err := eval.Trees(predicted)
	if err != nil {
		return nil, err
	}
	report, err := eval.Spans(m.trees, trees, eval.Options{Protocol: protocol})
	return []eval.Percent{report.Headline(protocol)}, err
}

package espalier

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"reflect"

	"github.com/espalier-nlp/espalier/model"
)

// ErrNoSentences says that there was no text to learn from.
var ErrNoSentences = errors.New("there are no sentences to learn from")

// ErrCannotResume says that Run.Resume is not a checkpoint of this work.
var ErrCannotResume = errors.New("cannot resume")

// Induce learns a model from the words of sentences; it ignores their trees. It
// reads options.Brackets and then the sentences, each once and to the end,
// before it starts to learn. If ctx is cancelled while it learns, it takes a
// checkpoint and returns the context's error.
func Induce(ctx context.Context, sentences Sentences, options Options, run Run) (*Model, error) {
	method, err := options.method(Unsupervised)
	if err != nil {
		return nil, err
	}
	if err := cmp.Or(run.check(), options.CheckShard(run.Shard)); err != nil {
		return nil, err
	}
	if options.Grammar != nil {
		if err := options.Grammar.Check(); err != nil {
			return nil, err
		}
	}
	text, err := readText(ctx, sentences, method, options)
	if err != nil {
		return nil, err
	}

	blank, err := text.blank(method, options)
	if err != nil {
		return nil, err
	}
	learning := run.forLearner()
	blank.manifest.Shard, learning.Shard = run.Shard, run.Shard
	if run.Checkpoint != nil {
		learning.Checkpoint = func(sofar model.Model, state model.Archive) error {
			return run.Checkpoint(blank.holding(sofar, &state))
		}
	}
	if run.Resume != nil {
		if err := run.Resume.leadsTo(blank.manifest); err != nil {
			return nil, err
		}
		learning.Resume = run.Resume.resume
	}
	learned, err := method.induce(ctx, &text.Text, blank.manifest.Options, learning)
	if err != nil {
		return nil, err
	}
	return blank.holding(learned, nil), nil
}

// leadsTo says why m is not a checkpoint on the way to the model described.
func (m *Model) leadsTo(goal Manifest) error {
	made := m.manifest
	switch {
	case m.resume == nil:
		return fmt.Errorf("%w: the model is not a checkpoint", ErrCannotResume)
	case !sameOptions(made, goal):
		return fmt.Errorf("%w: the checkpoint was made with other options (%s)", ErrCannotResume, m.Flags())
	case made.Shard != goal.Shard && goal.Grammar == "": // the shards of a pass of EM share their start
		return fmt.Errorf("%w: the checkpoint was made with another --shard, or none", ErrCannotResume)
	case made.Corpus != goal.Corpus:
		return fmt.Errorf("%w: the checkpoint was made from another text (%d sentences, %d tokens)",
			ErrCannotResume, made.Corpus.Sentences, made.Corpus.Tokens)
	}
	return nil
}

func sameOptions(a, b Manifest) bool {
	a.Options.Grammar, b.Options.Grammar = nil, nil // a file holds only its digest
	return a.Method == b.Method && reflect.DeepEqual(a.Options, b.Options) && a.Tags == b.Tags && a.Grammar == b.Grammar
}

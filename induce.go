package espalier

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"reflect"

	"github.com/espalier-nlp/espalier/corpus"
	"github.com/espalier-nlp/espalier/internal/modelfile"
	"github.com/espalier-nlp/espalier/lexicon"
	"github.com/espalier-nlp/espalier/model"
	"github.com/espalier-nlp/espalier/tree"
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

	manifest := text.manifest(method, options)
	learning := run.forLearner()
	manifest.Shard, learning.Shard = run.Shard, run.Shard
	if run.Checkpoint != nil {
		learning.Checkpoint = func(sofar model.Model, state model.Archive) error {
			return run.Checkpoint(&Model{manifest: manifest, method: method, learned: sofar, resume: &state})
		}
	}
	if run.Resume != nil {
		if err := run.Resume.leadsTo(manifest); err != nil {
			return nil, err
		}
		learning.Resume = run.Resume.resume
	}
	learned, err := method.induce(ctx, &text.Text, manifest.Options, learning)
	if err != nil {
		return nil, err
	}
	manifest.Finished = true
	return &Model{manifest: manifest, method: method, learned: learned}, nil
}

func (r Run) forLearner() model.Run {
	return model.Run{Threads: r.Threads, Progress: r.Progress, CheckpointEvery: r.CheckpointEvery}
}

// trainingText gathers what is kept of a stream of sentences.
type trainingText struct {
	lexicon.Text
	observer corpus.Observer
}

func readText(ctx context.Context, sentences Sentences, method Method, options Options) (*trainingText, error) {
	text := &trainingText{Tagged: options.Tags}
	if options.Tags && method.Takes(Direction) {
		text.Words = new(lexicon.Text) // tags do not show which way a language runs
	}
	if options.Brackets != nil {
		if err := text.read(ctx, options.Brackets, true); err != nil {
			return nil, err
		}
	}
	if err := text.read(ctx, sentences, false); err != nil {
		return nil, err
	}
	if text.Len() == 0 {
		return nil, ErrNoSentences
	}
	return text, nil
}

func (t *trainingText) manifest(method Method, options Options) Manifest {
	manifest := Manifest{
		Method:    method.Name,
		Options:   options.forLearner(method),
		Tags:      options.Tags,
		XPOS:      options.XPOS,
		Corpus:    modelfile.Corpus{Digest: t.Digest(), Sentences: t.Len(), Tokens: t.Tokens()},
		Splitting: t.observer.Splitting(),
	}
	manifest.Splitting.Characters = options.Characters
	if options.Grammar != nil {
		manifest.Grammar = fmt.Sprintf("%x", sha256.Sum256([]byte(options.Grammar.String())))
	}
	return manifest
}

func (t *trainingText) read(ctx context.Context, sentences Sentences, withPhrases bool) error {
	for sentence, err := range sentences {
		if err != nil {
			return err
		}
		if err := ctx.Err(); err != nil {
			return err
		}
		symbols, err := symbolsOf(sentence, t.Tagged)
		if err != nil {
			return err
		}
		var phrases []tree.Span
		if withPhrases {
			phrases = innerPhrases(sentence)
		}
		t.Add(symbols, phrases)
		if t.Words != nil {
			t.Words.Add(sentence.Tokens, nil)
		}
		t.observer.Add(sentence.Tokens)
	}
	return nil
}

// innerPhrases leaves out single words and the whole, which no span can cross.
func innerPhrases(sentence corpus.Sentence) (phrases []tree.Span) {
	for _, bracket := range sentence.Tree.Brackets() {
		if 1 < bracket.Len() && bracket.Len() < len(sentence.Tokens) {
			phrases = append(phrases, bracket.Span)
		}
	}
	return phrases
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

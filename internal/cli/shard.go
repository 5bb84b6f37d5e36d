package cli

import (
	"errors"
	"os"

	"github.com/spf13/cobra"

	"github.com/espalier-nlp/espalier"
	"github.com/espalier-nlp/espalier/corpus"
	"github.com/espalier-nlp/espalier/model"
)

type shardFlag struct{ *model.Shard }

func addShardFlag(command *cobra.Command, shard *model.Shard, usage string) {
	command.Flags().Var(shardFlag{shard}, "shard", usage)
	markAsTuning(command.Flags(), "shard")
}

func (f shardFlag) String() string { return "" }
func (f shardFlag) Type() string   { return "I/N" }

func (f shardFlag) Set(text string) (err error) {
	*f.Shard, err = model.ParseShard(text)
	return err
}

// needFiles refuses input that cannot be read twice, or by several machines.
func needFiles(paths []string) error {
	errStream := errors.New("shards need their text in a file, not on standard input or in a pipe")
	for _, path := range paths {
		if info, err := os.Stat(path); path == standardInput || err == nil && info.Mode()&(os.ModeNamedPipe|os.ModeCharDevice) != 0 {
			return errStream
		}
	}
	if len(paths) == 0 {
		return errStream
	}
	return nil
}

// findBlock counts the sentences, and narrows the input to a shard's run of them,
// so that the shards' outputs only need to be put end to end.
func (a *app) findBlock(in *input, shard model.Shard, paths []string) error {
	counting, total := *in, 0
	for _, err := range a.sentences(&counting, paths...) {
		if err != nil {
			return err
		}
		total++
	}
	first, end := shard.Block(total)
	in.announced, in.block = counting.announced, &block{first, end}
	return nil
}

// block is the sentences from first up to end, counting from 0.
type block struct{ first, end int }

func (b *block) of(sentences espalier.Sentences) espalier.Sentences {
	if b == nil {
		return sentences
	}
	return func(yield func(corpus.Sentence, error) bool) {
		at := 0
		for sentence, err := range sentences {
			if at >= b.end || (at >= b.first || err != nil) && !yield(sentence, err) {
				return
			}
			at++
		}
	}
}

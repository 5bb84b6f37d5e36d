package cli

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/espalier-nlp/espalier"
	"github.com/espalier-nlp/espalier/corpus"
	"github.com/espalier-nlp/espalier/model"
)

// maxNext is more words than most vocabularies hold.
const maxNext = 1_000_000

// scoring is one call of the score command.
type scoring struct {
	*app
	model      *espalier.Model
	input      input
	format     string
	perWord    bool
	next       int
	perplexity bool
	mixing     mixing

	total perplexityReport
}

func (a *app) scoreCommand() *cobra.Command {
	s := &scoring{app: a}
	command := &cobra.Command{
		Use:   "score MODEL [FILE]",
		Short: "Give each sentence its log probability",
		Long: `Give each sentence the natural logarithm of its probability, over all its trees.
To a learned model, a word that it has never met is marked, and pays for its
spelling. Surprisal and entropy are in bits.

` + modelHelp(),
		Example: `  espalier score book.esp pairs.txt > scores.tsv
  echo 'The cat sat on the mat.' | espalier score book.esp --to jsonl
  echo 'the mare led past the gate sank' | espalier score example:garden-path --next 3
  espalier score book.esp dev.txt --mix ngram.esp --perplexity`,
		Args: arguments(1, 2),
		RunE: func(command *cobra.Command, args []string) error {
			s.mixing.fixed = command.Flags().Changed("mix-weight")
			return s.run(args)
		},
	}
	s.input.addFlags(command)
	s.input.addTagsFlag(command)
	flags := command.Flags()
	choiceFlag(command, flags, &s.format, "to", toTSV, "the output's format", toTSV, toJSONL)
	flags.BoolVar(&s.perWord, "per-word", false, "give the surprisal of each token and of the end, and the entropy before it")
	flags.Var(&count{&s.next, 1, maxNext}, "next", "as --per-word, and list the N likeliest words at each place")
	flags.BoolVar(&s.perplexity, "perplexity", false, "print only the perplexity of the whole input")
	flags.StringVar(&s.mixing.path, "mix", "", "mix, word by word, with the n-gram `MODEL`")
	flags.Float64Var(&s.mixing.weight, "mix-weight", 0, "the first model's share `W` of the mixture (default: learned from the words so far)")
	flags.StringVar(&s.mixing.heldOut, "mix-fit", "", "take the share under which the sentences in `FILE` are likeliest")
	markAsTuning(flags, "mix-weight", "mix-fit")
	return command
}

func (s *scoring) run(args []string) (err error) {
	s.perWord = s.perWord || s.next > 0
	if err := s.checkCall(); err != nil {
		return wrongCall{err}
	}
	if s.model, err = s.loadReader(args, &s.input, espalier.Scoring); err != nil {
		return err
	}
	header, answer := "", s.answer
	switch {
	case s.format != toTSV || s.perplexity:
	case s.perWord:
		header = s.wordHeader()
	default:
		header = scoreHeader
	}
	if s.mixing.path != "" {
		if err := s.prepareMixture(); err != nil {
			return err
		}
		answer = s.answerMixed
	}
	if err := s.answerEach(s.model, &s.input, args[1:], header, answer); err != nil {
		return err
	}
	if s.mixing.path != "" {
		return s.reportMixture()
	}
	if s.perplexity {
		return s.reportPerplexity()
	}
	return nil
}

func (s *scoring) checkCall() error {
	switch mix := s.mixing; {
	case s.perplexity && s.perWord:
		return errors.New("--perplexity prints no records, so it does not go with --per-word or --next")
	case mix.path == "" && (mix.fixed || mix.heldOut != ""):
		return errors.New("--mix-weight and --mix-fit need --mix MODEL")
	case mix.fixed && mix.heldOut != "":
		return errors.New("give --mix-weight or --mix-fit, not both")
	case mix.fixed && !(0 < mix.weight && mix.weight < 1):
		return errors.New("--mix-weight takes a number above 0 and below 1")
	case mix.path != "" && s.next > 0:
		return errors.New("--next does not go with --mix; ask each model by itself")
	}
	return nil
}

func (s *scoring) answer(sentence corpus.Sentence, unknown []int) (answer, error) {
	var prediction model.Prediction
	var err error
	if s.perWord {
		prediction, err = s.model.Predict(sentence, model.Detail{Entropy: true, Next: s.next})
	} else {
		prediction.Score, err = s.model.Score(sentence)
	}
	if err != nil {
		return answer{}, err
	}
	if s.perplexity {
		return answer{inTurn: func() (answer, error) {
			s.total.add(prediction.Score, len(sentence.Tokens), len(unknown))
			return answer{status: prediction.Status, reason: prediction.Reason}, nil
		}}, nil
	}
	return s.recordFor(sentence, prediction, unknown)
}

package cli

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/espalier-nlp/espalier"
	"github.com/espalier-nlp/espalier/corpus"
	"github.com/espalier-nlp/espalier/draw"
	"github.com/espalier-nlp/espalier/internal/figure"
)

func (e *easel) spansCommand() *cobra.Command {
	in := input{required: true}
	var picked selection
	command := &cobra.Command{
		Use:   "spans MODEL [FILE]",
		Short: "Draw how likely each span of a sentence is to be a phrase",
		Long: `Draw a triangle for each sentence. A span's cell is in the row of its first word
and the column of its last, and is the darker the likelier it is to be a phrase.`,
		Example: `  echo 'Ines sees a pear near the wall' | espalier draw spans example:garden`,
		Args:    arguments(1, 2),
		RunE: e.run(func(args []string) error {
			m, err := e.loadReader(args, &in, espalier.Bracketing)
			if err != nil {
				return err
			}
			in.readFor(m)
			return picked.each(e.sentences(&in, args[1:]...), func(sentence corpus.Sentence) error {
				posteriors, err := m.Posteriors(sentence)
				if errors.Is(err, espalier.ErrTooLong) {
					return e.add(draw.Tree{Caption: fmt.Sprintf("line %d: %v", sentence.Line, err)})
				} else if err != nil {
					return err
				}
				parse, err := m.Parse(sentence)
				if err != nil {
					return err
				}
				triangle := figure.Triangle(sentence.Tokens, posteriors, parse.Tree)
				triangle.Caption = parse.Reason
				return e.add(triangle)
			})
		}),
	}
	in.addFlags(command)
	in.addTagsFlag(command)
	picked.addFlag(command)
	return command
}

func (e *easel) patternCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "pattern MODEL [CATEGORY...]",
		Short: "Draw what a category can stand for",
		Long: `Draw what each category of a grammar can stand for, or else its start symbol.
Dashed lines lead to alternatives, the likeliest first, and solid lines to the
parts of a sequence. <NP> is a category that is not opened at that place.`,
		Example: `  espalier draw pattern example:garden VP --to svg > vp.svg`,
		Args:    arguments(1, mostPictures),
		RunE: e.run(func(args []string) error {
			m, err := e.loadModel(args[:1])
			if err != nil {
				return err
			}
			categories := args[1:]
			if len(categories) == 0 {
				categories = []string{""}
			}
			var patterns []draw.Picture
			for _, category := range categories {
				pattern, err := figure.Pattern(m, category)
				if err != nil {
					return fmt.Errorf("%s: %w", args[0], err)
				}
				patterns = append(patterns, pattern)
			}
			return e.add(patterns...)
		}),
	}
}

func (e *easel) curveCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "curve TRACE...",
		Short: "Draw the learning curves that induce --trace wrote",
		Example: `  espalier induce text.txt --method inside-outside --trace em.tsv -o em.esp
  espalier draw curve em.tsv --to svg > em.svg`,
		Args: arguments(1, mostPictures),
		RunE: e.run(func(paths []string) error {
			var curve figure.Learning
			for _, path := range paths {
				prefix := ""
				if len(paths) > 1 {
					prefix = nameOf(path) + ", "
				}
				if err := readTrace(path, prefix, &curve); err != nil {
					return err
				}
			}
			return e.add(curve.Curves)
		}),
	}
}

func readTrace(path, prefix string, curve *figure.Learning) (err error) {
	file := os.Stdin
	if path != standardInput {
		if file, err = os.Open(path); err != nil {
			return fmt.Errorf("%s: %w", path, errors.Unwrap(err))
		}
		defer file.Close()
	}
	fault := &corpus.Error{File: nameOf(path), Problem: "this is not a line of a trace", Cure: "give a file that 'espalier induce --trace' wrote"}
	passes := 0
	for line, err := range corpus.Lines(file, fault.File) {
		if fault.Line++; err != nil {
			return err
		}
		cells := strings.Fields(line)
		if len(cells) == 0 || slices.Equal(cells, strings.Fields(traceHeader)) {
			continue
		}
		var start, iteration, sentences int
		var logLikelihood, bits float64
		if _, err := fmt.Sscanln(line, &start, &iteration, &logLikelihood, &bits, &sentences); err != nil {
			return fault
		}
		curve.Add(prefix, start, iteration, bits)
		passes++
	}
	if passes == 0 {
		fault.Line, fault.Problem = 0, "there are no passes in it"
		return fault
	}
	return nil
}

func (e *easel) growthCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "growth MODEL",
		Short:   "Draw how a treebank's rules and words grow with its size",
		Example: `  espalier draw growth pcfg.esp --to svg > growth.svg`,
		Args:    arguments(1, 1),
		RunE: e.run(func(args []string) error {
			m, err := e.loadModel(args, espalier.Describing)
			if err != nil {
				return err
			}
			description, err := m.Describe()
			if err != nil {
				return err
			}
			if len(description.Growth) == 0 {
				return fmt.Errorf("%s: the model has no growth curves; 'espalier train --method pcfg' makes them", args[0])
			}
			return e.add(figure.Growth(description.Growth)...)
		}),
	}
}

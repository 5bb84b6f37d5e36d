package cli

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/espalier-nlp/espalier"
	"github.com/espalier-nlp/espalier/corpus"
	"github.com/espalier-nlp/espalier/draw"
	"github.com/espalier-nlp/espalier/eval"
)

// easel is where the pictures of one call go.
type easel struct {
	*app
	format   draw.Format
	width    int
	pictures []draw.Picture // of a document, which is written once it is whole
}

// mostPictures bounds a document. Viewers give up long before.
const mostPictures = 20_000

func (e *easel) add(pictures ...draw.Picture) error {
	if e.format == draw.AsText {
		// Someone may be waiting at the other end of a pipe.
		return cmp.Or(draw.Write(e.out, e.format, cmp.Or(e.width, outputWidth()), pictures...), e.out.Flush())
	}
	if e.pictures = append(e.pictures, pictures...); len(e.pictures) > mostPictures {
		return fmt.Errorf("one document holds %d pictures at most; pick some with --sentences", mostPictures)
	}
	return nil
}

// run makes a command of a function that adds pictures.
func (e *easel) run(addPictures func(args []string) error) func(*cobra.Command, []string) error {
	return func(_ *cobra.Command, args []string) error {
		if err := addPictures(args); err != nil || e.format == draw.AsText {
			return err
		}
		return draw.Write(e.out, e.format, e.width, e.pictures...)
	}
}

func (a *app) drawCommand() *cobra.Command {
	e := &easel{app: a}
	in := input{required: true, KeepFailures: true}
	var picked selection
	var goldPath string
	var protocol eval.Protocol
	command := &cobra.Command{
		Use:   "draw [FILE]",
		Short: "Draw trees, dependencies and what a model knows",
		Long: `Draw the phrase trees or the dependencies in FILE, as text, as one SVG image, or as
a LaTeX document with a page for each. With --gold, draw each under its gold tree,
with ✗ on what is wrong and ○ on what is missing.`,
		Example: `  espalier draw dev.mrg --sentences 3,10-12
  espalier parse book.esp line.txt | espalier draw --to svg > tree.svg
  espalier draw dev.conllu --sentences 1 --to latex > arcs.tex
  espalier draw predicted.mrg --gold dev.mrg
  espalier draw pattern example:garden VP`,
		Args: arguments(0, 1),
	}
	command.RunE = e.run(func(args []string) error {
		path := append(args, standardInput)[0]
		if goldPath != "" {
			return e.drawAgainstGold(&in, goldPath, path, protocol, picked)
		}
		if protocol != "" {
			return wrongCall{errors.New("--protocol needs --gold")}
		}
		return picked.each(a.sentences(&in, path), func(sentence corpus.Sentence) error {
			picture, err := pictureOf(sentence)
			if err != nil {
				return err
			}
			return e.add(picture)
		})
	})
	in.addFlags(command)
	picked.addFlag(command)
	command.Flags().StringVar(&goldPath, "gold", "", "compare with the gold trees in `FILE`")
	choiceFlag(command, command.Flags(), &protocol, "protocol", "", "which brackets count against gold, as for eval (default sentence)", eval.Sentence, eval.Klein, eval.Evalb)
	command.AddCommand(e.spansCommand(), e.patternCommand(), e.curveCommand(), e.growthCommand())
	for _, drawing := range append(slices.Clone(command.Commands()), command) {
		choiceFlag(drawing, drawing.Flags(), &e.format, "to", draw.AsText, "the output's format", draw.AsText, draw.AsSVG, draw.AsLaTeX)
		drawing.Flags().Var(&count{&e.width, draw.MinWidth, 100_000}, "width", "the columns to fill; wider trees are cut into pieces (default: the terminal's for text, else no limit)")
	}
	return command
}

func pictureOf(sentence corpus.Sentence) (draw.Picture, error) {
	switch {
	case sentence.Dependencies != nil:
		return arcsOf(sentence), nil
	case sentence.Tree != nil:
		return draw.Tree{Root: sentence.Tree}, nil
	case len(sentence.Tokens) == 0:
		return draw.Tree{Caption: "no tree"}, nil
	}
	return nil, &corpus.Error{File: sentence.File, Line: sentence.Line, Problem: "the sentence has no tree to draw",
		Cure: "give Penn brackets or CoNLL-U, such as 'espalier parse' writes"}
}

func arcsOf(sentence corpus.Sentence) draw.Arcs {
	return draw.Arcs{Tokens: sentence.Tokens, Tags: sentence.Tags, Dependencies: sentence.Dependencies}
}

// selection is the sentences to draw, counted from 1. Empty, it takes them all.
type selection []stretch

type stretch struct{ first, last int }

func (s *selection) addFlag(command *cobra.Command) {
	command.Flags().Var(s, "sentences", "draw only these, counted from 1: 3,10-12")
}

func (s *selection) String() string { return "" }
func (s *selection) Type() string   { return "LIST" }

func (s *selection) Set(text string) error {
	for item := range strings.SplitSeq(text, ",") {
		from, to, isRange := strings.Cut(item, "-")
		if !isRange {
			to = from
		}
		var first, last int
		if atLeast(1, &first).Set(from) != nil || atLeast(first, &last).Set(to) != nil {
			return errors.New("give numbers from 1, and ranges that rise, such as 3,10-12")
		}
		*s = append(*s, stretch{first, last})
	}
	return nil
}

func (s selection) has(number int) bool {
	return s == nil || slices.ContainsFunc(s, func(r stretch) bool { return r.first <= number && number <= r.last })
}

// end is the last number that is picked, or 0 if all are.
func (s selection) end() (end int) {
	for _, r := range s {
		end = max(end, r.last)
	}
	return end
}

// within fails if a sentence is picked that the input does not have.
func (s selection) within(sentences int) error {
	if sentences < s.end() {
		return fmt.Errorf("there is no sentence %d; the input has %d", s.end(), sentences)
	}
	return nil
}

// each visits the picked sentences in the order of the input, and reads no
// further than the last.
func (s selection) each(sentences espalier.Sentences, visit func(corpus.Sentence) error) error {
	number := 0
	for sentence, err := range sentences {
		if number++; err == nil && s.has(number) {
			err = visit(sentence)
		}
		if err != nil || number == s.end() {
			return err
		}
	}
	return s.within(number)
}

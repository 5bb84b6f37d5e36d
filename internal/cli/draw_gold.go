package cli

import (
	"errors"
	"fmt"
	"slices"

	"github.com/espalier-nlp/espalier/corpus"
	"github.com/espalier-nlp/espalier/draw"
	"github.com/espalier-nlp/espalier/eval"
)

// drawAgainstGold reads both files whole, as eval does, to match their sentences.
func (e *easel) drawAgainstGold(in *input, goldPath, predictedPath string, protocol eval.Protocol, picked selection) error {
	if goldPath == standardInput && predictedPath == standardInput {
		return wrongCall{errors.New("only one of FILE and --gold can be standard input")}
	}
	gold, err := e.readDrawable(&input{required: true}, goldPath)
	if err != nil {
		return err
	}
	predicted, err := e.readDrawable(in, predictedPath)
	if err != nil {
		return err
	}
	predicted = corpus.FillBlankLines(predicted, len(gold))

	var pictures func(index int) []draw.Picture
	switch {
	case hasHeads(gold[0]) != slices.ContainsFunc(predicted, hasHeads):
		return fmt.Errorf("of %s and %s, one has dependencies and the other phrases; 'espalier convert' makes them alike", nameOf(goldPath), nameOf(predictedPath))
	case !hasHeads(gold[0]):
		pictures, err = phrasesAgainstGold(gold, predicted, protocol)
	case protocol != "":
		return wrongCall{errors.New("--protocol is for phrase trees, and these are dependencies")}
	default:
		pictures, err = arcsAgainstGold(gold, predicted)
	}
	if mismatch, ok := errors.AsType[*eval.Mismatch](err); ok {
		return fmt.Errorf("%s does not match %s: %w", placeOf(predictedPath, predicted, mismatch.Predicted), placeOf(goldPath, gold, mismatch.Gold), mismatch)
	} else if err != nil {
		return err
	}
	for index := range gold {
		if picked.has(index + 1) {
			if err := e.add(pictures(index)...); err != nil {
				return err
			}
		}
	}
	return picked.within(len(gold))
}

func (a *app) readDrawable(in *input, path string) ([]corpus.Sentence, error) {
	sentences, err := collect(a.sentences(in, path))
	for i := 0; i < len(sentences) && err == nil; i++ {
		_, err = pictureOf(sentences[i])
	}
	return sentences, err
}

func phrasesAgainstGold(gold, predicted []corpus.Sentence, protocol eval.Protocol) (func(int) []draw.Picture, error) {
	differences, err := eval.Differences(treesOf(gold), treesOf(predicted), eval.Options{Protocol: protocol})
	return func(index int) []draw.Picture {
		d := differences[index]
		upper, lower := draw.Tree{Root: d.Gold}, draw.Tree{Root: d.Predicted}
		upper.Caption, upper.Marks = marked(index, draw.Missing, d.Missing)
		if lower.Caption, lower.Marks = marked(index, draw.Wrong, d.Wrong); d.Predicted == nil {
			lower.Caption = fmt.Sprintf("%d. predicted: no tree", index+1)
		}
		return []draw.Picture{upper, lower}
	}, err
}

func arcsAgainstGold(gold, predicted []corpus.Sentence) (func(int) []draw.Picture, error) {
	differences, err := eval.ArcDifferences(gold, predicted, eval.Options{})
	return func(index int) []draw.Picture {
		d := differences[index]
		upper, lower := arcsOf(d.Gold), arcsOf(d.Predicted)
		upper.Caption, upper.Marks = marked(index, draw.Missing, d.Wrong)
		lower.Caption, lower.Marks = marked(index, draw.Wrong, d.Wrong)
		return []draw.Picture{upper, lower}
	}, err
}

// marked puts a mark wherever there is a fault, and counts them in a caption.
func marked(index int, mark draw.Mark, faults []bool) (caption string, marks []draw.Mark) {
	marks, count := make([]draw.Mark, len(faults)), 0
	for i, isFault := range faults {
		if isFault {
			marks[i] = mark
			count++
		}
	}
	format := map[draw.Mark]string{draw.Missing: "%d. gold: %d missing", draw.Wrong: "%d. predicted: %d wrong"}[mark]
	return fmt.Sprintf(format, index+1, count), marks
}

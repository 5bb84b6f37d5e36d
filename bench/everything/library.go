//go:build unix

package main

import (
	"context"
	"errors"
	"io"
	"os"
	"strconv"

	"github.com/espalier-nlp/espalier"
	"github.com/espalier-nlp/espalier/corpus"
	"github.com/espalier-nlp/espalier/draw"
	"github.com/espalier-nlp/espalier/eval"
	"github.com/espalier-nlp/espalier/experiment"
	"github.com/espalier-nlp/espalier/internal/fit"
	"github.com/espalier-nlp/espalier/model"
)

// callLibrary does a job as a user's program would. It is given the job's name, the
// effort and the values of the placeholders.
func callLibrary(args []string) error {
	j := findJob(args[0])
	return j.library(newCall(j, args[1], args[2:]))
}

func (c call) options() (espalier.Options, error) {
	options := espalier.Options{Seed: 1}
	err := options.Set("effort", c.effort)
	return options, err
}

func learnBy(learn func(context.Context, espalier.Sentences, espalier.Options, espalier.Run) (*espalier.Model, error)) func(call) error {
	return func(c call) error {
		options, err := c.options()
		if err != nil {
			return err
		}
		options.Method = c.method
		m, err := learn(context.Background(), stream(c.values[0], corpus.ReadOptions{}), options, espalier.Run{})
		if err != nil {
			return err
		}
		return espalier.Save(c.values[1], m)
	}
}

func stream(path string, options corpus.ReadOptions) espalier.Sentences {
	return func(yield func(corpus.Sentence, error) bool) {
		reader, err := corpus.Open(path, options)
		if err != nil {
			yield(corpus.Sentence{}, err)
			return
		}
		defer reader.Close()
		reader.All()(yield)
	}
}

func read(path string, options corpus.ReadOptions) (sentences []corpus.Sentence, _ error) {
	for sentence, err := range stream(path, options) {
		if err != nil {
			return nil, err
		}
		sentences = append(sentences, sentence)
	}
	return sentences, nil
}

// withModel loads the first value, and passes on the last.
func withModel(use func(*espalier.Model, string) error) func(call) error {
	return func(c call) error {
		m, err := espalier.Load(c.values[0])
		if err != nil {
			return err
		}
		return use(m, c.values[len(c.values)-1])
	}
}

func parse(m *espalier.Model, path string) error { return onEverySentence(m, path, m.Parse) }
func score(m *espalier.Model, path string) error { return onEverySentence(m, path, m.Score) }

func onEverySentence[Result any](m *espalier.Model, path string, work func(corpus.Sentence) (Result, error)) error {
	sentences, err := read(path, m.ReadOptions())
	errs := make([]error, len(sentences))
	_ = fit.Each(context.Background(), model.Run{}, len(sentences), func(i int) { _, errs[i] = work(sentences[i]) }) // never cancelled
	return errors.Join(append(errs, err)...)
}

func generate(m *espalier.Model, number string) error {
	count, err := strconv.Atoi(number)
	for _, err := range m.Generate(espalier.GenerateOptions{Count: count, Seed: 1}) {
		if err != nil {
			return err
		}
	}
	return err
}

func show(m *espalier.Model, _ string) error {
	_, err := m.Describe()
	return err
}

func export(m *espalier.Model, _ string) error {
	_, err := m.Export(io.Discard, espalier.ExportOptions{})
	return err
}

func merge(c call) error {
	first, err := espalier.Load(c.values[0])
	second, secondErr := espalier.Load(c.values[1])
	if err := errors.Join(err, secondErr); err != nil {
		return err
	}
	merged, err := espalier.Merge([]*espalier.Model{first, second}, espalier.Run{})
	if err != nil {
		return err
	}
	return espalier.Save(c.values[2], merged)
}

func convert(c call) error {
	writer, err := corpus.NewWriter(os.Stdout, corpus.WriteOptions{Format: corpus.CoNLLU})
	if err != nil {
		return err
	}
	for sentence, err := range stream(c.values[0], corpus.ReadOptions{}) {
		if err == nil {
			err = writer.Write(sentence)
		}
		if err != nil {
			return err
		}
	}
	return writer.Flush()
}

func evaluateSpans(c call) error {
	return evaluate(c, eval.Options{}, func(gold, predicted []corpus.Sentence, options eval.Options) (eval.Report, error) {
		goldTrees, err := eval.Trees(gold)
		predictedTrees, predictedErr := eval.Trees(predicted)
		if err := errors.Join(err, predictedErr); err != nil {
			return eval.Report{}, err
		}
		return eval.Spans(goldTrees, predictedTrees, options)
	})
}

func evaluateLabels(c call) error  { return evaluate(c, eval.LabelOptions{}, eval.Labels) }
func evaluateHeads(c call) error   { return evaluate(c, eval.Options{}, eval.Attachments) }
func evaluateClasses(c call) error { return evaluate(c, eval.Options{}, eval.WordClasses) }

func evaluate[Options, Report any](c call, options Options, measure func(gold, predicted []corpus.Sentence, options Options) (Report, error)) error {
	gold, err := read(c.values[0], corpus.ReadOptions{})
	predicted, predictedErr := read(c.values[1], corpus.ReadOptions{})
	if err = errors.Join(err, predictedErr); err == nil {
		_, err = measure(gold, predicted, options)
	}
	return err
}

func compare(c call) error {
	gold, err := read(c.values[0], corpus.ReadOptions{})
	options, optionsErr := c.options()
	if err = errors.Join(err, optionsErr); err == nil {
		_, err = experiment.Compare(context.Background(), gold, nil, experiment.Plan{Methods: []string{"classes", "yuret"}, Options: options, Seeds: []uint64{1}}, model.Run{})
	}
	return err
}

func drawTrees(c call) error {
	sentences, err := read(c.values[0], corpus.ReadOptions{})
	var pictures []draw.Picture
	for _, sentence := range sentences {
		pictures = append(pictures, draw.Tree{Root: sentence.Tree})
	}
	return errors.Join(err, draw.Write(os.Stdout, draw.AsSVG, 0, pictures...))
}

package cli

import (
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/espalier-nlp/espalier"
	"github.com/espalier-nlp/espalier/corpus"
	"github.com/espalier-nlp/espalier/grammar"
	"github.com/espalier-nlp/espalier/internal/modelfile"
	"github.com/espalier-nlp/espalier/model"
)

// The values of --to that are not corpus formats.
const (
	toJSONL = "jsonl"
	toTSV   = "tsv"
	toText  = "text"
)

func jsonLine(value any) ([]byte, error) {
	line, err := json.Marshal(value)
	return append(line, '\n'), err
}

func (a *app) printJSONLine(value any) error {
	line, err := jsonLine(value)
	a.out.Write(line)
	return err
}

// printJSON prints one document, laid out for reading.
func (a *app) printJSON(value any) error {
	if err := json.MarshalWrite(a.out, value, jsontext.WithIndent("  "), json.Deterministic(true)); err != nil {
		return err
	}
	return a.out.WriteByte('\n')
}

// loadModel loads the model named by the first argument of a command.
func (a *app) loadModel(args []string, needs ...espalier.Capability) (*espalier.Model, error) {
	path := args[0]
	loaded, err := espalier.Load(path)
	if errors.Is(err, modelfile.ErrNotModel) && len(args) > 1 {
		if _, otherErr := modelfile.ReadManifest(args[1]); otherErr == nil {
			return nil, wrongCall{fmt.Errorf("%w; name the model before the text", err)}
		}
	}
	if errors.Is(err, grammar.ErrNotGrammar) {
		return nil, fmt.Errorf("%w; if it is a text, 'espalier induce' makes a model of it", err)
	}
	if err != nil {
		return nil, err
	}
	for _, capability := range needs {
		if err := loaded.Need(capability); err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
	}
	if loaded.Method().Kind == espalier.Written {
		rules, err := loaded.Grammar()
		if err != nil {
			return nil, err
		}
		for _, warning := range rules.Warnings() {
			a.report.warn("%v", warning)
		}
	}
	if shard := loaded.Manifest().Shard; !shard.IsWhole() {
		a.report.warn("%s: this is only shard %v of a model; 'espalier merge' joins the shards", path, shard)
	} else if !loaded.Manifest().Finished {
		a.report.note("%s: this model is unfinished; 'espalier induce --resume' completes it", path)
	}
	return loaded, nil
}

// loadReader loads a model that is to read the input.
func (a *app) loadReader(args []string, in *input, needs espalier.Capability) (*espalier.Model, error) {
	loaded, err := a.loadModel(args, needs)
	switch {
	case err != nil || !in.tags || loaded.Manifest().Tags:
		return loaded, err
	case needs != espalier.Scoring && loaded.TakesTags():
		return loaded.KeepingTags(), nil
	case loaded.Method().Kind != espalier.Written:
		return nil, wrongCall{fmt.Errorf("%s learned from words, so it does not take --tags; learn again with --tags", args[0])}
	}
	return loaded.OverTags(), nil
}

// answer is the output for one sentence.
type answer struct {
	text   []byte
	status model.Status
	reason string // if the text has no room for it

	// inTurn, if set, gives the real answer. It is called in the order of the
	// input, for work that depends on the sentences before.
	inTurn func() (answer, error)
}

// answerFunc makes an answer. Unknown holds the positions of the tokens that the
// model has never met.
type answerFunc func(sentence corpus.Sentence, unknown []int) (answer, error)

// mostReasons keeps a large input's reasons from flooding standard error.
const mostReasons = 20

// answerEach writes an answer for each sentence of the input, in order, with
// the header before the first. Then it warns of sentences that were not ok, and
// of too many unknown words.
func (a *app) answerEach(m *espalier.Model, in *input, paths []string, header string, answerFor answerFunc) error {
	type answered struct {
		sentence corpus.Sentence
		unknown  []int
		answer
	}
	in.readFor(m)
	in.streamed = true
	if in.Format == "" && len(paths) == 0 && isTerminal(os.Stdin) && !m.Manifest().Tags && !in.NoProse {
		// A first line without marks would have all later ones left unsplit.
		in.Format = corpus.Prose
	}
	statuses, words, reasons := map[model.Status]int{}, newWordTally(m), 0

	err := inOrder(in.block.of(a.sentences(in, paths...)), a.workers(), a.out,
		func(sentence corpus.Sentence) (result answered, err error) {
			result = answered{sentence: sentence, unknown: m.Unknown(sentence)}
			result.answer, err = answerFor(sentence, result.unknown)
			return result, err
		},
		func(result answered) (err error) {
			if result.inTurn != nil {
				if result.answer, err = result.inTurn(); err != nil {
					return err
				}
			}
			if result.reason != "" {
				if reasons++; reasons <= mostReasons {
					a.report.warn("%s:%d: %s: %s", result.sentence.File, result.sentence.Line, result.status, result.reason)
				} else if reasons == mostReasons+1 {
					a.report.warn("no more reasons are shown; --to jsonl has them all")
				}
			}
			if len(statuses) == 0 {
				a.out.WriteString(header)
			}
			statuses[result.status]++
			words.add(result.sentence.Tokens, result.unknown)
			_, err = a.out.Write(result.text)
			return err
		})
	if err != nil {
		return err
	}
	if err := a.out.Flush(); err != nil {
		return err
	}
	for _, warning := range []string{statusWarning(statuses), words.warning()} {
		if warning != "" {
			a.report.warn("%s", warning)
		}
	}
	return nil
}

func statusWarning(statuses map[model.Status]int) string {
	var parts []string
	total := 0
	for _, status := range slices.Sorted(maps.Keys(statuses)) {
		total += statuses[status]
		if status != model.OK {
			parts = append(parts, fmt.Sprintf("%d %s", statuses[status], status))
		}
	}
	if parts == nil {
		return ""
	}
	return fmt.Sprintf("%d of %s not ok: %s", total-statuses[model.OK], counted(total, "sentence"), strings.Join(parts, ", "))
}

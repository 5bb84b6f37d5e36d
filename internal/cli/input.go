package cli

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/espalier-nlp/espalier"
	"github.com/espalier-nlp/espalier/corpus"
	"github.com/espalier-nlp/espalier/model"
)

const (
	standardInput     = "-"
	standardInputName = "stdin"
)

// input is the files that a command reads, and how.
type input struct {
	corpus.ReadOptions
	// required makes a lone file without sentences an error, not a warning.
	required bool
	// streamed says that output is written while the input is read.
	streamed bool
	// onlyTrees says that no flag can name another format for the file.
	onlyTrees bool

	// tags says that a written grammar is to take the tags for its words.
	tags bool

	block *block // the sentences to answer; nil for all

	announced corpus.Format // the last guess that the user was told of
}

func (in *input) addFlags(command *cobra.Command) {
	choiceFlag(command, command.Flags(), &in.Format, "from", "", "the input's format (default: guessed)", corpus.Formats()...)
	command.Flags().BoolVar(&in.XPOS, "xpos", false, "take the tags of CoNLL-U from XPOS, not UPOS")
	command.Flags().BoolVar(&in.SkipBad, "skip-bad", false, "skip and count malformed sentences instead of stopping")
}

func (in *input) addTagsFlag(command *cobra.Command) {
	command.Flags().BoolVar(&in.tags, "tags", false, "keep to the input's tags; for a grammar's text file, its words are those tags")
}

// readFor has text split as a model needs it.
func (in *input) readFor(m *espalier.Model) {
	reading := m.ReadOptions()
	in.Splitting, in.Known, in.NoProse, in.XPOS = reading.Splitting, reading.Known, reading.NoProse, in.XPOS || reading.XPOS
}

// trees streams a file that can only be in Penn brackets.
func (a *app) trees(path string, options corpus.ReadOptions) espalier.Sentences {
	options.Format = corpus.Brackets
	return a.sentences(&input{ReadOptions: options, required: true, onlyTrees: true}, path)
}

// sentences streams the files in turn, or standard input if there are none.
func (a *app) sentences(in *input, paths ...string) espalier.Sentences {
	if len(paths) == 0 {
		paths = []string{standardInput}
	}
	return func(yield func(corpus.Sentence, error) bool) {
		for _, path := range paths {
			found, err := a.readFile(in, path, yield)
			if errors.Is(err, errStopped) {
				return
			}
			if err == nil && !found {
				err = &corpus.Error{File: nameOf(path), Problem: "there are no sentences in it"}
				if !in.required || len(paths) > 1 {
					a.report.warn("%v", err)
					continue
				}
			}
			if fault, ok := errors.AsType[*corpus.Error](err); ok && in.onlyTrees && strings.Contains(fault.Cure, "--from") {
				fault.Cure = "this file must hold phrase trees in Penn brackets"
			}
			if err != nil {
				yield(corpus.Sentence{}, err)
				return
			}
		}
	}
}

var errStopped = errors.New("no more sentences are wanted")

// readFile yields the sentences of one file, and reports whether it had any.
func (a *app) readFile(in *input, path string, yield func(corpus.Sentence, error) bool) (found bool, err error) {
	file, name := os.Stdin, nameOf(path)
	if path != standardInput {
		if file, err = os.Open(path); err != nil {
			fault := &corpus.Error{File: name, Problem: errors.Unwrap(err).Error(), Err: err}
			if errors.Is(err, os.ErrNotExist) && in.streamed && strings.Contains(path, " ") {
				fault.Cure = "to give a sentence in place of a file, pipe it in: echo 'The cat sat.' | espalier ..."
			}
			return false, fault
		}
		defer file.Close()
	}
	var source io.Reader = file
	if isTerminal(file) {
		a.report.note("Type one sentence a line; Ctrl-D ends the input.")
	} else if info, err := file.Stat(); err == nil && info.Mode().IsRegular() && (!in.streamed || !isTerminal(os.Stdout)) {
		source = &meteredReader{source: file, size: int(info.Size()), started: time.Now(), stage: model.Run{Progress: a.report.progress}.Begin(name, int(info.Size()))}
	}
	reader, err := corpus.NewReader(source, name, in.ReadOptions)
	if err != nil {
		return false, err
	}
	defer reader.Close()

	for sentence, err := range reader.All() {
		if err != nil {
			return found, err
		}
		if !found {
			found = true
			a.announceGuess(in, name, reader)
		}
		if !yield(sentence, nil) {
			return found, errStopped
		}
	}
	if skipped, first := reader.Skipped(); skipped > 0 {
		a.report.warn("skipped %s; the first: %v", counted(skipped, "malformed sentence"), first)
	}
	return found, nil
}

// announceGuess says how plain text was taken, since it can be read two ways.
func (a *app) announceGuess(in *input, name string, reader *corpus.Reader) {
	format, guessed := reader.Format()
	if !guessed || in.NoProse || format == in.announced {
		return
	}
	in.announced = format
	switch format {
	case corpus.Tokens:
		a.report.note("%s: read as tokens, a sentence a line (--from prose splits running text)", name)
	case corpus.Prose:
		a.report.note("%s: read as prose, split into sentences and words (--from tokens takes it as it is)", name)
	}
}

func nameOf(path string) string {
	if path == standardInput {
		return standardInputName
	}
	return path
}

// meteredReader reports how much of a file has been read. Reading keeps only a
// little ahead of the work, so that is also how much of the work is done.
type meteredReader struct {
	source     *os.File
	done, size int
	started    time.Time
	stage      *model.Stage
}

// Stat tells the reader that this is a file, whose bytes never need waiting for.
func (m *meteredReader) Stat() (fs.FileInfo, error) { return m.source.Stat() }

// quickRead is too short a time to be worth a bar.
const quickRead = 500 * time.Millisecond

func (m *meteredReader) Read(buffer []byte) (int, error) {
	if time.Since(m.started) > quickRead && 0 < m.done && m.done <= m.size {
		m.stage.Reach(m.done)
	}
	read, err := m.source.Read(buffer)
	m.done += read
	return read, err
}

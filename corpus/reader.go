package corpus

import (
	"io"
	"iter"
	"os"
)

// ReadOptions say how to read. The zero value guesses the format.
type ReadOptions struct {
	// Format is the format to read, or "" to guess it from the first lines.
	Format Format

	// Splitting is how a model's training text was split, for prose to be split
	// alike; nil for DefaultSplitting. If it says Characters, then tokens and
	// prose are read as chars, and other formats give only their words' characters.
	Splitting *Splitting
	// Known, if set, tells the words that a model has met. Prose without spaces
	// is cut into the longest of them, and one with a hyphen stays whole.
	Known func(word string) bool
	// NoProse has a guess take plain text for tokens, as a written grammar needs.
	NoProse bool
	// Annotated has a guess take what is neither CoNLL-U nor tagged for brackets.
	Annotated bool

	// XPOS takes the tags of CoNLL-U from its fifth column, in place of UPOS.
	XPOS bool

	// SkipBad skips and counts malformed sentences, where the first would
	// otherwise end the reading. Bytes that are not text still do.
	SkipBad bool
	// KeepFailures yields a sentence without tokens for each tree without
	// words, such as the (()) of a parser that failed.
	KeepFailures bool
}

// Reader reads the sentences of one input, as they arrive.
type Reader struct {
	name    string
	options ReadOptions
	lines   *lineSource
	file    io.Closer // if we opened it
	format  Format
	guessed bool

	skipped      int
	firstSkipped error
}

// Open opens a file for reading. Errors in its name or contents are of type
// *Error.
func Open(path string, options ReadOptions) (*Reader, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, systemError(path, err)
	}
	reader, err := NewReader(file, path, options)
	if err != nil {
		file.Close()
		return nil, err
	}
	reader.file = file
	return reader, nil
}

// NewReader reads input, which messages call name. To guess the format it waits
// for a first line, and briefly for more. Pass a terminal as its *os.File: then
// each line of prose ends a sentence.
func NewReader(input io.Reader, name string, options ReadOptions) (*Reader, error) {
	if options.Format != "" {
		if _, err := ParseFormat(string(options.Format)); err != nil {
			return nil, err
		}
	}
	if options.Splitting == nil {
		options.Splitting = new(DefaultSplitting())
	}
	r := &Reader{name: name, options: options, lines: newLineSource(input), format: options.Format}
	if r.format == "" {
		r.lines.skipBlank()
		r.format, r.guessed = guessFormat(r.lines.peek(sampleLines), options), true
		if fault := r.lines.fault; fault != nil {
			fault.File = name
			return nil, fault
		}
	}
	if options.Splitting.Characters && (r.format == Tokens || r.format == Prose) {
		r.format, r.guessed = Chars, false
	}
	return r, nil
}

// Format returns the format being read, and whether it was guessed.
func (r *Reader) Format() (format Format, guessed bool) { return r.format, r.guessed }

// All yields each sentence, and stops after the first error, which is an
// *Error. It may be used once.
func (r *Reader) All() iter.Seq2[Sentence, error] {
	return func(yield func(Sentence, error) bool) {
		defer r.lines.stop()
		for sentence, fault := range r.sentences() {
			if fault == nil {
				if r.options.Splitting.Characters && r.format != Chars {
					sentence = sentence.inCharacters()
				}
				sentence.File = r.name
				if (len(sentence.Tokens) > 0 || r.options.KeepFailures) && !yield(sentence, nil) {
					return
				}
				continue
			}
			fault.File = r.name
			if !r.options.SkipBad {
				yield(Sentence{}, fault)
				return
			}
			if r.skipped++; r.skipped == 1 {
				r.firstSkipped = fault
			}
		}
		if fault := r.lines.fault; fault != nil {
			fault.File = r.name
			yield(Sentence{}, fault)
		}
	}
}

// sentenceSeq is what each format's reader makes: sentences, with an error in
// the place of each malformed one.
type sentenceSeq = iter.Seq2[Sentence, *Error]

func (r *Reader) sentences() sentenceSeq {
	switch r.format {
	case Prose:
		return readProse(r.lines, newWordSplitter(r.options))
	case Tagged:
		return readTagged(r.lines)
	case Chars:
		return readLines(r.lines, characters)
	case Brackets:
		return readBrackets(r.lines)
	case CoNLLU:
		return readCoNLL(r.lines, r.options.XPOS)
	default:
		return readLines(r.lines, lineTokens)
	}
}

// Skipped returns how many sentences SkipBad has skipped so far, and what was
// wrong with the first.
func (r *Reader) Skipped() (count int, first error) { return r.skipped, r.firstSkipped }

// Close stops reading, and closes the file if Open opened it.
func (r *Reader) Close() error {
	r.lines.stop()
	if r.file == nil {
		return nil
	}
	return r.file.Close()
}

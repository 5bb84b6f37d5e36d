package corpus

import (
	"bufio"
	"cmp"
	"io"
	"strings"

	"github.com/espalier-nlp/espalier/tree"
)

// WriteOptions say how to write.
type WriteOptions struct {
	Format Format
	// AsRead writes a sentence's Source in place of its Tree, if it has one,
	// so that a copy keeps wrappers, traces and untagged words as they were.
	AsRead bool
	// Before is how many sentences come before these, for formats that number them.
	Before int
}

// Writer writes sentences through a buffer.
type Writer struct {
	output  *bufio.Writer
	options WriteOptions
	count   int
	text    []byte
}

// NewWriter returns a writer. It fails only for an unknown format.
func NewWriter(output io.Writer, options WriteOptions) (*Writer, error) {
	if _, err := ParseFormat(string(options.Format)); err != nil {
		return nil, err
	}
	return &Writer{output: bufio.NewWriterSize(output, readBytes), options: options, count: options.Before}, nil
}

// Write writes one sentence. Where the format needs a tag or a tree that the
// sentence lacks, it gets tree.Placeholder or a flat tree.
func (w *Writer) Write(s Sentence) error {
	w.count++
	text := w.text[:0]
	switch w.options.Format {
	case Tokens, Tagged:
		text = appendTokens(text, s, w.options.Format == Tagged)
	case Prose:
		text = appendProse(text, s.Tokens)
	case Chars:
		for _, token := range s.Tokens {
			text = append(text, token...)
		}
	case Brackets:
		text = appendTree(text, s, w.options.AsRead)
	case CoNLLU:
		text = appendCoNLLU(text, s, w.count)
	}
	w.text = append(text, '\n')
	_, err := w.output.Write(w.text)
	return err
}

// Flush writes what is in the buffer. Call it at the end, and after each
// sentence that someone is waiting for.
func (w *Writer) Flush() error { return w.output.Flush() }

// TaggedLine is a line of word/TAG text. Tags may be nil.
func TaggedLine(tokens, tags []string) []byte {
	return append(appendTokens(nil, Sentence{Tokens: tokens, Tags: tags}, true), '\n')
}

func appendTokens(text []byte, s Sentence, tagged bool) []byte {
	for i, token := range s.Tokens {
		if i > 0 {
			text = append(text, ' ')
		}
		text = appendField(text, token)
		if tagged {
			tag := strings.ReplaceAll(cmp.Or(s.tag(i), tree.Placeholder), "/", "|")
			text = appendField(append(text, '/'), tag)
		}
	}
	return text
}

// appendField appends value so that splitting at spaces leaves it whole.
func appendField(text []byte, value string) []byte {
	for i := range len(value) {
		c := value[i]
		if isASCIISpace(c) {
			c = '_'
		}
		text = append(text, c)
	}
	return text
}

func appendTree(text []byte, s Sentence, asRead bool) []byte {
	if asRead && s.Source != nil {
		return s.Source.AppendBrackets(text, false)
	}
	root := s.Tree
	if root == nil && len(s.Tokens) > 0 {
		root = tree.Build(s.Tokens, s.Tags, []tree.Bracket{{Label: tree.Placeholder, End: len(s.Tokens)}})
	}
	return root.AppendBrackets(text, true)
}

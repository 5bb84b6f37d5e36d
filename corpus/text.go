package corpus

import (
	"fmt"
	"io"
	"io/fs"
	"iter"
	"strings"
)

// Limits on a text that is held whole. A grammar of a million rules is a
// twenty-fifth of each.
const (
	MaxTextBytes = 1 << 30
	MaxTextLines = 25_000_000
)

// Lines yields the lines of a text that is not a corpus, such as a grammar,
// decoded as a corpus is and without their line breaks. An error ends them; it is
// an *Error, and calls the input name.
func Lines(input io.Reader, name string) iter.Seq2[string, error] {
	return func(yield func(string, error) bool) {
		tooLarge := &Error{File: name, Problem: fmt.Sprintf("the file is too large to hold: it has over %d GiB or %d lines", MaxTextBytes>>30, MaxTextLines)}
		if file, ok := input.(fs.File); ok {
			if info, err := file.Stat(); err == nil && info.Size() > MaxTextBytes {
				yield("", tooLarge)
				return
			}
		}
		count, size := 0, 0
		decode(input, func(b block) bool {
			if b.fault != nil {
				if b.fault.File = name; b.fault.Err == nil {
					b.fault.Line = count + 1
				}
				yield("", b.fault)
				return false
			}
			for line := range strings.Lines(b.text) {
				if count, size = count+1, size+len(line); count > MaxTextLines || size > MaxTextBytes {
					yield("", tooLarge)
					return false
				}
				if !yield(line[:len(line)-1], nil) {
					return false
				}
			}
			return true
		})
	}
}

// ReadLines gathers what Lines yields.
func ReadLines(input io.Reader, name string) (lines []string, _ error) {
	for line, err := range Lines(input, name) {
		if err != nil {
			return nil, err
		}
		lines = append(lines, line)
	}
	return lines, nil
}

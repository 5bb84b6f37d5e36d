package corpus

import (
	"io"
	"strings"
)

// ReadLines reads the whole of a text that is not a corpus, such as a grammar,
// decoded as a corpus is. The lines come without their line breaks. Errors are
// of type *Error, and call the input name.
func ReadLines(input io.Reader, name string) ([]string, error) {
	var blocks []string
	var fault *Error
	count := 0
	decode(input, func(b block) bool {
		blocks, fault, count = append(blocks, b.text), b.fault, count+strings.Count(b.text, "\n")
		return true
	})
	if fault == nil {
		lines := make([]string, 0, count)
		for _, text := range blocks {
			for line := range strings.Lines(text) {
				lines = append(lines, line[:len(line)-1])
			}
		}
		return lines, nil
	}
	fault.File = name
	if fault.Err == nil {
		fault.Line = count + 1
	}
	return nil, fault
}

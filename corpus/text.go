package corpus

import (
	"io"
	"strings"
)

// ReadLines reads the whole of a text that is not a corpus, such as a grammar,
// decoded as a corpus is. The lines come without their line breaks. Errors are
// of type *Error, and call the input name.
func ReadLines(input io.Reader, name string) ([]string, error) {
	var lines []string
	var fault *Error
	decode(input, func(b block) bool {
		fault = b.fault
		for line := range strings.Lines(b.text) {
			lines = append(lines, line[:len(line)-1])
		}
		return true
	})
	if fault == nil {
		return lines, nil
	}
	fault.File = name
	if fault.Err == nil {
		fault.Line = len(lines) + 1
	}
	return nil, fault
}

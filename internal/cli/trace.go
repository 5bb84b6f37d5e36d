package cli

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/espalier-nlp/espalier/internal/figure"
	"github.com/espalier-nlp/espalier/model"
)

const traceHeader = "start\titeration\tloglik\tbits_per_token\tsentences\n"

// trace writes the likelihood at each pass, a line at a time, for a user to follow.
type trace struct {
	file    *os.File
	err     error // the first
	written bool
}

// openTrace replaces only an empty file or an earlier trace, and not before the
// first pass.
func openTrace(path string) (*trace, error) {
	if path == standardInput {
		return &trace{file: os.Stdout}, nil
	}
	file, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE|os.O_APPEND, 0o666)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, errors.Unwrap(err))
	}
	t := &trace{file: file}
	if t.isRegular() {
		head, err := io.ReadAll(io.LimitReader(file, int64(len(traceHeader))))
		if err != nil || !bytes.HasPrefix([]byte(traceHeader), head) {
			file.Close()
			return nil, fmt.Errorf("%s: exists and is not a trace, so it will not be replaced", path)
		}
	}
	return t, nil
}

func (t *trace) isRegular() bool {
	info, err := t.file.Stat()
	return t.file != os.Stdout && err == nil && info.Mode().IsRegular()
}

func (t *trace) add(pass model.Pass) {
	line := fmt.Sprintf("%d\t%d\t%.6f\t%.6f\t%d\n", pass.Start, pass.Iteration, pass.LogLikelihood,
		figure.BitsPerToken(pass), pass.Sentences)
	if !t.written {
		if t.written, line = true, traceHeader+line; t.isRegular() {
			t.err = os.Truncate(t.file.Name(), 0)
		}
	}
	if t.err == nil {
		_, t.err = t.file.WriteString(line)
	}
}

// close reports whether the trace is whole.
func (t *trace) close() error {
	if t.file == os.Stdout {
		return t.err
	}
	return errors.Join(t.err, t.file.Close())
}

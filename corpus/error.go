package corpus

import (
	"errors"
	"fmt"
	"io/fs"
)

// ErrBinary is the cause of a fault in an input that is not text at all.
var ErrBinary = errors.New("a binary file")

// Error is a fault in an input file.
type Error struct {
	File    string
	Line    int // from 1; 0 if the fault is in no one line
	Column  int // in characters, from 1; 0 if the fault is at no one place in the line
	Problem string
	Cure    string // what the user can do, if we know
	Err     error  // the cause, if a caller may need to know it
}

func (e *Error) Error() string {
	message := e.File
	if e.Line > 0 {
		message += fmt.Sprintf(":%d", e.Line)
	}
	if e.Column > 0 {
		message += fmt.Sprintf(":%d", e.Column)
	}
	message += ": " + e.Problem
	if e.Cure != "" {
		message += "; " + e.Cure
	}
	return message
}

// Unwrap returns the cause.
func (e *Error) Unwrap() error { return e.Err }

// systemError words err without repeating the file's name.
func systemError(file string, err error) *Error {
	problem := err.Error()
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		problem = pathError.Err.Error()
	}
	return &Error{File: file, Problem: problem, Err: err}
}

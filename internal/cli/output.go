package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"

	"github.com/espalier-nlp/espalier/internal/atomicfile"
	"github.com/espalier-nlp/espalier/internal/modelfile"
)

// checkOutput refuses a name for results that would cost the user a file.
func checkOutput(path string, inputs []string) error {
	for _, input := range inputs {
		if sameFile(path, input) {
			return fmt.Errorf("%s: is an input, so it will not be replaced; choose another name", path)
		}
	}
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return fmt.Errorf("%s: is not a plain file; choose another name, or leave out -o", path)
	}
	if _, err := modelfile.ReadManifest(path); err == nil {
		return fmt.Errorf("%s: is a model, so it will not be replaced; choose another name", path)
	}
	return nil
}

// printTo has what work prints go to a file, which appears only once it is whole.
func (a *app) printTo(path string, inputs []string, work func() error) error {
	if path == "" || path == standardInput {
		return work()
	}
	if err := checkOutput(path, inputs); err != nil {
		return err
	}
	defer a.out.Reset(os.Stdout)
	var workErr error
	err := atomicfile.Write(path, func(file io.Writer) error {
		a.out.Reset(file)
		workErr = work()
		return cmp.Or(a.out.Flush(), workErr)
	})
	if failed, ok := errors.AsType[*fs.PathError](err); ok && (workErr == nil || a.out.Flush() != nil) {
		return fmt.Errorf("%s: %w", path, failed.Err)
	}
	return err
}

func concatenate(path string, parts []string) error {
	return atomicfile.Write(path, func(whole io.Writer) error {
		for _, name := range parts {
			part, err := os.Open(name)
			if err != nil {
				return err
			}
			_, err = io.Copy(whole, part)
			if err := errors.Join(err, part.Close()); err != nil {
				return err
			}
		}
		return nil
	})
}

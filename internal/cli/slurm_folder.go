package cli

import (
	"encoding/json/v2"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/espalier-nlp/espalier"
	"github.com/espalier-nlp/espalier/internal/atomicfile"
)

// runFolder holds all that is known of a run on a cluster.
type runFolder struct {
	path   string
	record runRecord
}

type runRecord struct {
	Work   []string `json:"command"`
	Shards int      `json:"shards"`
	Inputs []string `json:"inputs"` // the size and time of each, so that parts of two texts never mix
	Passes int      `json:"passes"` // of EM, that are merged
	Jobs   []string `json:"jobs"`   // the latest
}

func (f *runFolder) recordPath() string { return filepath.Join(f.path, "run.json") }

func (f *runFolder) passName() string { return fmt.Sprintf("pass-%d", f.record.Passes+1) }

// sofar is the model after so many passes.
func (f *runFolder) sofar(passes int) string {
	return filepath.Join(f.path, fmt.Sprintf("pass-%d.esp", passes))
}

func (f *runFolder) parts() []string {
	paths := make([]string, f.record.Shards)
	for i := range paths {
		paths[i] = filepath.Join(f.path, fmt.Sprintf("%s.part-%d", f.passName(), i+1))
	}
	return paths
}

// open begins a run, or takes up the same one.
func (f *runFolder) open(work []string, shards int, inputs []string) error {
	wanted := runRecord{Work: work, Shards: shards}
	for _, path := range inputs {
		if info, err := os.Stat(path); err == nil {
			wanted.Inputs = append(wanted.Inputs, fmt.Sprintf("%d bytes, %d", info.Size(), info.ModTime().Unix()))
		} else if _, loadErr := espalier.Load(path); loadErr != nil { // a built-in grammar is no file
			return fmt.Errorf("%s: %w", path, errors.Unwrap(err))
		}
	}
	text, err := os.ReadFile(f.recordPath())
	if errors.Is(err, fs.ErrNotExist) {
		f.record = wanted
		if err := os.MkdirAll(f.path, 0o777); err != nil {
			return err
		}
		return errors.Join(removeAll(f.parts()), f.save())
	}
	if err != nil {
		return err
	}
	const cure = "delete the folder to start afresh, or name another with --dir"
	switch err := json.Unmarshal(text, &f.record); {
	case err != nil:
		return fmt.Errorf("%s: %w; %s", f.recordPath(), err, cure)
	case !slices.Equal(f.record.Work, work) || f.record.Shards != shards:
		return fmt.Errorf("%s: holds an unfinished run of another command; %s", f.path, cure)
	case !slices.Equal(f.record.Inputs, wanted.Inputs):
		return fmt.Errorf("%s: the input has changed since this run began; %s", f.path, cure)
	}
	return nil
}

func (f *runFolder) save() error {
	return atomicfile.Write(f.recordPath(), func(file io.Writer) error { return json.MarshalWrite(file, f.record) })
}

// endPass keeps the model so far, and only then drops what it was made from.
func (f *runFolder) endPass(sofar *espalier.Model) error {
	spent := f.spent()
	f.record.Passes++
	if err := espalier.Save(f.sofar(f.record.Passes), sofar); err != nil {
		return err
	}
	// Parts that an abandoned run left must not pass for the next ones.
	if err := errors.Join(removeAll(f.parts()), f.save()); err != nil {
		return err
	}
	return removeAll(spent)
}

// close leaves the scripts and the logs.
func (f *runFolder) close() error { return removeAll(append([]string{f.recordPath()}, f.spent()...)) }

func (f *runFolder) spent() []string { return append(f.parts(), f.sofar(f.record.Passes)) }

func removeAll(paths []string) error {
	for _, path := range paths {
		if err := os.Remove(path); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return nil
}

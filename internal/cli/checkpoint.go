package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"

	"github.com/natefinch/atomic"

	"github.com/espalier-nlp/espalier"
	"github.com/espalier-nlp/espalier/internal/modelfile"
)

// destination is where a run of induce or train puts its model and its checkpoints.
type destination struct {
	path         string
	checkpointed bool // by this run
}

func (d *destination) checkpointPath() string { return d.path + ".checkpoint" }

func (d *destination) checkNamed() error {
	if d.path == "" || d.path == "-" {
		return errors.New("name a file for the model with -o MODEL")
	}
	return nil
}

func (d *destination) checkCall(options espalier.Options, kind espalier.Kind) error {
	return cmp.Or(d.checkNamed(), options.Check(kind))
}

// check finds out, before any long work, whether the results can be saved
// without harm.
func (d *destination) check(inputs []string) error {
	for _, path := range []string{d.path, d.checkpointPath()} {
		for _, input := range inputs {
			if sameFile(path, input) {
				return fmt.Errorf("%s: is an input, so it will not be replaced; choose another name for the model", path)
			}
		}
		if err := modelfile.CheckDestination(path); err != nil {
			return err
		}
	}
	if holdsFinishedModel(d.checkpointPath()) {
		return fmt.Errorf("%s: is a finished model, and checkpoints would replace it; choose another name for the model", d.checkpointPath())
	}
	return nil
}

// findCheckpoint returns the path of the latest checkpoint, or "". The one
// beside the model is the later, since an interrupt moves it into place.
func (d *destination) findCheckpoint() string {
	for _, path := range []string{d.checkpointPath(), d.path} {
		if manifest, err := modelfile.ReadManifest(path); err == nil && !manifest.Finished {
			return path
		}
	}
	return ""
}

func (d *destination) saveCheckpoint(sofar *espalier.Model) error {
	if err := espalier.Save(d.checkpointPath(), sofar); err != nil {
		return err
	}
	d.checkpointed = true
	return nil
}

func (d *destination) saveFinished(finished *espalier.Model) error {
	if err := espalier.Save(d.path, finished); err != nil {
		return err
	}
	if err := os.Remove(d.checkpointPath()); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// interrupted puts the last checkpoint in the model's place, unless a finished
// model is there, and returns the error that tells the user.
func (d *destination) interrupted() error {
	const cure = "repeat the command with --resume to go on"
	if !d.checkpointed {
		return errors.New("interrupted before anything was learned; nothing was saved")
	}
	if holdsFinishedModel(d.path) {
		return fmt.Errorf("interrupted; the finished model %s is untouched, and the model so far is in %s; %s", d.path, d.checkpointPath(), cure)
	}
	if err := atomic.ReplaceFile(d.checkpointPath(), d.path); err != nil {
		return err
	}
	return fmt.Errorf("interrupted; the model so far is in %s; %s", d.path, cure)
}

// holdsFinishedModel counts a model of a newer format as finished, since there
// is no telling.
func holdsFinishedModel(path string) bool {
	manifest, err := modelfile.ReadManifest(path)
	return manifest.Finished || errors.Is(err, modelfile.ErrNewer)
}

func sameFile(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(infoA, infoB)
}

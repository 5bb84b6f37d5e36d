// Package modelfile reads and writes model files: a zip of manifest.json, JSON
// documents and .npy arrays, as docs/model-file.md describes. The same contents
// always give the same bytes.
package modelfile

import (
	"errors"
	"fmt"
	"io/fs"
	"time"

	"github.com/espalier-nlp/espalier/corpus"
	"github.com/espalier-nlp/espalier/model"
)

// Version is the version of the format that is written, and the newest that
// can be read.
const Version = 1

const (
	formatName     = "espalier-model"
	manifestName   = "manifest.json"
	resumeFolder   = "resume/"
	documentSuffix = ".json"
	arraySuffix    = ".npy"
)

// entryTime stands in for the time of writing, which would change the bytes.
var entryTime = time.Date(2000, time.January, 1, 0, 0, 0, 0, time.UTC)

// The ways in which a file can fail to be a model.
var (
	ErrNotModel = errors.New("not an espalier model")
	ErrCutOff   = errors.New("the model file is cut off; copy it again, or induce it again")
	ErrDamaged  = errors.New("the model file is damaged")
	ErrNewer    = errors.New("the model was made by a newer espalier")
)

// File is the contents of a model file.
type File struct {
	Manifest Manifest
	Model    model.Archive
	Resume   *model.Archive // the learner's state, in a checkpoint
}

// Manifest says how a model was made.
type Manifest struct {
	Method    string           `json:"method"`
	Options   model.Options    `json:"options"`
	Tags      bool             `json:"tags"`          // learned over tags in place of words
	XPOS      bool             `json:"xpos,omitzero"` // the tags of CoNLL-U are its fine ones
	Corpus    Corpus           `json:"corpus"`
	Grammar   string           `json:"start_grammar,omitzero"` // a digest of the user's grammar, if learning began from one
	Splitting corpus.Splitting `json:"splitting"`
	Finished  bool             `json:"finished"`        // false in a checkpoint
	Shard     model.Shard      `json:"shard,omitzero"`  // set in a part of a model
	Merged    int              `json:"merged,omitzero"` // whole models that were joined, of which the rest describes the first
}

// Corpus identifies the text that a model was learned from.
type Corpus struct {
	Digest    string `json:"digest"`
	Sentences int    `json:"sentences"`
	Tokens    int    `json:"tokens"`
}

// versioned is manifest.json.
type versioned struct {
	Format  string `json:"format"`
	Version int    `json:"version"`
	Manifest
}

// pathError puts the path that the user gave before an error, if there is one.
func pathError(path string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s: %w", path, withoutPath(err))
}

// withoutPath drops the name of a system call and of its file, which may be a
// temporary one.
func withoutPath(err error) error {
	if failed, ok := errors.AsType[*fs.PathError](err); ok {
		return failed.Err
	}
	return err
}

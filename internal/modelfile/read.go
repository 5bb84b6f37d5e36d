package modelfile

import (
	"archive/zip"
	"bytes"
	"encoding/json/v2"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/espalier-nlp/espalier/model"
)

// A file that we wrote unpacks to less than its own size. One that a user has
// zipped again may unpack to more, but not to this much more.
const (
	maxExpansion = 50
	minAllowance = 1 << 20
)

const signature = "PK\x03\x04" // begins a zip

// Load reads a model file.
func Load(path string) (File, error) {
	file := File{Model: model.NewArchive()}
	err := open(path, func(entries *zip.Reader, manifest Manifest) error {
		if file.Manifest = manifest; !manifest.Finished {
			file.Resume = new(model.NewArchive()) // a learner's state may be empty
		}
		var buffer bytes.Buffer
		for _, entry := range entries.File {
			if err := file.add(entry, &buffer); err != nil {
				return fmt.Errorf("%w: %s: %w", ErrDamaged, entry.Name, err)
			}
		}
		return nil
	})
	return file, err
}

// ReadManifest reads only the manifest of a model file.
func ReadManifest(path string) (manifest Manifest, err error) {
	err = open(path, func(_ *zip.Reader, found Manifest) error {
		manifest = found
		return nil
	})
	return manifest, err
}

// MayBeModel is false for what can only be text, such as a grammar: a pipe, a
// file that does not begin as a zip does, or a name that is no file's.
func MayBeModel(path string) bool {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return err == nil && info.IsDir()
	}
	file, err := os.Open(path)
	if err != nil {
		return true // Load says why
	}
	defer file.Close()
	head, err := io.ReadAll(io.LimitReader(file, int64(len(signature))))
	return err != nil || strings.HasPrefix(signature, string(head))
}

// open checks that path is a model file of a known version and hands it to use.
func open(path string, use func(*zip.Reader, Manifest) error) (err error) {
	defer func() { err = pathError(path, err) }()

	// Opening a named pipe would wait for a writer, so look first.
	info, err := os.Stat(path)
	if err != nil {
		return err
	}
	if !info.Mode().IsRegular() {
		return fmt.Errorf("%w: it is not a regular file", ErrNotModel)
	}
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()

	entries, err := zip.NewReader(file, info.Size())
	if err != nil {
		return whyNotZip(file)
	}
	allowance := uint64(info.Size())*maxExpansion + minAllowance
	for _, entry := range entries.File {
		if entry.UncompressedSize64 > allowance {
			return fmt.Errorf("%w: it claims to unpack to over %d times its size", ErrNotModel, maxExpansion)
		}
		allowance -= entry.UncompressedSize64
	}
	manifest, err := readManifest(entries)
	if err != nil {
		return err
	}
	return use(entries, manifest)
}

// whyNotZip tells a model that has lost its end, where a zip keeps its index,
// from a file of another kind.
func whyNotZip(file io.Reader) error {
	const nameOffset = 30
	data, err := io.ReadAll(io.LimitReader(file, int64(nameOffset+len(manifestName))))
	if err != nil {
		return err
	}
	head := string(data)
	switch {
	case head == "":
		return fmt.Errorf("%w: it is empty", ErrNotModel)
	case strings.HasPrefix(signature, head[:min(len(head), len(signature))]) &&
		strings.HasPrefix(manifestName, head[min(len(head), nameOffset):]):
		return ErrCutOff
	}
	return ErrNotModel
}

func readManifest(entries *zip.Reader) (Manifest, error) {
	var document bytes.Buffer
	for _, entry := range entries.File {
		if entry.Name == manifestName {
			if err := unpack(entry, &document); err != nil {
				return Manifest{}, fmt.Errorf("%w: %s: %w", ErrDamaged, manifestName, err)
			}
		}
	}
	// A newer version may have changed any other field, so these come first.
	var kind struct {
		Format  string `json:"format"`
		Version int    `json:"version"`
	}
	if err := json.Unmarshal(document.Bytes(), &kind); err != nil || kind.Format != formatName {
		return Manifest{}, fmt.Errorf("%w: it is a zip of something else", ErrNotModel)
	}
	if kind.Version > Version {
		return Manifest{}, fmt.Errorf("%w (format %d; this one reads up to %d); upgrade espalier", ErrNewer, kind.Version, Version)
	}
	var manifest Manifest
	if err := json.Unmarshal(document.Bytes(), &manifest); err != nil {
		return Manifest{}, fmt.Errorf("%w: %s: %w", ErrDamaged, manifestName, err)
	}
	return manifest, nil
}

// add reads one entry into the archive that it belongs to. It passes over
// entries of other kinds, such as a note that the user has added.
func (f *File) add(entry *zip.File, buffer *bytes.Buffer) error {
	into := f.Model
	name, isState := strings.CutPrefix(entry.Name, resumeFolder)
	if isState {
		if f.Resume == nil {
			f.Resume = new(model.NewArchive())
		}
		into = *f.Resume
	}
	err := unpack(entry, buffer)
	if err != nil {
		return err
	}
	if stem, found := strings.CutSuffix(name, arraySuffix); found {
		into.Arrays[stem], err = decodeArray(buffer.Bytes())
	} else if stem, found := strings.CutSuffix(name, documentSuffix); found && entry.Name != manifestName {
		into.Documents[stem], *buffer = buffer.Bytes(), bytes.Buffer{}
	}
	return err
}

// unpack replaces the buffer's contents with the entry's, and verifies their
// checksum.
func unpack(entry *zip.File, buffer *bytes.Buffer) error {
	contents, err := entry.Open()
	if err != nil {
		return err
	}
	defer contents.Close()
	buffer.Reset()
	buffer.Grow(int(entry.UncompressedSize64) + bytes.MinRead)
	_, err = buffer.ReadFrom(contents)
	return err
}

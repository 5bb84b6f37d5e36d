package modelfile

import (
	"archive/zip"
	"bufio"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/espalier-nlp/espalier/internal/atomicfile"
	"github.com/espalier-nlp/espalier/model"
)

// Save writes a model file. Whatever was at path stays whole until the new
// file is safely on disk.
func Save(path string, file File) error {
	return pathError(path, atomicfile.Write(path, func(w io.Writer) error { return Write(w, file) }))
}

// CheckDestination says why a model should not be saved at path: it cannot be
// written there, or it would replace something that is not a model.
func CheckDestination(path string) error {
	if info, err := os.Stat(path); err == nil && (info.Size() > 0 || !info.Mode().IsRegular()) {
		// A damaged model may be replaced; that is how it gets mended.
		if _, err := ReadManifest(path); errors.Is(err, ErrNotModel) {
			return fmt.Errorf("%s: exists and is not a model, so it will not be replaced; choose another name", path)
		} else if errors.Is(err, fs.ErrPermission) {
			return err
		}
	}
	probe, err := atomicfile.CreateBeside(path)
	if errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("%s: the folder %s does not exist", path, filepath.Dir(path))
	} else if err != nil {
		return fmt.Errorf("%s: cannot write in the folder %s: %w", path, filepath.Dir(path), withoutPath(err))
	}
	return errors.Join(probe.Close(), os.Remove(probe.Name()))
}

// Write writes the bytes of a model file.
func Write(w io.Writer, file File) error {
	for _, name := range slices.Concat(sortedKeys(file.Model.Documents), sortedKeys(file.Model.Arrays)) {
		if name+documentSuffix == manifestName || strings.HasPrefix(name, resumeFolder) {
			return fmt.Errorf("the entry name %q is reserved", name)
		}
	}
	manifest, err := json.Marshal(versioned{Format: formatName, Version: Version, Manifest: file.Manifest},
		json.Deterministic(true), jsontext.WithIndent("  "))
	if err != nil {
		return err
	}

	buffered := bufio.NewWriterSize(w, 1<<16)
	archive := zip.NewWriter(buffered)
	if err := writeDocument(archive, manifestName, append(manifest, '\n')); err != nil {
		return err
	}
	if err := writeFolder(archive, "", file.Model); err != nil {
		return err
	}
	if file.Resume != nil {
		if err := writeFolder(archive, resumeFolder, *file.Resume); err != nil {
			return err
		}
	}
	if err := archive.Close(); err != nil {
		return err
	}
	return buffered.Flush()
}

func writeFolder(archive *zip.Writer, folder string, contents model.Archive) error {
	for _, name := range sortedKeys(contents.Documents) {
		if err := writeDocument(archive, folder+name+documentSuffix, contents.Documents[name]); err != nil {
			return err
		}
	}
	for _, name := range sortedKeys(contents.Arrays) {
		entry, err := createEntry(archive, folder+name+arraySuffix)
		if err != nil {
			return err
		}
		if err := writeArray(entry, contents.Arrays[name]); err != nil {
			return err
		}
	}
	return nil
}

func writeDocument(archive *zip.Writer, name string, document []byte) error {
	entry, err := createEntry(archive, name)
	if err != nil {
		return err
	}
	_, err = entry.Write(document)
	return err
}

// createEntry starts an uncompressed entry: trained weights barely shrink, and
// inflating them would be most of a command's start-up time.
func createEntry(archive *zip.Writer, name string) (io.Writer, error) {
	return archive.CreateHeader(&zip.FileHeader{Name: name, Method: zip.Store, Modified: entryTime})
}

func sortedKeys[V any](entries map[string]V) []string { return slices.Sorted(maps.Keys(entries)) }

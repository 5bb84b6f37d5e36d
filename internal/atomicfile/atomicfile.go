// Package atomicfile writes files that are either whole or absent.
package atomicfile

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"

	"github.com/natefinch/atomic"
)

// Write has fill write a new file. Whatever was at path stays whole until the
// new file is safely on disk, and passes its permissions on.
func Write(path string, fill func(io.Writer) error) error {
	old, _ := os.Stat(path)
	if old != nil && !old.Mode().IsRegular() {
		return &fs.PathError{Op: "replace", Path: path, Err: errors.New("it is not a plain file")}
	}
	// A file without a name leaves no litter if the process is killed.
	temporary, name := createUnnamed(filepath.Dir(path)), nameBeside(path)
	unnamed := temporary != nil
	if !unnamed {
		var err error
		if temporary, err = create(name); err != nil {
			return err
		}
	}
	defer os.Remove(name)
	defer temporary.Close()
	if old != nil {
		_ = temporary.Chmod(old.Mode().Perm()) // some file systems have no permissions
	}
	if err := fill(temporary); err != nil {
		return err
	}
	if err := temporary.Sync(); err != nil {
		return err
	}
	if unnamed {
		if err := giveName(temporary, name); err != nil {
			return err
		}
	}
	if err := temporary.Close(); err != nil {
		return err
	}
	return atomic.ReplaceFile(name, path)
}

// CreateBeside makes a new file in path's folder.
func CreateBeside(path string) (*os.File, error) { return create(nameBeside(path)) }

func nameBeside(path string) string { return fmt.Sprintf("%s.%08x.tmp", path, rand.Uint32()) }

// create, unlike os.CreateTemp, leaves the permissions to the user's umask.
func create(name string) (*os.File, error) {
	return os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
}

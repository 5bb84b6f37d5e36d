// Package atomicfile writes files that are either whole or absent.
package atomicfile

import (
	"fmt"
	"io"
	"math/rand/v2"
	"os"

	"github.com/natefinch/atomic"
)

// Write has fill write a new file. Whatever was at path stays whole until the
// new file is safely on disk.
func Write(path string, fill func(io.Writer) error) error {
	temporary, err := CreateBeside(path)
	if err != nil {
		return err
	}
	defer os.Remove(temporary.Name())
	defer temporary.Close()
	if err := fill(temporary); err != nil {
		return err
	}
	if err := temporary.Sync(); err != nil {
		return err
	}
	if err := temporary.Close(); err != nil {
		return err
	}
	return atomic.ReplaceFile(temporary.Name(), path)
}

// CreateBeside makes a new file in path's folder. Unlike os.CreateTemp, it
// leaves the permissions to the user's umask.
func CreateBeside(path string) (*os.File, error) {
	return os.OpenFile(fmt.Sprintf("%s.%08x.tmp", path, rand.Uint32()), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
}

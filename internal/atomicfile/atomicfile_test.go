package atomicfile

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"testing"
)

func TestReplacing(t *testing.T) {
	folder := t.TempDir()
	path := filepath.Join(folder, "file")
	if err := os.WriteFile(path, []byte("old"), 0o600); err != nil {
		t.Fatal(err)
	}
	before, _ := os.Stat(path)
	for _, test := range []struct {
		failure error
		want    string
	}{{io.ErrShortWrite, "old"}, {nil, "new"}} {
		err := Write(path, func(file io.Writer) error {
			_, err := io.WriteString(file, "new")
			if meanwhile, _ := os.ReadFile(path); string(meanwhile) != "old" {
				t.Errorf("the file held %q while it was being replaced", meanwhile)
			}
			return errors.Join(err, test.failure)
		})
		got, _ := os.ReadFile(path)
		after, _ := os.Stat(path)
		neighbours, _ := os.ReadDir(folder)
		if !errors.Is(err, test.failure) || string(got) != test.want || after.Mode() != before.Mode() || len(neighbours) != 1 {
			t.Errorf("got %v and %q, with mode %v, among %v", err, got, after.Mode(), neighbours)
		}
	}
}

func TestOnlyAPlainFileIsReplaced(t *testing.T) {
	err := Write(t.TempDir(), func(io.Writer) error {
		t.Error("it began to write")
		return nil
	})
	if err == nil {
		t.Error("a folder was replaced")
	}
}

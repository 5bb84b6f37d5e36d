package modelfile

import (
	"archive/zip"
	"bytes"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"codeberg.org/sbinet/npyio/npy"
	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/espalier-nlp/espalier/internal/fuzzseed"
	"github.com/espalier-nlp/espalier/model"
)

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func sample(t testing.TB) File {
	t.Helper()
	contents, state := model.NewArchive(), model.NewArchive()
	check(t, contents.Put("words", []string{"雨", "(", "owl"}))
	contents.Folder("member").PutArray("matrix", []float32{1, -2, 3.5, 1e-40, 5, 6}, 2, 3)
	contents.PutArray("vector", []float32{7, 8}, 2)
	contents.PutArray("scalar", []float32{9})
	contents.PutArray("nothing", nil, 0, 4)
	check(t, state.Put("manifest", 12))
	state.PutArray("vector", []float32{0.25}, 1)
	return File{
		Manifest: Manifest{Method: "neural", Options: model.Options{Seed: 1 << 63, Steps: 5}, Corpus: Corpus{"abc", 2, 9}},
		Model:    contents,
		Resume:   &state,
	}
}

func encoded(t testing.TB, file File) []byte {
	t.Helper()
	var data bytes.Buffer
	check(t, Write(&data, file))
	return data.Bytes()
}

func fileWith(t *testing.T, data []byte) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "m.esp")
	check(t, os.WriteFile(path, data, 0o666))
	return path
}

// zipOf deflates pairs of a name and contents.
func zipOf(t *testing.T, pairs ...string) []byte {
	t.Helper()
	var data bytes.Buffer
	archive := zip.NewWriter(&data)
	for pair := range slices.Chunk(pairs, 2) {
		entry, err := archive.Create(pair[0])
		check(t, err)
		_, err = io.WriteString(entry, pair[1])
		check(t, err)
	}
	check(t, archive.Close())
	return data.Bytes()
}

var sameContents = cmp.Options{cmpopts.IgnoreUnexported(model.Archive{}), cmpopts.EquateEmpty()}

func TestRoundTripKeepsContentsAndBytes(t *testing.T) {
	want, path := sample(t), filepath.Join(t.TempDir(), "m.esp")
	check(t, Save(path, want))
	got, err := Load(path)
	check(t, err)
	if diff := cmp.Diff(want, got, sameContents); diff != "" {
		t.Errorf("(-saved +loaded):\n%s", diff)
	}
	onDisk, err := os.ReadFile(path)
	check(t, err)
	if !bytes.Equal(onDisk, encoded(t, got)) {
		t.Error("saving a loaded file gives other bytes")
	}
}

func TestAnotherReaderAgreesOnArrays(t *testing.T) {
	file := sample(t)
	data := encoded(t, file)
	entries, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	check(t, err)
	for _, name := range []string{"member/matrix", "vector", "scalar"} {
		entry, err := entries.Open(name + ".npy")
		check(t, err)
		reader, err := npy.NewReader(entry)
		check(t, err)
		got := model.Array{Shape: reader.Header.Descr.Shape}
		check(t, reader.Read(&got.Values))
		if diff := cmp.Diff(file.Model.Arrays[name], got, sameContents); diff != "" {
			t.Errorf("%s (-written +read):\n%s", name, diff)
		}
	}
}

func TestEveryTruncationIsCalledCutOff(t *testing.T) {
	data := encoded(t, sample(t))
	path := fileWith(t, data)
	for size := len(data) - 1; size > 0; size-- {
		check(t, os.Truncate(path, int64(size)))
		if _, err := Load(path); !errors.Is(err, ErrCutOff) {
			t.Fatalf("%d of %d bytes: %v", size, len(data), err)
		}
	}
}

func TestChangedValuesAreNoticed(t *testing.T) {
	data := encoded(t, sample(t))
	data[bytes.Index(data, []byte("owl"))] = 'a'
	if _, err := Load(fileWith(t, data)); !errors.Is(err, ErrDamaged) {
		t.Errorf("got %v, want %v", err, ErrDamaged)
	}
}

func TestWrongFiles(t *testing.T) {
	const manifest = `{"format": "espalier-model", "version": 1}`
	var array bytes.Buffer
	check(t, writeArray(&array, model.Array{Shape: []int{2}, Values: []float32{1, 2}}))
	withArray := func(old, replacement string) []byte {
		return zipOf(t, manifestName, manifest, "a.npy", strings.Replace(array.String(), old, replacement, 1))
	}
	for _, test := range []struct {
		name string
		data []byte
		want string
	}{
		{"empty", nil, "it is empty"},
		{"text", []byte("cats nap\n"), "not an espalier model"},
		{"another zip", zipOf(t, "a.txt", "a"), "a zip of something else"},
		{"another manifest", zipOf(t, manifestName, `{"version": 1}`), "a zip of something else"},
		{"newer", zipOf(t, manifestName, `{"format": "espalier-model", "version": 2, "method": []}`), "newer espalier (format 2"},
		{"bad manifest", zipOf(t, manifestName, `{"format": "espalier-model", "version": 1, "method": []}`), "damaged: manifest.json"},
		{"huge", zipOf(t, manifestName, manifest, "a.json", strings.Repeat(" ", 8<<20)), "claims to unpack"},
		{"float64", withArray("<f4", "<f8"), "a.npy: not an array of little-endian float32"},
		{"NaN", withArray("\x80\x3f", "\xff\x7f"), "a.npy: it holds a NaN"},
		{"wrong shape", withArray("(2,)", "(9,)"), "a.npy: its shape does not agree"},
	} {
		path := fileWith(t, test.data)
		_, err := Load(path)
		if err == nil || !strings.HasPrefix(err.Error(), path+": ") || !strings.Contains(err.Error(), test.want) {
			t.Errorf("%s: got %v, want the path and %q", test.name, err, test.want)
		}
	}
}

func TestFailedSaveLeavesTheOldFileAlone(t *testing.T) {
	old := encoded(t, sample(t))
	path := fileWith(t, old)
	broken := sample(t)
	broken.Model.PutArray("short", []float32{1}, 2, 2)
	if err := Save(path, broken); !errors.Is(err, errShape) {
		t.Fatalf("got %v, want %v", err, errShape)
	}
	now, err := os.ReadFile(path)
	check(t, err)
	neighbours, err := os.ReadDir(filepath.Dir(path))
	check(t, err)
	if !bytes.Equal(now, old) || len(neighbours) != 1 {
		t.Errorf("the old file changed, or litter is left: %v", neighbours)
	}
}

func TestSavedFileHasOrdinaryPermissions(t *testing.T) {
	ordinary := fileWith(t, nil)
	check(t, Save(ordinary+"2", sample(t)))
	want, err := os.Stat(ordinary)
	check(t, err)
	got, err := os.Stat(ordinary + "2")
	check(t, err)
	if got.Mode() != want.Mode() {
		t.Errorf("mode %v, want %v", got.Mode(), want.Mode())
	}
}

func TestCheckDestination(t *testing.T) {
	whole := encoded(t, sample(t))
	for path, want := range map[string]string{
		filepath.Join(t.TempDir(), "new.esp"):       "",
		fileWith(t, nil):                            "",
		fileWith(t, whole):                          "",
		fileWith(t, whole[:200]):                    "",
		fileWith(t, []byte("cats nap\n")):           "is not a model",
		fileWith(t, zipOf(t, "a.txt", "a")):         "is not a model",
		t.TempDir():                                 "is not a model",
		filepath.Join(t.TempDir(), "no", "new.esp"): "does not exist",
	} {
		err := CheckDestination(path)
		if (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", path, err, want)
		}
	}
}

// FuzzLoad takes its input for a whole file, and then for each kind of entry, where
// no checksum shields the reader.
func FuzzLoad(f *testing.F) {
	const manifest = `{"format": "espalier-model", "version": 1, "options": {"seed": 1, "horizontal": 2}, "finished": true}`
	var array bytes.Buffer
	check(f, writeArray(&array, model.Array{Shape: []int{2, 1}, Values: []float32{1, 2}}))
	meaningful := []string{"\x00", "\xff\xff\xff\xff", "\xff\x7f", "0", "99999999999999999999", ",", "-", "null", "{", `"`, signature}
	for _, data := range fuzzseed.Mutants(150, meaningful, string(encoded(f, sample(f))), manifest, array.String()) {
		f.Add(data)
	}
	f.Fuzz(func(t *testing.T, data string) {
		path := filepath.Join(t.TempDir(), "m.esp")
		for _, contents := range [][]byte{[]byte(data), zipOf(t, manifestName, data), zipOf(t, manifestName, manifest, "a.npy", data)} {
			check(t, os.WriteFile(path, contents, 0o666))
			file, err := Load(path)
			if err != nil && !strings.HasPrefix(err.Error(), path+": ") {
				t.Errorf("%v does not name the file", err)
			}
			for name, array := range file.Model.Arrays {
				if err == nil && !holds(array.Shape, len(array.Values)) {
					t.Errorf("%s has shape %v and %d values", name, array.Shape, len(array.Values))
				}
			}
		}
	})
}

// BenchmarkLoad reads ten megabytes of arrays, about as much as a default model.
func BenchmarkLoad(b *testing.B) {
	file, path := File{Model: model.NewArchive()}, filepath.Join(b.TempDir(), "m.esp")
	for name := range strings.SplitSeq("abcdefgh", "") {
		file.Model.PutArray(name, make([]float32, 300_000), 300_000)
	}
	check(b, Save(path, file))
	for b.Loop() {
		_, err := Load(path)
		check(b, err)
	}
}

package espalier

import (
	"bytes"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"flag"
	"fmt"
	"io"
	"maps"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"runtime/debug"
	"slices"
	"strings"
	"testing"

	"github.com/espalier-nlp/espalier/internal/modelfile"
	"github.com/espalier-nlp/espalier/model"
)

var thorough = flag.Bool("thorough", false, "try every kind of damage to a model file, not a seeded sample")

// damage is one change to a model file that leaves its checksums right, as an
// edit by hand or by another program would.
type damage struct {
	name  string
	apply func(model.Archive)
}

func damagesTo(t *testing.T, contents model.Archive) (damages []damage) {
	// The second member of an ensemble is read as the first is.
	wanted := func(name string) bool { return !strings.Contains(name, "member2/") }
	for _, name := range slices.Sorted(maps.Keys(contents.Documents)) {
		if !wanted(name) {
			continue
		}
		damages = append(damages, damage{name + " missing", func(a model.Archive) { delete(a.Documents, name) }})
		changeValue(t, contents.Documents[name], name, func(what string, changed func() any) {
			damages = append(damages, damage{what, func(a model.Archive) { check(t, a.Put(name, changed())) }})
		})
	}
	for _, name := range slices.Sorted(maps.Keys(contents.Arrays)) {
		if !wanted(name) {
			continue
		}
		damages = append(damages, damage{name + " missing", func(a model.Archive) { delete(a.Arrays, name) }})
		changeArray(contents.Arrays[name], func(what string, changed func() model.Array) {
			damages = append(damages, damage{name + " " + what, func(a model.Archive) { a.Arrays[name] = changed() }})
		})
	}
	return damages
}

// changeValue offers changes to a JSON value and to what is in it. Of a list or
// of a large table, it enters only the first and last items.
func changeValue(t *testing.T, value jsontext.Value, path string, offer func(what string, changed func() any)) {
	const mostFields = 24
	replace := func(replacements ...any) {
		for _, replacement := range replacements {
			offer(fmt.Sprintf("%s = %.20s", path, fmt.Sprint(replacement)), func() any { return replacement })
		}
	}
	switch value.Kind() {
	case '0':
		var number float64
		check(t, json.Unmarshal(value, &number))
		replace(-1, 0, number+1, 1<<30)
	case '"':
		replace("", "?")
	case 't', 'f':
		replace(value.Kind() == 'f')
	case '[':
		var items []jsontext.Value
		if check(t, json.Unmarshal(value, &items)); len(items) == 0 {
			return
		}
		last := len(items) - 1
		replace(nil)
		offer(path+" shorter", func() any { return items[:last] })
		offer(path+" longer", func() any { return append(slices.Clip(items), items[last]) })
		for _, i := range slices.Compact([]int{0, last}) {
			changeValue(t, items[i], fmt.Sprintf("%s[%d]", path, i), func(what string, changed func() any) {
				offer(what, func() any { return slices.Concat(items[:i], []jsontext.Value{encode(t, changed())}, items[i+1:]) })
			})
		}
	case '{':
		var fields map[string]jsontext.Value
		check(t, json.Unmarshal(value, &fields))
		replace(nil, struct{}{})
		keys := slices.Sorted(maps.Keys(fields))
		if len(keys) > mostFields {
			keys = []string{keys[0], keys[len(keys)-1]}
		}
		for _, key := range keys {
			changeValue(t, fields[key], path+"."+key, func(what string, changed func() any) {
				offer(what, func() any {
					copied := maps.Clone(fields)
					copied[key] = encode(t, changed())
					return copied
				})
			})
		}
	}
}

func encode(t *testing.T, value any) jsontext.Value {
	text, err := json.Marshal(value)
	check(t, err)
	return text
}

func changeArray(array model.Array, offer func(what string, changed func() model.Array)) {
	size := len(array.Values)
	if size == 0 {
		return
	}
	for _, value := range []float32{-1, 0, 0.5, 1 << 23, math.MaxFloat32, float32(math.Inf(-1)), float32(math.NaN())} {
		offer(fmt.Sprint("all ", value), func() model.Array {
			return model.Array{Shape: array.Shape, Values: slices.Repeat([]float32{value}, size)}
		})
	}
	for _, i := range slices.Compact([]int{0, size / 2, size - 1}) {
		for _, value := range []float32{-1, array.Values[i] + 1, 1 << 23} {
			offer(fmt.Sprintf("[%d] = %v", i, value), func() model.Array {
				return model.Array{Shape: array.Shape, Values: slices.Replace(slices.Clone(array.Values), i, i+1, value)}
			})
		}
	}
	offer("a single number", func() model.Array { return model.Array{Values: array.Values[:1]} })
	if len(array.Shape) > 0 {
		for _, rows := range []int{0, array.Shape[0] - 1} {
			offer(fmt.Sprint(rows, " rows"), func() model.Array {
				return model.Array{Shape: slices.Concat([]int{rows}, array.Shape[1:]), Values: array.Values[:size/array.Shape[0]*rows]}
			})
		}
	}
}

// sampled picks a few damages, the same ones each time, unless all are asked for.
func sampled(damages []damage, count int) []damage {
	if *thorough {
		return damages
	}
	rand.New(rand.NewPCG(1, 1)).Shuffle(len(damages), func(i, j int) { damages[i], damages[j] = damages[j], damages[i] })
	return damages[:min(count, len(damages))]
}

func copyOf(contents model.Archive) model.Archive {
	copied := model.NewArchive()
	maps.Copy(copied.Documents, contents.Documents)
	maps.Copy(copied.Arrays, contents.Arrays)
	return copied
}

// openAndUse allows a file to be refused, or to give odd results, but no panic.
func openAndUse(t *testing.T, name, path string, file modelfile.File, use func(*Model)) {
	var data bytes.Buffer
	if modelfile.Write(&data, file) != nil {
		return
	}
	check(t, os.WriteFile(path, data.Bytes(), 0o666))
	if *thorough {
		t.Log(name) // a hang, or a panic on another goroutine, cannot name it
	}
	defer func() {
		if fault := recover(); fault != nil {
			t.Errorf("%s: panic: %v %s", name, fault, ownFrame.FindAllString(string(debug.Stack()), 6)[2:])
		}
	}()
	if m, err := Load(path); err == nil {
		use(m)
	}
}

var ownFrame = regexp.MustCompile(`\w+/\w+\.go:\d+`)

func useAll(m *Model) {
	behaviour(m, knownSentence, nouns("Yaks look near the old fly"))
	if !is[model.Dense](m.learned) { // those are slow to list
		_, _ = m.Export(io.Discard, ExportOptions{})
	}
}

func tryDamages(t *testing.T, learned *Model) {
	path := filepath.Join(t.TempDir(), "m.esp")
	whole, err := learned.file()
	check(t, err)
	for _, damage := range sampled(damagesTo(t, whole.Model), 20) {
		file := whole
		file.Model = copyOf(whole.Model)
		damage.apply(file.Model)
		openAndUse(t, damage.name, path, file, useAll)
	}
}

func TestEveryMethodSurvivesADamagedFile(t *testing.T) {
	eachMethod(t, func(t *testing.T, method Method) { tryDamages(t, smallModel(t, method)) })
}

func TestEveryMethodSurvivesAWrongManifest(t *testing.T) {
	eachMethod(t, func(t *testing.T, method Method) {
		path := filepath.Join(t.TempDir(), "m.esp")
		file, err := smallModel(t, method).file()
		check(t, err)
		file.Manifest.Tags, file.Manifest.Options = true, model.Options{Members: -1, Horizontal: new(-7)}
		for _, other := range methods {
			file.Manifest.Method = other.Name
			openAndUse(t, "as "+other.Name, path, file, useAll)
		}
	})
}

func TestEveryMethodSurvivesADamagedCheckpoint(t *testing.T) {
	eachLearner(t, func(t *testing.T, method Method) {
		checkpoint := interrupt(t, method, 2)
		if checkpoint == nil {
			return
		}
		path := filepath.Join(t.TempDir(), "m.esp")
		whole, err := checkpoint.file()
		check(t, err)
		for _, damage := range sampled(damagesTo(t, *whole.Resume), 5) {
			file := whole
			file.Resume = new(copyOf(*whole.Resume))
			damage.apply(*file.Resume)
			openAndUse(t, damage.name, path, file, func(m *Model) {
				if resumed, err := Induce(t.Context(), stream(pond(t)), smallOptions(t, method), Run{Resume: m}); err == nil {
					_, _ = resumed.Parse(knownSentence)
				}
			})
		}
	})
}

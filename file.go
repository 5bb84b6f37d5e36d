package espalier

import (
	"errors"
	"fmt"
	"io"

	"github.com/espalier-nlp/espalier/corpus"
	"github.com/espalier-nlp/espalier/grammar"
	"github.com/espalier-nlp/espalier/internal/modelfile"
	"github.com/espalier-nlp/espalier/model"
)

// Save writes a model to a file, replacing what is there only once the new file
// is whole. The same model always gives the same bytes.
func Save(path string, m *Model) error {
	file, err := m.file()
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return modelfile.Save(path, file)
}

// Write writes the bytes that [Save] would put in a file.
func Write(output io.Writer, m *Model) error {
	file, err := m.file()
	if err != nil {
		return err
	}
	return modelfile.Write(output, file)
}

func (m *Model) file() (modelfile.File, error) {
	contents := model.NewArchive()
	if m.spellings != nil {
		contents.Documents[spellingsName] = m.spellings
	}
	return modelfile.File{Manifest: m.manifest, Model: contents, Resume: m.resume}, m.learned.Store(contents)
}

// Load reads a model or a checkpoint that [Save] wrote, or a grammar as
// [grammar.Open] does.
func Load(path string) (*Model, error) {
	if !modelfile.MayBeModel(path) {
		g, err := grammar.Open(path)
		if errors.Is(err, corpus.ErrBinary) {
			return nil, fmt.Errorf("%s: %w, nor text: it holds a NUL byte; save a grammar as UTF-8, or if it is a compressed or piped model, unpack it to a file", path, modelfile.ErrNotModel)
		}
		if errors.Is(err, grammar.ErrNotGrammar) {
			return nil, fmt.Errorf("%s: %w, nor a grammar: %w", path, modelfile.ErrNotModel, err)
		}
		if err != nil {
			return nil, err
		}
		return FromGrammar(g)
	}
	file, err := modelfile.Load(path)
	if err != nil {
		return nil, err
	}
	method, found := findMethod(file.Manifest.Method)
	if !found {
		return nil, fmt.Errorf("%s: this espalier lacks the model's method, %q; upgrade espalier", path, file.Manifest.Method)
	}
	learned, err := method.load(file.Model)
	if err != nil {
		return nil, fmt.Errorf("%s: %w: %w", path, modelfile.ErrDamaged, err)
	}
	return &Model{manifest: file.Manifest, method: method, learned: learned, resume: file.Resume, spellings: file.Model.Documents[spellingsName]}, nil
}

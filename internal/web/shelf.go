package web

import (
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"

	"github.com/espalier-nlp/espalier"
	"github.com/espalier-nlp/espalier/grammar"
)

// shelf holds the models that requests can name.
type shelf struct {
	given *espalier.Model // or nil
	fixed []entry         // that one, and the examples

	sync.Mutex
	learned []entry // the newest first
	made    int
}

// entry is a model, and what a client needs to know of it.
type entry struct {
	ID        string   `json:"id"`
	Method    string   `json:"method"`
	Flags     string   `json:"flags,omitempty"`
	Sentences int      `json:"sentences,omitzero"` // that it learned from
	Finished  bool     `json:"finished"`
	Tags      bool     `json:"tags,omitzero"`    // it takes tagged text, and generates tags
	Can       []string `json:"can"`              // commands
	Try       string   `json:"try,omitempty"`    // a sentence to parse
	Source    string   `json:"source,omitempty"` // of an example, with its comments

	model *espalier.Model
}

func newEntry(id string, m *espalier.Model, try string) entry {
	made := m.Manifest()
	e := entry{ID: id, Method: made.Method, Sentences: made.Corpus.Sentences, Finished: made.Finished, Tags: made.Tags, Try: try, model: m}
	if m.Method().Kind != espalier.Written {
		e.Flags = m.Flags()
	}
	for _, capability := range m.Method().Capabilities {
		e.Can = append(e.Can, capability.Command)
	}
	return e
}

func newShelf(given *espalier.Model, name string) (*shelf, error) {
	s := &shelf{given: given}
	for _, example := range grammar.Examples() {
		source, err := grammar.ExampleText(example)
		if err != nil {
			return nil, err
		}
		m, err := subject{Grammar: &source}.modelFrom(nil)
		if err != nil {
			return nil, err
		}
		_, try, _ := strings.Cut(source, "# Try: ")
		try, _, _ = strings.Cut(try, "\n")
		e := newEntry(example, m, try)
		if e.Source = source; example == name {
			s.fixed = slices.Insert(s.fixed, 0, e)
		} else {
			s.fixed = append(s.fixed, e)
		}
	}
	if given != nil && s.fixed[0].ID != name {
		s.fixed = slices.Insert(s.fixed, 0, newEntry(name, given, ""))
	}
	return s, nil
}

// add drops the oldest learned model if there is no room.
func (s *shelf) add(m *espalier.Model, try string) entry {
	s.Lock()
	defer s.Unlock()
	s.made++
	e := newEntry(fmt.Sprintf("%s-%d", m.Method().Name, s.made), m, try)
	s.learned = append([]entry{e}, s.learned[:min(len(s.learned), maxLearned-1)]...)
	return e
}

func (s *shelf) entries() []entry {
	s.Lock()
	defer s.Unlock()
	return slices.Concat(s.learned, s.fixed)
}

func (s *shelf) find(id string) (*espalier.Model, error) {
	if id == "" && s.given == nil {
		return nil, errors.New(`give "model" or "grammar", or start the server with a model`)
	} else if id == "" {
		return s.given, nil
	}
	var ids []string
	for _, e := range s.entries() {
		if ids = append(ids, e.ID); e.ID == id {
			return e.model, nil
		}
	}
	return nil, refuse(http.StatusNotFound, "there is no model %q; the server has %s", id, strings.Join(ids, ", "))
}

func (s *Server) listModels(reply *reply, _ *http.Request) error {
	return reply.send(struct {
		Models []entry `json:"models"`
	}{s.shelf.entries()})
}

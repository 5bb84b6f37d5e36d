package latent

import (
	"errors"
	"fmt"

	"github.com/espalier-nlp/espalier/learn/latent/guide"
	"github.com/espalier-nlp/espalier/learn/treebank"
	"github.com/espalier-nlp/espalier/model"
)

// Model is a product of grammars with their guide. It takes the user's tokens, and
// gives trees in the treebank's labels.
type Model struct {
	stored
	grammars []*grammar
	networks []*guide.Network
	tagAt    map[string]int32
}

type stored struct {
	skeleton
	vocabulary
	OverTags bool `json:"over_tags,omitzero"` // the tokens are tags

	Grammars int `json:"grammars"`
	Networks int `json:"networks"`
	Width    int `json:"width"`

	treebank.Summary
}

func (s *stored) shape() guide.Shape {
	return guide.Shape{Features: len(s.Features) + int(s.Tags), Tags: int(s.Tags), Labels: len(s.Chains), Width: s.Width}
}

const documentName = "latent"

func grammarFolder(archive model.Archive, i int) model.Archive {
	return archive.Folder(fmt.Sprint("grammar", i+1))
}

func networkFolder(archive model.Archive, i int) model.Archive {
	return archive.Folder(fmt.Sprint("network", i+1))
}

// Store saves the model.
func (m *Model) Store(into model.Archive) error {
	for i, g := range m.grammars {
		if err := g.store(grammarFolder(into, i)); err != nil {
			return err
		}
	}
	for i, network := range m.networks {
		network.Store(networkFolder(into, i))
	}
	return into.Put(documentName, m.stored)
}

// Load reads a *Model that Train made.
func Load(from model.Archive) (model.Model, error) {
	s, err := from.Get[stored](documentName)
	if err != nil {
		return nil, err
	}
	if s.Grammars < 1 || s.Networks < 1 {
		return nil, errors.New("there is no grammar, or no network")
	}
	if err := errors.Join(s.skeleton.check(), s.vocabulary.check(&s.skeleton)); err != nil {
		return nil, err
	}
	s.skeleton.index()
	s.vocabulary.index()
	m := newModel(s)
	for i := range s.Grammars {
		g, err := loadGrammar(grammarFolder(from, i), &m.skeleton)
		if err != nil {
			return nil, err
		}
		m.grammars = append(m.grammars, g)
	}
	for i := range s.Networks {
		network, err := guide.Load(networkFolder(from, i), s.shape())
		if err != nil {
			return nil, err
		}
		m.networks = append(m.networks, network)
	}
	return m, nil
}

func newModel(s stored) *Model {
	m := &Model{stored: s, tagAt: map[string]int32{}}
	for tag := int32(firstTag); s.isTag(tag); tag++ {
		m.tagAt[s.Symbols[tag].Label] = tag
	}
	return m
}

// Knows reports whether the treebank had the token.
func (m *Model) Knows(token string) bool { return m.Lexicon.Knows(token) }

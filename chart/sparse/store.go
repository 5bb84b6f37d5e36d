package sparse

import (
	"errors"

	"github.com/espalier-nlp/espalier/grammar"
	"github.com/espalier-nlp/espalier/model"
)

const documentName = "grammar"

type stored struct {
	Grammar *grammar.Grammar `json:"grammar"`
	Lenient bool             `json:"lenient"`
}

// Store saves the grammar.
func (p *Parser) Store(into model.Archive) error {
	return into.Put(documentName, stored{p.Grammar(), p.tags != nil})
}

// Load reads a *Parser that Store saved.
func Load(from model.Archive) (model.Model, error) {
	s, err := from.Get[stored](documentName)
	if err != nil {
		return nil, err
	}
	if s.Grammar == nil {
		return nil, errors.New("the grammar is missing")
	}
	p, err := New(s.Grammar)
	if err != nil {
		return nil, err
	}
	if s.Lenient {
		return p.Lenient(), nil
	}
	return p, nil
}

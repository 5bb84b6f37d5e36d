package sparse

import (
	"errors"

	"github.com/espalier-nlp/espalier/grammar"
	"github.com/espalier-nlp/espalier/model"
)

const documentName = "grammar"

// Store saves the grammar, and nothing else of the parser.
func (p *Parser) Store(into model.Archive) error { return into.Put(documentName, p.Grammar()) }

// Load reads a *Parser that Store saved.
func Load(from model.Archive) (model.Model, error) {
	g, err := from.Get[*grammar.Grammar](documentName)
	if err != nil {
		return nil, err
	}
	if g == nil {
		return nil, errors.New("the grammar is missing")
	}
	p, err := New(g)
	if err != nil {
		return nil, err
	}
	return p, nil
}

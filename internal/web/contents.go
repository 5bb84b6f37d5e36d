package web

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/espalier-nlp/espalier"
	"github.com/espalier-nlp/espalier/draw"
	"github.com/espalier-nlp/espalier/grammar"
	"github.com/espalier-nlp/espalier/internal/figure"
	"github.com/espalier-nlp/espalier/model"
)

// description is what a model holds.
type description struct {
	Facts      []model.Fact     `json:"facts"`
	Categories []model.Category `json:"categories"`
	Growth     []string         `json:"growth"`   // SVG
	Warnings   []failure        `json:"warnings"` // about a written grammar

	// The commonest of each.
	Fragments       []model.Fragment       `json:"fragments"`
	Transformations []model.Transformation `json:"transformations"`
}

func describe(_ context.Context, reply *reply, m *espalier.Model, _ subject) error {
	own, err := m.Describe()
	if err != nil {
		return err
	}
	// Fragments of one rule would crowd out the rest.
	larger := slices.DeleteFunc(slices.Clone(own.Fragments), func(fragment model.Fragment) bool { return fragment.Rules == 1 })
	described := description{
		Facts: own.Facts, Categories: own.Categories,
		Fragments: larger[:min(len(larger), maxListed)], Transformations: own.Transformations[:min(len(own.Transformations), maxListed)],
	}
	for _, picture := range figure.Growth(own.Growth) {
		described.Growth = append(described.Growth, draw.SVG(0, picture))
	}
	if m.Method().Kind == espalier.Written {
		rules, err := m.Grammar()
		if err != nil {
			return err
		}
		for _, warning := range rules.Warnings() {
			described.Warnings = append(described.Warnings, failureOf(warning))
		}
	}
	return reply.send(described)
}

type patternRequest struct {
	subject
	Category string `json:"category"`
}

func pattern(_ context.Context, reply *reply, m *espalier.Model, request patternRequest) error {
	picture, err := figure.Pattern(m, request.Category)
	if err != nil {
		return err
	}
	return reply.send(struct {
		SVG string `json:"svg"`
	}{draw.SVG(0, picture)})
}

type exportRequest struct {
	subject
	To grammar.Syntax `json:"to"`
}

func export(_ context.Context, reply *reply, m *espalier.Model, request exportRequest) error {
	if !slices.Contains(grammar.Syntaxes(), request.To) {
		return fmt.Errorf(`"to" takes one of %v`, grammar.Syntaxes())
	}
	var text strings.Builder
	exported, err := m.Export(&text, espalier.ExportOptions{Syntax: request.To})
	if err != nil {
		return err
	}
	return reply.send(struct {
		Text  string  `json:"text"`
		Rules int     `json:"rules"`
		Kept  float64 `json:"kept"`
	}{text.String(), exported.Rules, exported.Kept})
}

func save(_ context.Context, reply *reply, m *espalier.Model, _ subject) error {
	reply.w.Header().Set("Content-Type", "application/zip")
	return espalier.Write(reply, m)
}

package web

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/espalier-nlp/espalier"
	"github.com/espalier-nlp/espalier/corpus"
	"github.com/espalier-nlp/espalier/grammar"
)

// subject is the model that a query is about.
type subject struct {
	Model   string  `json:"model"`   // an ID on the shelf, and never a path
	Grammar *string `json:"grammar"` // or a grammar's text
}

func (s subject) modelFrom(shelf *shelf) (*espalier.Model, error) {
	if s.Grammar == nil {
		return shelf.find(s.Model)
	} else if s.Model != "" {
		return nil, errors.New(`give "model" or "grammar", not both`)
	}
	g, err := readGrammar(*s.Grammar)
	if err != nil {
		return nil, err
	}
	return espalier.FromGrammar(g)
}

func readGrammar(text string) (*grammar.Grammar, error) {
	return grammar.Read(strings.NewReader(text), "grammar")
}

type request interface {
	modelFrom(*shelf) (*espalier.Model, error)
}

// query makes a handler that reads a request, waits for a turn, and finds the
// model to answer with.
func query[Request request](s *Server, answer func(context.Context, *reply, *espalier.Model, Request) error) handler {
	return func(reply *reply, r *http.Request) error {
		select {
		case s.seats <- struct{}{}:
			defer func() { <-s.seats }()
		default:
			return refuse(http.StatusTooManyRequests, "%d requests are under way; try again shortly", maxQueries)
		}
		var request Request
		if err := decode(r, maxQueryBytes, &request); err != nil {
			return err
		}
		select {
		case s.turns <- struct{}{}:
			defer func() { <-s.turns }()
		case <-r.Context().Done():
			return r.Context().Err()
		}
		m, err := request.modelFrom(s.shelf)
		if err != nil {
			return err
		}
		return answer(r.Context(), reply, m, request)
	}
}

// input is the sentences of a query.
type input struct {
	Text   string   `json:"text"`
	From   string   `json:"from"`   // the text's format, or "" to guess it
	Tokens []string `json:"tokens"` // or one sentence, already split
}

func (in input) sentencesFor(m *espalier.Model) (sentences []corpus.Sentence, _ error) {
	switch {
	case in.Tokens == nil:
	case in.Text != "" || in.From != "":
		return nil, errors.New(`"tokens" does not go with "text" or "from"`)
	case len(in.Tokens) == 0 || slices.Contains(in.Tokens, ""):
		return nil, errors.New(`"tokens" takes one or more strings, none of them empty`)
	default:
		return []corpus.Sentence{{File: "tokens", Line: 1, Tokens: in.Tokens}}, nil
	}
	reader, err := newReader(in.Text, in.From, m.ReadOptions())
	if err != nil {
		return nil, err
	}
	defer reader.Close()
	for sentence, err := range reader.All() {
		if err != nil {
			return nil, err
		}
		if sentences = append(sentences, sentence); len(sentences) > maxSentences {
			return nil, refuse(http.StatusRequestEntityTooLarge, "the text has over %d sentences; send it in parts", maxSentences)
		}
	}
	if sentences == nil {
		return nil, errors.New(`there are no sentences; give "text" or "tokens"`)
	}
	return sentences, nil
}

func newReader(text, format string, options corpus.ReadOptions) (_ *corpus.Reader, err error) {
	if format != "" {
		if options.Format, err = corpus.ParseFormat(format); err != nil {
			return nil, err
		}
	}
	return corpus.NewReader(strings.NewReader(text), "text", options)
}

// whyTooLong is empty for a sentence that the server takes.
func whyTooLong(sentence corpus.Sentence) string {
	if len(sentence.Tokens) <= maxTokens {
		return ""
	}
	return fmt.Sprintf("%d tokens are more than the server's limit of %d; the command line takes longer sentences", len(sentence.Tokens), maxTokens)
}

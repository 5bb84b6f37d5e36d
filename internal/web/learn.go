package web

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/espalier-nlp/espalier"
	"github.com/espalier-nlp/espalier/corpus"
	"github.com/espalier-nlp/espalier/draw"
	"github.com/espalier-nlp/espalier/internal/figure"
	"github.com/espalier-nlp/espalier/model"
)

type learnRequest struct {
	Text     string                     `json:"text"`
	From     string                     `json:"from"`
	Method   string                     `json:"method"`
	Settings map[espalier.Option]string `json:"settings"` // as flags spell them
	Grammar  *string                    `json:"grammar"`  // to start from
}

// news is one line of the reply to a learnRequest. The last has a Model or an Error.
type news struct {
	Job      string    `json:"job,omitempty"`
	Note     string    `json:"note,omitempty"`
	Progress *progress `json:"progress,omitzero"`
	Curve    string    `json:"curve,omitempty"`   // SVG: the likelihood so far
	Preview  string    `json:"preview,omitempty"` // SVG: a sentence, as the model so far parses it
	Model    *entry    `json:"model,omitzero"`
	Error    string    `json:"error,omitempty"`
}

type progress struct {
	Stage       string  `json:"stage"`
	Done        int     `json:"done"`
	Total       int     `json:"total"`
	SecondsLeft float64 `json:"seconds_left"`
}

func (s *Server) learn(reply *reply, r *http.Request) error {
	ctx, job, err := s.jobs.begin(r.Context())
	if err != nil {
		return err
	}
	defer s.jobs.end(job)
	var request learnRequest
	if err := decode(r, maxTextBytes, &request); err != nil {
		return err
	}
	options, kind, err := request.options()
	if err != nil {
		return err
	}
	reader, err := newReader(request.Text, request.From, corpus.ReadOptions{NoProse: options.Grammar != nil})
	if err != nil {
		return err
	}
	defer reader.Close()

	reply.w.Header().Set("Content-Type", "application/x-ndjson")
	l := &lesson{reply: reply}
	ctx, l.abandon = context.WithCancel(ctx)
	defer l.abandon()
	l.tell(news{Job: job})
	learn := espalier.Induce
	if kind == espalier.Supervised {
		learn = espalier.Train
	}
	learned, err := learn(ctx, l.watch(reader), options, espalier.Run{
		Threads: s.config.Threads, Progress: l.report, Checkpoint: l.keep, CheckpointEvery: previewEvery(request.Text),
	})
	if errors.Is(err, context.Canceled) {
		if learned, err = l.sofar, nil; learned == nil {
			err = errors.New("it was stopped before there was a model")
		}
	}
	if err := r.Context().Err(); err != nil {
		return err // nobody is there to want the model
	}
	if err != nil {
		l.tell(news{Error: err.Error()})
		return nil
	}
	l.tell(news{Model: new(s.shelf.add(learned, l.try(learned))), Preview: l.preview(learned), Curve: l.curveSVG()})
	return nil
}

func (request learnRequest) options() (options espalier.Options, kind espalier.Kind, err error) {
	options = espalier.Options{Method: request.Method, Seed: defaultSeed, Characters: request.From == string(corpus.Chars)}
	for _, option := range slices.Sorted(maps.Keys(request.Settings)) {
		if err := options.Set(option, request.Settings[option]); err != nil {
			return options, kind, fmt.Errorf("%s: %w", option, err)
		}
	}
	if request.Grammar != nil {
		if options.Grammar, err = readGrammar(*request.Grammar); err != nil {
			return options, kind, err
		}
	}
	kind = espalier.Unsupervised
	if slices.ContainsFunc(espalier.Methods(espalier.Supervised), func(method espalier.Method) bool { return method.Name == request.Method }) {
		kind = espalier.Supervised
	}
	return options, kind, options.Check(kind)
}

// previewEvery grows with the text, as the cost of a checkpoint does.
func previewEvery(text string) time.Duration {
	const secondEvery = 200_000 // bytes
	return min(time.Duration(1+len(text)/secondEvery)*time.Second, model.DefaultCheckpointEvery)
}

// lesson tells a client how learning goes.
type lesson struct {
	reply   *reply
	abandon context.CancelFunc
	writing sync.Mutex // progress and checkpoints may come at once

	example  corpus.Sentence // from the text
	sofar    *espalier.Model
	curve    figure.Learning
	lastSent struct{ progress, curve time.Time }
}

func (l *lesson) tell(n news) {
	l.writing.Lock()
	defer l.writing.Unlock()
	if cmp.Or(l.reply.send(n), l.reply.flush()) != nil {
		l.abandon()
	}
}

// watch passes the sentences on, and keeps the first whose tree is nearest a
// handy size.
func (l *lesson) watch(reader *corpus.Reader) espalier.Sentences {
	const handyTokens = 11
	misfit := func(s corpus.Sentence) int { return max(len(s.Tokens)-handyTokens, handyTokens-len(s.Tokens)) }
	return func(yield func(corpus.Sentence, error) bool) {
		sentences, tokens := 0, 0
		for sentence, err := range reader.All() {
			sentences, tokens = sentences+1, tokens+len(sentence.Tokens)
			if l.example.Tokens == nil || misfit(sentence) < misfit(l.example) {
				l.example = corpus.Sentence{Tokens: sentence.Tokens, Tags: sentence.Tags}
			}
			if !yield(sentence, err) {
				return
			}
		}
		format, _ := reader.Format()
		l.tell(news{Note: fmt.Sprintf("read as %s; sentences: %d, tokens: %d", format, sentences, tokens)})
	}
}

func (l *lesson) report(p model.Progress) {
	due := func(last *time.Time, every time.Duration) bool {
		isDue := time.Since(*last) >= every
		if isDue {
			*last = time.Now()
		}
		return isDue
	}
	switch {
	case p.Note != "":
		l.tell(news{Note: p.Note})
	case p.Pass != nil:
		if l.curve.Add("", p.Pass.Start, p.Pass.Iteration, figure.BitsPerToken(*p.Pass)); due(&l.lastSent.curve, time.Second/4) {
			l.tell(news{Curve: l.curveSVG()})
		}
	case due(&l.lastSent.progress, time.Second/20):
		l.tell(news{Progress: &progress{p.Stage, p.Done, p.Total, p.Left.Seconds()}})
	}
}

func (l *lesson) curveSVG() string {
	if l.curve.Series == nil {
		return ""
	}
	return draw.SVG(0, l.curve.Curves)
}

func (l *lesson) keep(sofar *espalier.Model) error {
	l.sofar = sofar
	l.tell(news{Preview: l.preview(sofar)})
	return nil
}

// preview is empty for a model that has no tree for the example.
func (l *lesson) preview(m *espalier.Model) string {
	if whyTooLong(l.example) != "" {
		return ""
	}
	parse, err := m.Parse(l.example)
	if err != nil || parse.Tree == nil {
		return ""
	}
	return draw.SVG(0, picturesOf(parse, nil)[0])
}

// try spells the example as a person would type it for the model.
func (l *lesson) try(m *espalier.Model) string {
	words := slices.Clone(l.example.Tokens[:min(len(l.example.Tokens), maxTokens)])
	for i := 0; i < len(words) && m.Manifest().Tags; i++ {
		words[i] += "/" + l.example.Tags[i]
	}
	if m.Manifest().Splitting.Characters {
		return strings.Join(words, "")
	}
	return strings.Join(words, " ")
}

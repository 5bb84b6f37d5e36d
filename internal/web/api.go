package web

import (
	"cmp"
	"context"
	"errors"
	"iter"
	"math"
	"net/http"
	"slices"

	"github.com/espalier-nlp/espalier"
	"github.com/espalier-nlp/espalier/corpus"
	"github.com/espalier-nlp/espalier/internal/fit"
	"github.com/espalier-nlp/espalier/internal/record"
	"github.com/espalier-nlp/espalier/model"
)

// defaultSeed is the command line's, so that both give the same results.
const defaultSeed = 1

// answerEach sends a record for each sentence, until the client leaves.
func (s *Server) answerEach[Record any](ctx context.Context, reply *reply, m *espalier.Model, in input, answer func(corpus.Sentence) (Record, error)) error {
	sentences, err := in.sentencesFor(m)
	if err != nil {
		return err
	}
	return sendRecords(reply, s.answers(ctx, sentences, answer))
}

// answers yields a record for each sentence, in order. Besides the query's own turn
// it waits for others, a few sentences at a time, so that a batch has the cores that
// nobody else wants.
func (s *Server) answers[Record any](ctx context.Context, sentences []corpus.Sentence, answer func(corpus.Sentence) (Record, error)) iter.Seq2[Record, error] {
	const chunkSentences = 4
	type answered struct {
		record Record
		err    error
	}
	chunks, ownTurn := slices.Collect(slices.Chunk(sentences, chunkSentences)), make(chan struct{}, 1)
	return func(yield func(Record, error) bool) {
		working, stop := context.WithCancel(ctx)
		defer stop()
		wanted := true
		err := fit.InOrder(working, model.Run{Threads: s.config.Threads}, len(chunks), func() *[]answered { return new([]answered) },
			func(chunk int, answers *[]answered) {
				defer takeEither(ownTurn, s.turns)()
				*answers = (*answers)[:0]
				for _, sentence := range chunks[chunk] {
					// A client that leaves cancels ctx a moment before working.
					if ctx.Err() == nil && working.Err() == nil {
						record, err := answer(sentence)
						*answers = append(*answers, answered{record, err})
					}
				}
			},
			func(answers *[]answered) {
				for _, a := range *answers {
					if wanted = yield(a.record, a.err); !wanted {
						stop()
						return
					}
				}
			})
		if wanted && err != nil {
			yield(*new(Record), err)
		}
	}
}

// takeEither waits for a place in one of two semaphores, the first if it has one free.
func takeEither(one, other chan struct{}) (release func()) {
	select {
	case one <- struct{}{}:
		return func() { <-one }
	default:
	}
	select {
	case one <- struct{}{}:
		return func() { <-one }
	case other <- struct{}{}:
		return func() { <-other }
	}
}

type parseRequest struct {
	subject
	input
	NBest int  `json:"nbest"`
	Count bool `json:"count"`
}

func (s *Server) parse(ctx context.Context, reply *reply, m *espalier.Model, request parseRequest) error {
	needs := espalier.Parsing
	if request.Count {
		needs = espalier.Counting
	} else if request.NBest > 1 {
		needs = espalier.Ranking
	}
	if err := cmp.Or(within("nbest", request.NBest, maxListed), m.Need(needs)); err != nil {
		return err
	}
	return s.answerEach(ctx, reply, m, request.input, func(sentence corpus.Sentence) (record.Parse, error) {
		result, _, err := parseOne(m, sentence, request.NBest, request.Count)
		return result, err
	})
}

func parseOne(m *espalier.Model, sentence corpus.Sentence, most int, count bool) (result record.Parse, parses []model.Parse, err error) {
	if reason := whyTooLong(sentence); reason != "" {
		return record.Parse{Head: record.NewHead(sentence, model.TooLong, reason)}, nil, nil
	}
	if parses, err = m.For(sentence).Parses(sentence, most); err != nil {
		return result, nil, err
	}
	for i := range parses {
		parses[i].Fragments = nil
	}
	if result = record.NewParse(m, sentence, parses); !count {
		return result, parses, nil
	}
	trees, err := m.Count(sentence)
	if errors.Is(err, espalier.ErrTooLong) {
		result.Head = record.NewHead(sentence, model.TooLong, err.Error())
		return result, parses, nil
	}
	result.Count = new(trees.String())
	return result, parses, err
}

type scoreRequest struct {
	subject
	input
	PerWord bool `json:"per_word"`
	Next    int  `json:"next"`
}

func (s *Server) score(ctx context.Context, reply *reply, m *espalier.Model, request scoreRequest) error {
	if err := cmp.Or(within("next", request.Next, maxListed), m.Need(espalier.Scoring)); err != nil {
		return err
	}
	return s.answerEach(ctx, reply, m, request.input, func(sentence corpus.Sentence) (record.Score, error) {
		return scoreOne(m, sentence, model.Detail{Entropy: request.PerWord || request.Next > 0, Next: request.Next})
	})
}

// scoreOne goes word by word if any detail is wanted.
func scoreOne(m *espalier.Model, sentence corpus.Sentence, detail model.Detail) (record.Score, error) {
	unknown := m.Unknown(sentence)
	if reason := whyTooLong(sentence); reason != "" {
		return record.NewScore(sentence, model.Score{Status: model.TooLong, Reason: reason, LogProb: math.Inf(-1)}, unknown), nil
	}
	if detail == (model.Detail{}) {
		score, err := m.Score(sentence)
		return record.NewScore(sentence, score, unknown), err
	}
	prediction, err := m.Predict(sentence, detail)
	result := record.NewScore(sentence, prediction.Score, unknown)
	result.AddSteps(prediction.Steps, detail)
	return result, err
}

type generateRequest struct {
	subject
	N         int     `json:"n"`
	Seed      *uint64 `json:"seed"`
	MinLength int     `json:"min_length"`
	MaxLength int     `json:"max_length"`
	Unique    bool    `json:"unique"`
}

func (s *Server) generate(ctx context.Context, reply *reply, m *espalier.Model, request generateRequest) error {
	const defaultCount = 10
	if err := cmp.Or(within("n", request.N, maxSentences),
		within("min_length", request.MinLength, maxTokens), within("max_length", request.MaxLength, maxTokens)); err != nil {
		return err
	}
	options := espalier.GenerateOptions{
		Count: cmp.Or(request.N, defaultCount), Seed: *cmp.Or(request.Seed, new(uint64(defaultSeed))),
		MinLength: request.MinLength, MaxLength: request.MaxLength, Unique: request.Unique,
	}
	return sendRecords(reply, func(yield func(record.Sample, error) bool) {
		// Scoring a sample takes far longer than drawing it, so that is done in batches.
		const batchSentences = 64
		var batch []corpus.Sentence
		send := func() bool {
			if len(batch) == 0 {
				return true
			}
			for result, err := range s.answers(ctx, batch, func(sample corpus.Sentence) (record.Sample, error) { return record.NewSample(m, sample) }) {
				if !yield(result, err) {
					return false
				}
			}
			batch = batch[:0]
			return true
		}
		for sample, err := range m.Generate(options) {
			if err = cmp.Or(err, ctx.Err()); err != nil {
				_ = send() && yield(record.Sample{}, err)
				return
			}
			if batch = append(batch, sample.Sentence); len(batch) == batchSentences && !send() {
				return
			}
		}
		send()
	})
}

func listRoutes(*reply, *http.Request) error {
	return refuse(http.StatusNotFound, "POST a JSON object to /api/parse, /api/score or /api/generate, or GET /api/models")
}

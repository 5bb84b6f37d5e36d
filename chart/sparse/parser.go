package sparse

import (
	"cmp"
	"errors"
	"fmt"
	"iter"
	"math"
	"math/rand/v2"
	"slices"
	"sync"

	"github.com/espalier-nlp/espalier/chart/span"
	"github.com/espalier-nlp/espalier/grammar"
	"github.com/espalier-nlp/espalier/model"
	"github.com/espalier-nlp/espalier/tree"
)

// Parser is a grammar as a model, whose tokens are the grammar's words. It is safe
// for concurrent use.
type Parser struct {
	engine  *Engine
	sampler func() (*grammar.Sampler, error)
	// tags has a reading for each category that has lexical rules. It is nil unless
	// the parser is lenient.
	tags       []Reading
	vocabulary Vocabulary
	terse      bool
}

// New compiles a grammar, which must not change afterwards.
func New(g *grammar.Grammar) (*Parser, error) {
	engine, err := Compile(g)
	if err != nil {
		return nil, err
	}
	p := &Parser{engine: engine}
	p.prepareSampler()
	return p, nil
}

func (p *Parser) prepareSampler() {
	p.sampler = sync.OnceValues(func() (*grammar.Sampler, error) { return grammar.NewSampler(p.RealWords()) })
}

// Terse returns a parser that does not say where a rejected sentence's parse dies.
// That takes a pass over the whole grammar for each token, which is too dear for a
// large one that rejects most sentences.
func (p *Parser) Terse() *Parser {
	terse := *p
	terse.terse = true
	return &terse
}

// Engine returns the compiled grammar.
func (p *Parser) Engine() *Engine { return p.engine }

// Grammar returns the grammar, which the caller must not change.
func (p *Parser) Grammar() *grammar.Grammar { return p.engine.grammar }

// Parse finds the best tree.
func (p *Parser) Parse(tokens []string) (best model.Parse) {
	for best = range p.Parses(tokens) {
		break
	}
	return best
}

// Parses yields the trees, best first, or one Parse that says why there are none.
func (p *Parser) Parses(tokens []string) iter.Seq[model.Parse] {
	return func(yield func(model.Parse) bool) {
		l := p.look(tokens)
		for scored, err := range p.engine.Ranked(l.Sentence) {
			parse := model.Parse{Status: model.OK, LogProb: scored.LogProb + l.spelling(0, len(tokens)), Weighted: true}
			if err == nil {
				parse.Tree = p.engine.Tree(scored.Derivation, tokens)
			} else {
				parse = p.fail(tokens, l.Sentence, err)
			}
			if !yield(parse) {
				return
			}
		}
	}
}

// Score sums over the sentence's trees.
func (p *Parser) Score(tokens []string) model.Score {
	l := p.look(tokens)
	logProb, err := p.engine.LogProb(l.Sentence)
	if err != nil {
		return p.explain(tokens, l.Sentence, err)
	}
	return model.Score{Status: model.OK, LogProb: logProb + l.spelling(0, len(tokens))}
}

// Predict gives the surprisal of each token and of the end.
func (p *Parser) Predict(tokens []string, detail model.Detail) model.Prediction {
	l, wanted := p.look(tokens), max(detail.Next, 0)
	if wanted > 0 {
		detail.Next = min(wanted, math.MaxInt32/2) + len(p.vocabulary.Classes)
	}
	s := l.Sentence
	prefixes, err := p.engine.Prefixes(s, detail)
	if isTooLong(err) {
		return model.Prediction{Score: p.explain(tokens, s, err)}
	}
	prediction := model.Prediction{Status: model.OK, Steps: make([]model.Step, len(tokens)+1)}
	for i := range prediction.Steps {
		step := &prediction.Steps[i]
		step.Surprisal, step.Unknown = math.Inf(1), i < len(tokens) && !p.knows(l, i)
		if i < len(prefixes) {
			next := slices.DeleteFunc(prefixes[i].Next, func(next model.NextWord) bool { return p.vocabulary.Classes[next.Word] })
			step.Entropy, step.Next = prefixes[i].Entropy, next[:min(len(next), wanted)]
			// A sure token must not get a surprisal of minus a rounding error.
			if step.Surprisal = (prediction.LogProb - prefixes[i].LogProb) / math.Ln2; math.Abs(step.Surprisal) < 1e-12 {
				step.Surprisal = 0
			}
			step.Surprisal -= l.spelling(i, i+1) / math.Ln2
			prediction.LogProb = prefixes[i].LogProb
		}
	}
	prediction.LogProb += l.spelling(0, len(tokens))
	if err != nil {
		prediction.Score = model.Score{Status: model.Rejected, Reason: err.Error(), LogProb: math.Inf(-1)}
	} else if math.IsInf(prediction.LogProb, -1) {
		prediction.Status, prediction.Reason = model.Rejected, rejection(tokens, s, prefixes)
	}
	return prediction
}

func isTooLong(err error) bool { return errors.Is(err, ErrTooLong) || errors.Is(err, ErrChartFull) }

// explain gives the status and the reason for an error of the engine's.
func (p *Parser) explain(tokens []string, s Sentence, err error) model.Score {
	if len(tokens) > model.MaxTokens {
		err = ErrTooLong
	}
	if isTooLong(err) {
		return model.Score{Status: model.TooLong, Reason: err.Error(), LogProb: math.Inf(-1)}
	}
	var prefixes []Prefix
	if s.unknown() < 0 && !p.terse {
		prefixes, _ = p.engine.Prefixes(s, model.Detail{}) // without them the reason is only vaguer
	}
	return model.Score{Status: model.Rejected, Reason: rejection(tokens, s, prefixes), LogProb: math.Inf(-1)}
}

// rejection names the first unknown word, or else says where the prefixes died.
func rejection(tokens []string, s Sentence, prefixes []Prefix) string {
	const known = "the words are known, but no tree fits"
	if at := s.unknown(); at >= 0 {
		return fmt.Sprintf("unknown word %q, token %d", tokens[at], at+1)
	}
	switch at := len(prefixes) - 1; at {
	case -1:
		return known
	case len(tokens):
		return known + ": the sentence ends too soon"
	case 0:
		return fmt.Sprintf("%s: no sentence begins with %q", known, tokens[0])
	default:
		return fmt.Sprintf("%s: the parse dies at %q, token %d", known, tokens[at], at+1)
	}
}

// Count is the number of trees. It fails with ErrTooLong or ErrChartFull.
func (p *Parser) Count(tokens []string) (model.Count, error) { return p.engine.Count(p.read(tokens)) }

// Chart lists the categories over each span. It fails as Count does.
func (p *Parser) Chart(tokens []string, kind model.ChartKind) ([]model.ChartEntry, error) {
	l := p.look(tokens)
	entries, err := p.engine.Chart(l.Sentence, kind)
	for i, entry := range entries {
		entries[i].LogProb += l.spelling(entry.Start, entry.End)
	}
	return entries, err
}

// Posteriors gives the probability that each span of two tokens or more is a
// phrase. All are zero for a sentence without a tree. It is nil for too large a chart.
func (p *Parser) Posteriors(tokens []string) *span.Table {
	posteriors, err := p.engine.Posteriors(p.read(tokens))
	if isTooLong(err) {
		return nil
	}
	return posteriors.Phrases
}

// Decode makes the binary tree with the most correct phrases in expectation. Each
// gets the grammar's likeliest label for it, or else tree.Placeholder.
func (p *Parser) Decode(tokens []string, posteriors *span.Table) *tree.Node {
	own, _ := p.engine.Posteriors(p.read(tokens))
	var brackets []tree.Bracket
	for _, phrase := range span.Best(posteriors) {
		brackets = append(brackets, tree.Bracket{Label: cmp.Or(own.Label(phrase), tree.Placeholder), Span: phrase})
	}
	if brackets == nil {
		brackets = []tree.Bracket{{Label: model.TopLabel, End: len(tokens)}}
	}
	return tree.Build(tokens, nil, brackets)
}

// Generate samples a tree, as grammar.Sampler does. It returns nil if the grammar
// has no sentences.
func (p *Parser) Generate(random *rand.Rand, maxTokens int) *tree.Node {
	sampler, err := p.sampler()
	if err != nil {
		return nil
	}
	return sampler.Generate(random, maxTokens)
}

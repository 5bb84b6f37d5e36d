package espalier

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"iter"
	"math/rand/v2"
	"strings"

	"github.com/espalier-nlp/espalier/corpus"
	"github.com/espalier-nlp/espalier/grammar"
	"github.com/espalier-nlp/espalier/model"
	"github.com/espalier-nlp/espalier/tree"
)

// DefaultGenerateLength is the longest sentence generated, in tokens, unless
// [GenerateOptions] says otherwise.
const DefaultGenerateLength = 40

const (
	// maxAttempts bounds the search for one sentence, so that sampling ends even
	// under a grammar whose derivations seldom do.
	maxAttempts = 100_000
	// patience is how many samples in a row may be discarded, or be repeats,
	// before a grammar's rules are used to get round that.
	patience = 1000
	// exactLengths is how far past the shortest allowed a sample's length can
	// then be. The table that it takes grows with the square.
	exactLengths = 100
)

// GenerateOptions say what to generate.
type GenerateOptions struct {
	Count     int
	Seed      uint64
	MinLength int // in tokens; the empty sentence is never generated
	MaxLength int // in tokens; 0 for DefaultGenerateLength

	// Unique gives no sentence twice. There may then be fewer than Count.
	Unique bool
	// All lists the sentences of a grammar, shortest first and without trees, in
	// place of sampling. It too stops at Count.
	All bool
}

// Sample is a generated sentence with its tree; Line counts the samples from 1.
// The words of a model over tags are tags.
type Sample struct {
	corpus.Sentence
	// Discarded counts the derivations thrown away before this one, for their
	// length or for coming to no end.
	Discarded int
	// Listed says that the sentence was not sampled, and has no Tree. Once
	// sampling finds nothing new, Unique goes on as All does.
	Listed bool
}

// Generate samples sentences from the model's distribution over those within
// the length limits. The same seed gives the same sentences.
func (m *Model) Generate(options GenerateOptions) iter.Seq2[Sample, error] {
	return func(yield func(Sample, error) bool) {
		g, err := m.newGeneration(options)
		if err != nil {
			yield(Sample{}, err)
			return
		}
		if options.Count < 1 {
			return
		}
		line := 0
		for sample, err := range g.samples {
			line++
			if sample.Line = line; m.manifest.Tags {
				sample.Tags = sample.Tokens
			}
			if !yield(sample, err) || err != nil || line == options.Count {
				return
			}
		}
	}
}

// generation is one call of Generate.
type generation struct {
	GenerateOptions
	random    *rand.Rand
	generator model.Generator
	seen      map[[sha256.Size]byte]bool // under Unique

	// These are set for a model that has rules.
	rules     *grammar.Grammar
	shortest  int
	translate func(*tree.Node) *tree.Node
	table     *grammar.LengthTable // once there has been need of it
}

func (m *Model) newGeneration(options GenerateOptions) (*generation, error) {
	if err := m.Need(Generating); err != nil {
		return nil, err
	}
	if err := m.Need(Listing); err != nil && options.All {
		return nil, err
	}
	options.MinLength, options.MaxLength = max(options.MinLength, 1), cmp.Or(options.MaxLength, DefaultGenerateLength)
	if options.MinLength > options.MaxLength {
		return nil, fmt.Errorf("no sentence has at least %d tokens and at most %d; raise --max-length", options.MinLength, options.MaxLength)
	}
	g := &generation{GenerateOptions: options, random: rand.New(rand.NewPCG(options.Seed, 0)), seen: map[[sha256.Size]byte]bool{}}
	g.translate = func(root *tree.Node) *tree.Node { return root }
	switch learned := m.learned.(type) {
	case model.Translator:
		g.rules, g.translate = learned.RealWords(), learned.Translate
	case model.Grammarian:
		g.rules = learned.Grammar()
	default:
		g.generator = learned.(model.Generator)
		return g, nil
	}
	sampler, err := grammar.NewSampler(g.rules)
	if err != nil {
		return nil, err
	}
	if g.generator, g.shortest = sampler, sampler.Shortest(); g.shortest > g.MaxLength {
		return nil, fmt.Errorf("the grammar's shortest sentence has %d tokens, over the limit of %d; raise --max-length", g.shortest, g.MaxLength)
	}
	return g, nil
}

// samples goes on until it has nothing more to give.
func (g *generation) samples(yield func(Sample, error) bool) {
	mostRepeats := maxAttempts
	if g.rules != nil {
		mostRepeats = patience
	}
	discarded := 0
	for repeats := 0; !g.All && repeats < mostRepeats; repeats++ {
		root, err := g.sample(&discarded)
		if err != nil {
			yield(Sample{}, err)
			return
		}
		if words := root.Words(); g.isNew(words) {
			if !yield(Sample{Tokens: words, Tree: g.translate(root), Discarded: discarded}, nil) {
				return
			}
			repeats, discarded = 0, 0
		}
	}
	if g.rules != nil {
		g.list(yield)
	}
}

func (g *generation) isNew(words []string) bool {
	if !g.Unique {
		return true
	}
	digest := sha256.Sum256([]byte(strings.Join(words, "\x00")))
	seen := g.seen[digest]
	g.seen[digest] = true
	return !seen
}

// sample draws a tree within the length limits. If chance seldom gives one, it
// draws from the same distribution by a table of lengths.
func (g *generation) sample(discarded *int) (root *tree.Node, err error) {
	for attempt := range maxAttempts {
		switch {
		case g.table != nil && attempt >= 2*patience:
			return nil, errors.New("the grammar's trees are too large to sample: its empty or unary rules almost never end")
		case g.table != nil || g.rules != nil && attempt == patience:
			if err = g.needTable(); err == nil {
				root, err = g.table.Sample(g.random, g.MinLength, min(g.MaxLength, max(g.MinLength, g.shortest)+exactLengths))
			}
		default:
			root = g.generator.Generate(g.random, g.MaxLength)
		}
		if err != nil || root.Len() >= g.MinLength {
			return root, err
		}
		*discarded++
	}
	cure := "raise --max-length"
	if g.MinLength > 1 {
		cure += ", or lower --min-length"
	}
	return nil, fmt.Errorf("none of %d samples had from %d to %d tokens; %s", maxAttempts, g.MinLength, g.MaxLength, cure)
}

func (g *generation) needTable() (err error) {
	if g.table == nil {
		g.table, err = grammar.NewLengthTable(g.rules)
	}
	return err
}

func (g *generation) list(yield func(Sample, error) bool) {
	if err := g.needTable(); err != nil {
		yield(Sample{}, err)
		return
	}
	for words, err := range g.table.Sentences(g.MinLength, g.MaxLength) {
		if (err != nil || g.All || g.isNew(words)) && !yield(Sample{Tokens: words, Listed: true}, err) {
			return
		}
	}
}

// Package latent learns an accurate parser from a treebank: a product of grammars
// whose symbols are split into hidden substates, and a small network, the guide,
// that prunes their charts and joins in their choice.
package latent

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"math/rand/v2"

	"github.com/espalier-nlp/espalier/internal/fit"
	"github.com/espalier-nlp/espalier/learn/latent/guide"
	"github.com/espalier-nlp/espalier/learn/treebank"
	"github.com/espalier-nlp/espalier/model"
)

// plan is what an effort buys.
type plan struct {
	grammars, networks, width int
	epochs                    float64 // over a treebank of usualWords
}

var plans = map[model.Effort]plan{
	model.Quick:  {grammars: 1, networks: 1, width: 32, epochs: 6},
	model.Normal: {grammars: 3, networks: 1, width: 64, epochs: 12},
	model.Best:   {grammars: 8, networks: 4, width: 96, epochs: 26},
}

const usualWords = 80_000

// epochsOver gives a larger treebank more updates, but fewer passes.
func (p plan) epochsOver(words int) int {
	return int(math.Ceil(p.epochs * math.Pow(usualWords/float64(words), 0.3)))
}

// Train makes a *Model. Of the options it reads Effort, Seed and Members, which is
// the number of grammars.
func Train(ctx context.Context, bank treebank.Treebank, options model.Options, run model.Run) (model.Model, error) {
	if len(bank.Trees) == 0 {
		return nil, treebank.ErrNoTrees
	}
	p := plans[cmp.Or(options.Effort, model.Normal)]
	if p.networks == 0 {
		return nil, fmt.Errorf("there is no effort %q", options.Effort)
	}
	if p.grammars = cmp.Or(options.Members, p.grammars); p.grammars < 1 || p.grammars > maxGrammars {
		return nil, fmt.Errorf("a product has 1 to %d grammars, not %d", maxGrammars, p.grammars)
	}
	material := newMaterial(bank)
	m := newModel(stored{
		skeleton: material.skeleton, vocabulary: material.vocabulary, OverTags: bank.Tags,
		Grammars: p.grammars, Networks: p.networks, Width: p.width,
	})
	m.grammars, m.networks = make([]*grammar, p.grammars), make([]*guide.Network, p.networks)

	var jobs []fit.Job
	for i := range m.networks {
		// A grammar takes about as long as this many epochs of a network 64 wide.
		const grammarEpochs = 3
		epochs := p.epochsOver(material.words)
		jobs = append(jobs, fit.Job{Cost: float64(epochs*p.width*p.width) / (grammarEpochs * 64 * 64), Work: func(proceed func(float64) bool) {
			m.networks[i] = guide.Learn(m.shape(), material.examples, epochs, rand.New(rand.NewPCG(options.Seed, uint64(2*i))), proceed)
		}})
	}
	for i := range m.grammars {
		jobs = append(jobs, fit.Job{Cost: 1, Work: func(proceed func(float64) bool) {
			m.grammars[i] = refine(material, rand.New(rand.NewPCG(options.Seed, uint64(2*i+1))), proceed)
		}})
	}
	jobs = append(jobs, fit.Job{Work: func(func(float64) bool) { m.Summary = treebank.Summarize(bank) }})
	if err := fit.RunAll(ctx, run, "learning", jobs); err != nil {
		return nil, err
	}
	return m, nil
}

// maxGrammars is well past the point where more help.
const maxGrammars = 32

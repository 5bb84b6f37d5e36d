package insideout

import (
	"cmp"
	"errors"
	"slices"

	"github.com/espalier-nlp/espalier/internal/fit"
	"github.com/espalier-nlp/espalier/model"
)

// share is one shard's part of a pass, with all that Merge needs to end the pass
// without the text.
type share struct {
	Step       int        `json:"step"`
	Iterations int        `json:"iterations"`
	Last       model.Pass `json:"last"`
	Sentences  int        `json:"sentences"` // of all shards
	Rejection  string     `json:"rejection"` // why this shard left out the first that it did
	Tallies    []tally    `json:"tallies"`
}

// countShard makes a shard's part of the next pass.
func countShard(plan fit.Plan[*Model], run model.Run) (model.Model, error) {
	paused, step, err := plan.Unpause(run.Resume)
	if err != nil {
		return nil, err
	}
	l, _ := paused.(*learner)
	sum, err := l.corpus.expect(l.ctx, run.Shard, len(l.weights()), l.counters())
	if err != nil {
		return nil, err
	}
	part := l.Model()
	part.Share = &share{step, l.iterations, l.last, len(l.corpus.chosen), l.rejection(sum.firstRejected()), sum.subtrees}
	return part, nil
}

var errOtherPass = errors.New("the parts are not all of one pass")

// Merge joins what the shards of a run made, in their order. Of random starts it
// keeps the likeliest. Of counts it makes the next grammar, and unless that is the
// last, the state to go on from.
func Merge(parts []model.Model, run model.Run) (model.Model, *model.Archive, error) {
	models := make([]*Model, len(parts))
	for i, part := range parts {
		models[i], _ = part.(*Model)
	}
	first := models[0].Share
	if first == nil {
		return likeliest(models), nil, nil
	}

	l := &learner{estimate: &given{parser: models[0].Parser}, run: run, start: 1, iterations: first.Iterations, last: first.Last}
	var sum pairwiseSum
	rejection, chunks := "", 0
	for _, m := range models {
		if m.Share == nil || m.Share.Step != first.Step || m.Share.Last != first.Last {
			return nil, nil, errOtherPass
		}
		rejection = cmp.Or(rejection, m.Share.Rejection)
		for _, t := range m.Share.Tallies {
			if t.First != chunks || t.Chunks < 1 || len(t.Counts) != len(m.Grammar().Rules) || len(t.Counts) != len(l.weights()) {
				return nil, nil, errOtherPass
			}
			chunks, t.Counts = chunks+t.Chunks, slices.Clone(t.Counts)
			sum.push(t)
		}
	}
	if chunks == 0 {
		return nil, nil, errOtherPass
	}
	if l.advance(first.Step, sum.total(), first.Sentences, func() string { return rejection }); l.err != nil {
		return nil, nil, l.err
	}
	if l.converged || first.Step >= l.iterations {
		return l.Model(), nil, nil
	}
	state, err := fit.Pause(l, first.Step+1)
	return l.Model(), state, err
}

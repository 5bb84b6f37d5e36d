package espalier

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/espalier-nlp/espalier/ensemble"
	"github.com/espalier-nlp/espalier/model"
)

// PartError says what is wrong with one of the models given to [Merge].
type PartError struct {
	Part int // its place among them, from 0
	Err  error
}

func (e *PartError) Error() string { return fmt.Sprintf("model %d: %v", e.Part+1, e.Err) }
func (e *PartError) Unwrap() error { return e.Err }

// Merge joins all the shards of one run of [Induce], in any order, into the model
// that an unsplit run gives. After a pass of EM that is a checkpoint, from which
// the next pass resumes, until its manifest says that it is finished.
//
// Of whole models that are ensembles, Merge makes one ensemble.
func Merge(parts []*Model, run Run) (*Model, error) {
	if len(parts) == 0 {
		return nil, errors.New("there are no models to merge")
	}
	first := parts[0]
	for i, part := range parts {
		if err := first.checkPeer(part); err != nil {
			return nil, &PartError{i, err}
		}
	}
	manifest := first.manifest
	if manifest.Shard.IsWhole() {
		manifest.Merged = 0
		for _, part := range parts {
			manifest.Merged += max(part.manifest.Merged, 1)
		}
	} else {
		parts = slices.SortedFunc(slices.Values(parts), func(a, b *Model) int { return cmp.Compare(a.manifest.Shard.Index, b.manifest.Shard.Index) })
		if err := checkComplete(parts); err != nil {
			return nil, err
		}
	}

	learned := make([]model.Model, len(parts))
	for i, part := range parts {
		learned[i] = part.learned
	}
	merged, resume, err := first.method.merge(learned, run.forLearner())
	if err != nil {
		return nil, err
	}
	whole := Model{manifest: manifest, method: first.method, spellings: first.spellings}
	for _, part := range parts {
		if part.spellings != nil && part.manifest.Corpus != first.manifest.Corpus {
			uses, damage := part.spellings.uses()
			if whole.spellings, err = whole.spellings.plus(uses); cmp.Or(damage, err) != nil {
				return nil, cmp.Or(damage, err)
			}
		}
	}
	whole.manifest.Shard = model.Shard{}
	return whole.holding(merged, resume), nil
}

// checkPeer says why a model cannot be merged with m.
func (m *Model) checkPeer(other *Model) error {
	mine, its := m.manifest, other.manifest
	_, isEnsemble := other.learned.(*ensemble.Ensemble)
	switch {
	case its.Shard.IsWhole() && !isEnsemble || other.method.merge == nil:
		return fmt.Errorf("is a whole model of the method %s; only ensembles, as neural makes, and the shards of a run can be merged", its.Method)
	case !its.Finished:
		return errors.New("is unfinished; repeat its command with --resume")
	case its.Shard.Count != mine.Shard.Count:
		return errors.New("is not split into as many shards as the first model")
	case its.Shard.IsWhole():
		if its.Method != mine.Method || its.Tags != mine.Tags || its.XPOS != mine.XPOS || its.Splitting.Characters != mine.Splitting.Characters ||
			its.Options.KeepCase != mine.Options.KeepCase || its.Options.PlainPunctuation != mine.Options.PlainPunctuation {
			return fmt.Errorf("reads text in another way (%s) than the first model (%s)", other.Flags(), m.Flags())
		}
	case !sameOptions(its, mine):
		return fmt.Errorf("was made with other options (%s) than the first shard (%s)", other.Flags(), m.Flags())
	case its.Corpus != mine.Corpus:
		return errors.New("was made from another text than the first shard")
	}
	return nil
}

// checkComplete wants each shard once. They are in order.
func checkComplete(parts []*Model) error {
	count := parts[0].manifest.Shard.Count
	for i := range max(count, len(parts)) {
		wanted := model.Shard{Index: i + 1, Count: count}
		if i >= len(parts) || parts[i].manifest.Shard.Index > wanted.Index {
			return fmt.Errorf("shard %v is missing", wanted)
		}
		if given := parts[i].manifest.Shard; given != wanted {
			return fmt.Errorf("shard %v is given twice", given)
		}
	}
	return nil
}

// CheckShard refuses to split the work of a method that cannot merge it.
func (o Options) CheckShard(shard model.Shard) error {
	method, err := o.method(Unsupervised)
	switch {
	case err != nil || shard.IsWhole():
		return err
	case method.merge == nil:
		return fmt.Errorf("the method %s cannot be split into shards; methods that can: %s", method.Name,
			methodsThat(func(other Method) bool { return other.merge != nil }))
	}
	return shard.Check()
}

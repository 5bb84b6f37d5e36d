package fit

import (
	"errors"

	"github.com/espalier-nlp/espalier/model"
)

// Pause returns the state of a run of one member that has taken so many steps,
// for steps that are taken outside [Plan.Run].
func Pause[M any](learner Learner[M], steps int) (*model.Archive, error) {
	state := model.NewArchive()
	learner.Save(state.Member(0))
	return &state, state.Put(stepsName, []int{steps})
}

// Unpause returns the only member, and its next step, as a state has them. A nil
// state is the start.
func (p Plan[M]) Unpause(state *model.Archive) (Learner[M], int, error) {
	t, err := p.begin(state)
	if err != nil {
		return nil, 0, err
	}
	switch m := &t.members[0]; m.steps {
	case 0:
		return p.Start(0), 0, nil
	case p.Steps:
		return nil, 0, errors.New("the checkpoint has no steps left to take")
	default:
		return m.learner, m.steps, nil
	}
}

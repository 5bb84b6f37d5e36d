package insideout

import "github.com/espalier-nlp/espalier/model"

// tally is the result of an E step over a run of chunks.
type tally struct {
	First    int        `json:"first"`
	Chunks   int        `json:"chunks"`
	Pass     model.Pass `json:"pass"`
	Counts   []float64  `json:"counts"`
	Rejected int32      `json:"rejected"` // the first sentence left out, or -1
}

// add takes in the chunks that follow.
func (t *tally) add(next tally) {
	t.Chunks += next.Chunks
	t.Pass.LogLikelihood += next.Pass.LogLikelihood
	t.Pass.Sentences += next.Pass.Sentences
	t.Pass.Tokens += next.Pass.Tokens
	for i, count := range next.Counts {
		t.Counts[i] += count
	}
	if t.Rejected < 0 {
		t.Rejected = next.Rejected
	}
}

// pairwiseSum adds tallies along a binary tree that the chunks' numbers fix. Any run
// of chunks comes to a few subtrees, so shards that are cut anywhere give the
// same bits as one machine.
type pairwiseSum struct {
	subtrees []tally
	spare    [][]float64
}

func (s *pairwiseSum) push(t tally) {
	for len(s.subtrees) > 0 {
		left := s.subtrees[len(s.subtrees)-1]
		if left.Chunks != t.Chunks || left.First%(2*t.Chunks) != 0 {
			break
		}
		left.add(t)
		s.subtrees, s.spare, t = s.subtrees[:len(s.subtrees)-1], append(s.spare, t.Counts), left
	}
	s.subtrees = append(s.subtrees, t)
}

func (s *pairwiseSum) zeros(parameters int) (counts []float64) {
	if len(s.spare) == 0 {
		return make([]float64, parameters)
	}
	counts, s.spare = s.spare[len(s.spare)-1], s.spare[:len(s.spare)-1]
	clear(counts)
	return counts
}

// total uses up the sum, which has at least one chunk.
func (s *pairwiseSum) total() tally {
	for i := len(s.subtrees) - 1; i > 0; i-- {
		s.subtrees[i-1].add(s.subtrees[i])
	}
	return s.subtrees[0]
}

func (s *pairwiseSum) firstRejected() int32 {
	for _, t := range s.subtrees {
		if t.Rejected >= 0 {
			return t.Rejected
		}
	}
	return -1
}

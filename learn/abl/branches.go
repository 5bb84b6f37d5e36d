package abl

import (
	"context"

	"github.com/espalier-nlp/espalier/model"
)

// alignAtBranches makes the hypotheses of a suffix tree of the text (Geertzen and
// van Zaanen 2004, "Grammatical Inference Using Suffix Trees"): where sentences
// share some words and then part, each remainder is a phrase, with one type for
// each node of the tree.
//
// The tree need not be built. If the text branches after a sequence, it branches
// after that sequence's last word, at the same places and more. So the nodes for
// single words propose every span, and clustering merges each deeper node's type
// into theirs. All that is needed of a word is whether its neighbours vary.
func (s *Space) alignAtBranches(ctx context.Context) error {
	words := s.vocabulary()
	after, before := make([]neighbours, words), make([]neighbours, words)
	for _, sentence := range s.Sentences {
		for i, word := range sentence {
			after[word].meet(wordAt(sentence, i+1))
			before[word].meet(wordAt(sentence, i-1))
		}
	}

	types := map[[2]int32]int32{}
	var starts, ends []int
	for index, sentence := range s.Sentences {
		if err := ctx.Err(); err != nil {
			return err
		}
		n := len(sentence)
		starts, ends = append(starts[:0], 0), append(ends[:0], n)
		for i := 1; i < n; i++ {
			if s.Alignment != model.PrefixAlignment && after[sentence[i-1]].vary {
				starts = append(starts, i)
			}
			if s.Alignment != model.SuffixAlignment && before[sentence[n-i]].vary {
				ends = append(ends, n-i)
			}
		}
		hypotheses := s.Hypotheses[index][:1]
		for _, start := range starts {
			for _, end := range ends {
				if end <= start || start > 0 && end < n && s.byEdges() {
					break
				}
				if end-start == n {
					continue
				}
				frame := [2]int32{wordAt(sentence, start-1), wordAt(sentence, end)}
				if types[frame] == StartType {
					types[frame] = int32(len(types) + 1)
				}
				hypotheses = append(hypotheses, Hypothesis{int16(start), int16(end), types[frame]})
			}
		}
		s.Hypotheses[index] = hypotheses
	}
	s.Types = len(types) + 1
	return nil
}

// neighbours records whether the words on one side of a word vary.
type neighbours struct {
	first     int32
	met, vary bool
}

func (n *neighbours) meet(word int32) {
	if !n.met {
		n.first, n.met = word, true
	}
	n.vary = n.vary || word != n.first
}

// edge is the word before and after every sentence.
const edge = -1

func wordAt(sentence []int32, position int) int32 {
	if position < 0 || position >= len(sentence) {
		return edge
	}
	return sentence[position]
}

package latent

import "github.com/espalier-nlp/espalier/internal/simd"

// layout places a full tensor for each rule in one slice. A tensor has a block for each
// pair of substates of the children, and that has a lane for each of the parent.
type layout []int // the first block of each rule, and the end

func newLayout(s *skeleton, substates []int) layout {
	l := make(layout, len(s.Rules)+1)
	for i, r := range s.Rules {
		l[i+1] = l[i] + substates[r.left()]*substates[r.right()]
	}
	return l
}

func (l layout) size() int { return l[len(l)-1] }

func (l layout) tensor(blocks []simd.Block, rule int32) []simd.Block {
	return blocks[l[rule]:l[rule+1]]
}

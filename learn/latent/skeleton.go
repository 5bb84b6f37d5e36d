package latent

import (
	"errors"
	"slices"
)

// skeleton is the grammar without its substates, which all members share.
//
// A phrase of more than two children branches to the left, through links that
// remember only its label: A -> B C D is A -> @A D and @A -> B C.
type skeleton struct {
	Symbols []symbol `json:"symbols"` // the top, the tags, and then the rest
	Tags    int32    `json:"tags"`
	Chains  []chain  `json:"chains"`
	Rules   []rule   `json:"rules"`
	Counts  []int32  `json:"counts"` // of each rule

	uses      []float64 // of each symbol
	frequency []float64 // each symbol's share of all uses
	ruleAt    map[rule]int32
}

type symbol struct {
	Label string `json:"label"`
	Link  int32  `json:"link,omitzero"` // of a phrase; the symbol after its own
}

// The top is the symbol over each tree. It also stands for a child that a rule lacks.
const (
	top      = 0
	absent   = 0
	firstTag = 1
)

// chain is the phrases over one span, from the highest down. It is what the guide
// takes for the span's label. Those below come earlier in the list of chains.
type chain struct {
	Symbol int32 `json:"symbol"`
	Below  int32 `json:"below"`
}

// bare is the chain of no phrases: that of a link, or of a word with only its tag.
const bare = 0

// rule is a parent and two children. A unary rule has the left one, and a rule for
// a word or for a class of words has neither.
type rule [3]int32

func (r rule) parent() int32 { return r[0] }
func (r rule) left() int32   { return r[1] }
func (r rule) right() int32  { return r[2] }
func (r rule) lexical() bool { return r.left() == absent }

func (s *skeleton) isTag(symbol int32) bool { return firstTag <= symbol && symbol < firstTag+s.Tags }

func (s *skeleton) isLink(symbol int32) bool {
	return symbol >= firstTag+s.Tags && s.Symbols[symbol].Link == 0
}

func (s *skeleton) check() error {
	outside := func(symbol int32) bool { return symbol < 0 || int(symbol) >= len(s.Symbols) }
	sound := s.Tags > 0 && int(s.Tags) < len(s.Symbols) && len(s.Chains) > 1 && s.Chains[bare] == chain{} && len(s.Counts) == len(s.Rules) &&
		!slices.ContainsFunc(s.Counts, func(count int32) bool { return count < 1 }) &&
		!slices.ContainsFunc(s.Rules, func(r rule) bool { return slices.ContainsFunc(r[:], outside) }) &&
		!slices.ContainsFunc(s.Symbols, func(each symbol) bool { return outside(each.Link) })
	for i := 1; sound && i < len(s.Chains); i++ {
		c := s.Chains[i]
		sound = c.Symbol > s.Tags && !outside(c.Symbol) && s.isLink(s.Symbols[c.Symbol].Link) && 0 <= c.Below && int(c.Below) < i
	}
	if !sound {
		return errors.New("the symbols and the rules do not fit one another")
	}
	return nil
}

// index fills the fields that are not stored.
func (s *skeleton) index() {
	s.uses, s.frequency, s.ruleAt = make([]float64, len(s.Symbols)), nil, make(map[rule]int32, len(s.Rules))
	var all float64
	for i, r := range s.Rules {
		if !r.lexical() {
			s.ruleAt[r] = int32(i)
		}
		s.uses[r.parent()] += float64(s.Counts[i])
		all += float64(s.Counts[i])
	}
	for _, uses := range s.uses {
		s.frequency = append(s.frequency, (uses+1)/(all+1))
	}
}

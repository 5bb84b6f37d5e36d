package sparse

import (
	"encoding/binary"
	"math"
)

// synonyms puts together the words that the grammar cannot tell apart, so that a
// prediction weighs each set once. Most of a treebank's rare words are in a few sets.
type synonyms struct {
	sets  []synonymSet
	words []synonym // in the grammar's order
}

type synonymSet struct {
	size    float64
	sources []wordSource
}

// wordSource is a symbol that a word can be, or be the only child of.
type wordSource struct {
	symbol int32
	weight float64
}

type synonym struct{ word, set int32 }

func (e *Engine) newSynonyms() *synonyms {
	s, places := &synonyms{}, map[string]int32{}
	for word, symbol := range e.grammar.Symbols {
		if !symbol.Terminal {
			continue
		}
		sources := e.sourcesOf(int32(word))
		var key []byte
		for _, source := range sources {
			key = binary.LittleEndian.AppendUint32(key, uint32(source.symbol))
			key = binary.LittleEndian.AppendUint64(key, math.Float64bits(source.weight))
		}
		set, found := places[string(key)]
		if !found {
			set = int32(len(s.sets))
			places[string(key)], s.sets = set, append(s.sets, synonymSet{sources: sources})
		}
		s.sets[set].size++
		s.words = append(s.words, synonym{int32(word), set})
	}
	return s
}

func (e *Engine) sourcesOf(word int32) (sources []wordSource) {
	if own := e.symbolOf[word]; own != none {
		sources = append(sources, wordSource{own, 1})
	}
	for _, rule := range e.lexical.Of(word) {
		sources = append(sources, wordSource{e.rules[rule].parent, e.weight(rule)})
	}
	return sources
}

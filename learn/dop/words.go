package dop

import (
	"maps"
	"slices"

	"github.com/espalier-nlp/espalier/chart/tsg"
	"github.com/espalier-nlp/espalier/learn/treebank"
	"github.com/espalier-nlp/espalier/lexicon"
)

// words numbers tokens. One that the treebank lacks gets the number of its class.
type words struct {
	vocabulary *treebank.Vocabulary
	spellings  []string
	numbers    map[string]int32
}

func newWords(vocabulary *treebank.Vocabulary) words {
	w := words{vocabulary: vocabulary, spellings: vocabulary.Words()}
	w.numbers = make(map[string]int32, len(w.spellings))
	for number, spelling := range w.spellings {
		w.numbers[spelling] = int32(number)
	}
	return w
}

// numbersOf gives lexicon.Unknown only to a new tag, in a model over tags.
func (w words) numbersOf(tokens []string) []int32 {
	terminals, _ := w.vocabulary.Terminals(tokens)
	numbers := make([]int32, len(tokens))
	for i, terminal := range terminals {
		number, found := w.numbers[terminal]
		if numbers[i] = number; !found {
			numbers[i] = lexicon.Unknown
		}
	}
	return numbers
}

// taggingLength is that of a row in the array of taggings, which has a word, a lexical
// rule, and the word's probability given the rule.
const taggingLength = 3

// leastTagShare drops the tags that a word is hardly expected to have, which would
// only slow the parser.
const leastTagShare = 1e-3

// taggings returns that array, in order of words.
func (b *bank) taggings(entries []treebank.Entry) (rows []float32) {
	type tagged struct {
		word int32
		tag  string
	}
	seen, ruleOf, totals := map[tagged]int32{}, map[string]int32{}, map[string]float64{}
	for subtree, piece := range b.Pieces {
		if b.Rules[piece.Rule].Lexical() {
			tag := b.Symbols[b.Root(int32(subtree))].Label
			seen[tagged{piece.Children[0], tag}], ruleOf[tag] = piece.Rule, piece.Rule
			totals[tag] += b.Counts[subtree]
		}
	}
	for word, entry := range entries {
		most := slices.Max(append(slices.Collect(maps.Values(entry.Counts)), 0))
		for _, tag := range slices.Sorted(maps.Keys(entry.Counts)) {
			rule, found := seen[tagged{int32(word), tag}]
			if !found && entry.Counts[tag] >= leastTagShare*most {
				rule, found = ruleOf[tag]
			}
			if found {
				rows = append(rows, float32(word), float32(rule), float32(entry.Counts[tag]/totals[tag]))
			}
		}
	}
	return rows
}

// readTaggings returns those of each word.
func readTaggings(rows []float32, g *tsg.Grammar, words int) ([][]tsg.Tagging, error) {
	all, byWord := make([]tsg.Tagging, 0, len(rows)/taggingLength), make([][]tsg.Tagging, words)
	for row := range slices.Chunk(rows, taggingLength) {
		word, tagging := int(row[0]), tsg.Tagging{Rule: int32(row[1]), Weight: float64(row[2])}
		if word < 0 || word >= words || tagging.Rule < 0 || int(tagging.Rule) >= len(g.Rules) ||
			!g.Rules[tagging.Rule].Lexical() || !tsg.IsWeight(tagging.Weight) {
			return nil, tsg.ErrDamaged
		}
		all = append(all, tagging)
		byWord[word] = all[len(all)-1-len(byWord[word]):]
	}
	return byWord, nil
}

package espalier

import (
	"cmp"
	"encoding/json/v2"
	"fmt"
	"slices"

	"github.com/espalier-nlp/espalier/ensemble"
	"github.com/espalier-nlp/espalier/grammar"
	"github.com/espalier-nlp/espalier/internal/modelfile"
	"github.com/espalier-nlp/espalier/lexicon"
)

// spellings is a JSON document that counts the tokens of a model's text, as they were
// spelt. A model takes "The" and "the" for one word, but other tools do not, so its
// export needs both. It stays undecoded until then, and is nil if there is no need.
type spellings []byte

const spellingsName = "spellings"

// plus returns the spellings of a text that has so many more uses.
func (s spellings) plus(more map[string]int) (spellings, error) {
	uses, err := s.uses()
	if err != nil {
		return nil, err
	}
	for spelling, count := range more {
		uses[spelling] += count
	}
	return json.Marshal(uses, json.Deterministic(true))
}

func (s spellings) uses() (uses map[string]int, _ error) {
	if s != nil {
		if err := json.Unmarshal(s, &uses); err != nil {
			return nil, fmt.Errorf("%w: %s.json: %w", modelfile.ErrDamaged, spellingsName, err)
		}
	}
	if uses == nil {
		uses = map[string]int{}
	}
	return uses, nil
}

// asSpelt gives the model's rules every spelling that its text had for their words.
func (m *Model) asSpelt(rules *grammar.Grammar) (*grammar.Grammar, error) {
	if folder, mayFold := m.learned.(ensemble.CaseFolder); !mayFold || !folder.FoldsCase() {
		return rules, nil
	}
	uses, err := m.spellings.uses()
	if err != nil {
		return nil, err
	}
	keyOf := new(lexicon.Lexicon).Key
	byKey, totals := map[string][]grammar.Spelling{}, map[string]float64{}
	for spelling, count := range uses {
		if key := keyOf(spelling); count > 0 {
			byKey[key] = append(byKey[key], grammar.Spelling{Word: spelling, Share: float64(count)})
			totals[key] += float64(count)
		}
	}
	byWord := map[int32][]grammar.Spelling{}
	for word, symbol := range rules.Symbols {
		key := keyOf(symbol.Name)
		if ways := byKey[key]; symbol.Terminal && len(ways) > 1 && uses[symbol.Name] > 0 {
			slices.SortFunc(ways, func(a, b grammar.Spelling) int {
				return cmp.Or(cmp.Compare(b.Share, a.Share), cmp.Compare(a.Word, b.Word))
			})
			for i := range ways {
				ways[i].Share /= totals[key]
			}
			byWord[int32(word)], byKey[key] = ways, nil
		}
	}
	return rules.Respell(byWord), nil
}

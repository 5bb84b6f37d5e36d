package lexicon

import (
	"cmp"
	"encoding/json/v2"
	"errors"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/espalier-nlp/espalier/tree"
)

// Options say which tokens are one word, and which are punctuation.
type Options struct {
	KeepCase         bool `json:"keep_case"`
	PlainPunctuation bool `json:"plain_punctuation"`
}

// Lexicon knows the words of a text. A grammar sees each as a symbol: a common
// word is a symbol of its own, and the others share the symbol of a class, by
// their shape or ending. It is safe for concurrent use.
type Lexicon struct {
	stored
	ids     map[string]int32 // of each folded word
	classes map[string]int32 // the symbol of each class
	members func() *membership

	entropies func() []float64
}

type stored struct {
	Options `json:",inline"`
	Words   []string `json:"words"`   // the usual spelling of each, commonest first
	Counts  []int    `json:"counts"`  // of each word
	Symbols []int32  `json:"symbols"` // of each word
	Common  int      `json:"common"`  // how many symbols are single words
	Classes []string `json:"classes"` // the names of the symbols after those
}

// Unknown is the Word of a token that the text did not have.
const Unknown = -1

// Token is a token as a learner sees it.
type Token struct {
	Word   int32
	Symbol int32
	Mark
}

// An ending makes a class once this many rare tokens share it.
const endingTokens = 60

// New learns the words of a text, and gives symbols of their own to the most
// common, up to so many, that occur twice.
func New(text *Text, options Options, common int) *Lexicon {
	l := &Lexicon{Options: options}
	l.countWords(text)

	l.Symbols = make([]int32, len(l.Words))
	var rare []int
	for word, spelling := range l.Words {
		if l.Common < common && l.Counts[word] >= 2 && (common == EveryWord || shapeOf(spelling) != shapeNumber) {
			l.Symbols[word] = int32(l.Common)
			l.Common++
		} else {
			rare = append(rare, word)
		}
	}
	l.Classes = append(slices.Clone(shapes), l.sharedEndings(rare, text.Tokens())...)
	l.index()
	for _, word := range rare {
		l.Symbols[word] = l.classOf(l.Words[word])
	}
	return l
}

// countWords fills Words and Counts.
func (l *Lexicon) countWords(text *Text) {
	type word struct{ usualForm, count int }
	var words []word
	ids := map[string]int{}
	for form, spelling := range text.forms {
		key := l.fold(spelling)
		id, found := ids[key]
		if !found {
			id, ids[key], words = len(words), len(words), append(words, word{usualForm: form})
		}
		words[id].count += text.counts[form]
		if text.counts[form] > text.counts[words[id].usualForm] {
			words[id].usualForm = form
		}
	}
	slices.SortStableFunc(words, func(a, b word) int { return cmp.Compare(b.count, a.count) })
	for _, word := range words {
		l.Words, l.Counts = append(l.Words, text.forms[word.usualForm]), append(l.Counts, word.count)
	}
}

// sharedEndings names the endings that enough rare words have. The bar rises
// with a large text, so that the number of symbols stays the same.
func (l *Lexicon) sharedEndings(rare []int, tokens int) []string {
	counts := map[string]int{}
	for _, word := range rare {
		if shapeOf(l.Words[word]) == shapeOther {
			for _, ending := range endingsOf(l.fold(l.Words[word])) {
				counts[ending] += l.Counts[word]
			}
		}
	}
	var endings []string
	for ending, count := range counts {
		if count >= max(endingTokens, tokens/5000) {
			endings = append(endings, ending)
		}
	}
	slices.Sort(endings)
	return endings
}

func (l *Lexicon) index() {
	l.ids, l.classes = make(map[string]int32, len(l.Words)), map[string]int32{}
	for word, spelling := range l.Words {
		l.ids[l.fold(spelling)] = int32(word)
	}
	for class, name := range l.Classes {
		l.classes[name] = int32(l.Common + class)
	}
	l.members = sync.OnceValue(l.gatherMembers)
	l.entropies = sync.OnceValue(l.measureClasses)
}

// typewriter spells typographic marks as treebanks do.
var typewriter = strings.NewReplacer("“", "``", "”", "''", "‘", "`", "’", "'", "…", "...", "—", "--")

// fold gives the same string to all spellings of a word.
func (l *Lexicon) fold(token string) string {
	token = tree.Unescape(token)
	if len(token) > utf8.RuneCountInString(token) {
		token = typewriter.Replace(norm.NFC.String(token))
	}
	if l.KeepCase {
		return token
	}
	return strings.ToLower(token)
}

func (l *Lexicon) classOf(spelling string) int32 {
	shape := shapeOf(spelling)
	if shape == shapeOther {
		for _, ending := range endingsOf(l.fold(spelling)) {
			if symbol, found := l.classes[ending]; found {
				return symbol
			}
		}
	}
	return l.classes[shape]
}

// SymbolCount is the number of symbols: common words, then classes.
func (l *Lexicon) SymbolCount() int { return l.Common + len(l.Classes) }

// Knows reports whether the text had the token, in any case.
func (l *Lexicon) Knows(token string) bool {
	_, found := l.find(token, false)
	return found
}

// Look finds each token's word, symbol and mark.
func (l *Lexicon) Look(tokens []string) []Token {
	found := make([]Token, len(tokens))
	var quotes quoting
	for i, token := range tokens {
		if word, known := l.find(token, quotes.opens(token)); known {
			found[i] = Token{Word: word, Symbol: l.Symbols[word]}
		} else {
			found[i] = Token{Word: Unknown, Symbol: l.classOf(token)}
		}
		if !l.PlainPunctuation {
			found[i].Mark = MarkOf(token)
		}
	}
	return found
}

// MarshalJSON writes what New learned.
func (l *Lexicon) MarshalJSON() ([]byte, error) { return json.Marshal(l.stored) }

// UnmarshalJSON reads what MarshalJSON wrote.
func (l *Lexicon) UnmarshalJSON(document []byte) error {
	if err := json.Unmarshal(document, &l.stored); err != nil {
		return err
	}
	if len(l.Words) == 0 || len(l.Counts) != len(l.Words) || len(l.Symbols) != len(l.Words) || l.Common < 0 || l.Common > len(l.Words) ||
		slices.Min(l.Counts) < 1 || slices.Min(l.Symbols) < 0 || int(slices.Max(l.Symbols)) >= l.SymbolCount() {
		return errors.New("the lexicon's tables do not fit one another")
	}
	l.index()
	return nil
}

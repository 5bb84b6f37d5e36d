package latent

import (
	"errors"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/espalier-nlp/espalier/lexicon"
	"github.com/espalier-nlp/espalier/tree"
)

// vocabulary is what the model knows of words.
type vocabulary struct {
	Lexicon *lexicon.Lexicon `json:"lexicon"`
	// Features are those that the guide has weights for, in order.
	Features []string `json:"features"`
	// Words has the tags that each word was seen with, and Classes those that each
	// class of rare words has a rule for. Every tag has one for anyWord.
	Words   [][]tagging          `json:"words"`
	Classes map[string][]tagging `json:"classes"`

	featureAt map[string]int32
}

// tagging is a tag's symbol, how often it was over a word or a class, and the rule
// for that.
type tagging [3]int32

func (t tagging) tag() int32   { return t[0] }
func (t tagging) count() int32 { return t[1] }
func (t tagging) rule() int32  { return t[2] }

// ofClass is the rule of a word that is too rare for one of its own.
const ofClass = -1

func findTagging(taggings []tagging, tag int32) *tagging {
	for i := range taggings {
		if taggings[i].tag() == tag {
			return &taggings[i]
		}
	}
	return nil
}

const anyWord = ""

// token is a word of a sentence.
type token struct {
	text  string
	word  int32 // in the lexicon, or lexicon.Unknown
	first bool
}

func (v *vocabulary) look(texts []string) []token {
	tokens := make([]token, len(texts))
	for i, found := range v.Lexicon.Look(texts) {
		tokens[i] = token{texts[i], found.Word, i == 0}
	}
	return tokens
}

// classes names those that the token is in, narrowest first.
func (t token) classes() []string {
	classes := lexicon.Signatures(tree.Unescape(t.text), t.first)
	slices.Reverse(classes)
	return append(classes, anyWord)
}

// emission returns the rule that puts a tag over a token, and how often the treebank
// has the two together.
func (v *vocabulary) emission(t token, tag int32) (rule, seen int32) {
	if t.word != lexicon.Unknown {
		if found := findTagging(v.Words[t.word], tag); found != nil {
			if seen = found.count(); found.rule() != ofClass {
				return found.rule(), seen
			}
		}
	}
	for _, class := range t.classes() {
		if found := findTagging(v.Classes[class], tag); found != nil {
			rule = found.rule()
			break
		}
	}
	return rule, seen
}

const (
	longestPrefix, longestSuffix, longestShape = 3, 4, 6

	mostFeatures = longestPrefix + longestSuffix + 3 // with the word, its shape and its tag
)

// tagFeature is how the guide is told a word's tag.
func (v *vocabulary) tagFeature(tag int32) int32 { return int32(len(v.Features)) + tag - firstTag }

// eachFeature spells what the guide may know of a token: the word, its shape, and
// how it begins and ends. The spelling lasts only for the call.
func (v *vocabulary) eachFeature(t token, visit func(feature []byte)) {
	spelling := t.text
	if t.word != lexicon.Unknown {
		spelling = v.Lexicon.Words[t.word]
	}
	if spelling = tree.Unescape(spelling); !v.Lexicon.KeepCase {
		spelling = strings.ToLower(spelling)
	}
	buffer := make([]byte, 0, 64)
	visit(append(append(buffer, "word "...), spelling...))
	for length, end := 0, 0; length < longestPrefix && end < len(spelling); length++ {
		_, size := utf8.DecodeRuneInString(spelling[end:])
		end += size
		visit(append(append(buffer, "prefix "...), spelling[:end]...))
	}
	for length, start := 0, len(spelling); length < longestSuffix && start > 0; length++ {
		_, size := utf8.DecodeLastRuneInString(spelling[:start])
		start -= size
		visit(append(append(buffer, "suffix "...), spelling[start:]...))
	}

	if first, _ := utf8.DecodeRuneInString(spelling); unicode.IsLetter(kindOf(first)) {
		spelling = t.text // which has the capitals
	}
	shape, runs, last := append(buffer, "shape "...), 0, rune(0)
	for _, character := range spelling {
		if kind := kindOf(character); kind != last && runs < longestShape {
			shape, runs, last = utf8.AppendRune(shape, kind), runs+1, kind
		}
	}
	visit(shape)
}

// kindOf gives one character to stand for all that are like it.
func kindOf(character rune) rune {
	switch {
	case unicode.IsLower(character):
		return 'a'
	case unicode.IsUpper(character):
		return 'A'
	case unicode.IsDigit(character):
		return '0'
	case unicode.In(character, unicode.Han):
		return '字'
	case unicode.In(character, unicode.Hiragana):
		return 'あ'
	case unicode.In(character, unicode.Katakana):
		return 'ア'
	case unicode.IsLetter(character) || unicode.IsMark(character):
		return 'x'
	}
	return character
}

// appendFeatures appends the numbers of those that the guide has weights for.
func (v *vocabulary) appendFeatures(features []int32, t token) []int32 {
	v.eachFeature(t, func(feature []byte) {
		if number, found := v.featureAt[string(feature)]; found {
			features = append(features, number)
		}
	})
	return features
}

func (v *vocabulary) index() {
	v.featureAt = make(map[string]int32, len(v.Features))
	for number, feature := range v.Features {
		v.featureAt[feature] = int32(number)
	}
}

func (v *vocabulary) check(s *skeleton) error {
	unsound := func(t tagging) bool {
		return t.count() < 0 || t.rule() < 0 || int(t.rule()) >= len(s.Rules) || s.Rules[t.rule()] != rule{t.tag()}
	}
	sound := v.Lexicon != nil && len(v.Words) == len(v.Lexicon.Words)
	for _, taggings := range v.Words {
		sound = sound && !slices.ContainsFunc(taggings, func(t tagging) bool { return t.count() < 0 || t.rule() != ofClass && unsound(t) })
	}
	for _, taggings := range v.Classes {
		sound = sound && !slices.ContainsFunc(taggings, unsound)
	}
	for tag := range s.Tags {
		sound = sound && findTagging(v.Classes[anyWord], firstTag+tag) != nil
	}
	if !sound {
		return errors.New("the words and the rules do not fit one another")
	}
	return nil
}

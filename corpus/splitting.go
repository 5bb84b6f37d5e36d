package corpus

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Splitting says how a text was cut into tokens, so that other text can be cut
// alike. Under the zero value only punctuation is parted from words.
type Splitting struct {
	Characters bool `json:"characters,omitzero"` // each character is a token
	Hyphens    bool `json:"hyphens,omitzero"`    // well - known
	Slashes    bool `json:"slashes,omitzero"`    // and / or

	// Clitics that are tokens of their own, in lower case and with a straight
	// apostrophe: n't and 's after a word, l' before one.
	Suffixes []string `json:"suffixes,omitempty"`
	Prefixes []string `json:"prefixes,omitempty"`

	// Abbreviations keep their full stop, as do the common ones built in.
	Abbreviations []string `json:"abbreviations,omitempty"`
}

var (
	defaultSuffixes = strings.Fields("'d 'll 'm 're 's 've n't")
	defaultPrefixes = strings.Fields("all' c' d' dall' dell' j' jusqu' l' lorsqu' m' n' nell' puisqu' qu' s' sull' t' un'")
)

// DefaultSplitting is for prose that no model is waiting for. It parts the
// clitics of English, French and Italian, which are words to a grammar.
func DefaultSplitting() Splitting {
	return Splitting{Suffixes: slices.Clone(defaultSuffixes), Prefixes: slices.Clone(defaultPrefixes)}
}

// Bounds that keep a Splitting small, whatever the text.
const (
	maxCliticRunes       = 8
	maxAbbreviationRunes = 10
	maxListed            = 500
)

// Observer learns a Splitting from sentences. The zero value is ready.
type Observer struct {
	hyphens, slashes tally
	suffixes         tallies
	prefixes         tallies
	stops            tallies // by the word before the full stop
}

// tally counts how often something was a token, and how often part of one.
type tally struct{ apart, joined int }

type tallies map[string]*tally

func (t *tallies) of(key string) *tally {
	if *t == nil {
		*t = tallies{}
	}
	if (*t)[key] == nil {
		(*t)[strings.Clone(key)] = &tally{}
	}
	return (*t)[key]
}

// top lists, in order, the keys whose margin is positive and among the largest.
func (t tallies) top(margin func(*tally) int) []string {
	keys := slices.DeleteFunc(slices.Sorted(maps.Keys(t)), func(key string) bool { return margin(t[key]) <= 0 })
	slices.SortStableFunc(keys, func(a, b string) int { return cmp.Compare(margin(t[b]), margin(t[a])) })
	return slices.Sorted(slices.Values(keys[:min(len(keys), maxListed)]))
}

// Add observes one sentence.
func (o *Observer) Add(tokens []string) {
	for i, token := range tokens {
		if isASCIIWord(token) {
			continue
		}
		afterWord := i > 0 && isAlphanumeric(lastRune(tokens[i-1]))
		beforeWord := i+1 < len(tokens) && isAlphanumeric(firstRune(tokens[i+1]))
		o.hyphens.observe(token, "-", afterWord && beforeWord)
		o.slashes.observe(token, "/", afterWord && beforeWord)
		o.observeClitic(token)
		if token == "." && afterWord && isShortWord(tokens[i-1]) {
			o.stops.of(tokens[i-1]).apart++
		} else if word, dotted := strings.CutSuffix(token, "."); dotted && i+1 < len(tokens) && isShortWord(word) {
			o.stops.of(word).joined++
		}
	}
}

func isShortWord(word string) bool {
	return unicode.IsLetter(lastRune(word)) && utf8.RuneCountInString(word) < maxAbbreviationRunes && !isUnspaced(lastRune(word))
}

func (t *tally) observe(token, mark string, betweenWords bool) {
	before, after, found := strings.Cut(token, mark)
	switch {
	case token == mark && betweenWords:
		t.apart++
	case found && unicode.IsLetter(lastRune(strings.TrimSuffix(before, `\`))) && unicode.IsLetter(firstRune(after)):
		t.joined++
	}
}

func (o *Observer) observeClitic(token string) {
	before, after, found := strings.Cut(straighten(token), "'")
	if !found {
		return
	}
	before, after = strings.ToLower(before), strings.ToLower(after)
	if stem, negated := strings.CutSuffix(before, "n"); negated && after == "t" {
		o.suffixes.of("n't").count(stem == "")
		return
	}
	if isClitic(after) {
		o.suffixes.of("'" + after).count(before == "")
	}
	if isClitic(before) {
		o.prefixes.of(before + "'").count(after == "")
	}
}

func isClitic(letters string) bool {
	return letters != "" && runLength(letters, unicode.IsLetter) == len(letters) && utf8.RuneCountInString(letters) < maxCliticRunes
}

func (t *tally) count(apart bool) {
	if apart {
		t.apart++
	} else {
		t.joined++
	}
}

// Splitting is what most of the sentences so far agree on. Tokens do not show
// whether they were read as Chars, so the caller sets Characters.
func (o *Observer) Splitting() Splitting {
	mostlyApart := func(t *tally) int { return t.apart - t.joined }
	abbreviations := o.stops.top(func(t *tally) int { return -mostlyApart(t) })
	abbreviations = slices.DeleteFunc(abbreviations, func(word string) bool {
		// One "his." is likelier a slip in the text than an abbreviation.
		return isInitial(word) || o.stops[word].joined == 1 && isASCIIWord(word) && startsLower(word)
	})
	for i := range abbreviations {
		abbreviations[i] += "."
	}
	return Splitting{
		Hyphens:       mostlyApart(&o.hyphens) > 0,
		Slashes:       mostlyApart(&o.slashes) > 0,
		Suffixes:      o.suffixes.top(mostlyApart),
		Prefixes:      o.prefixes.top(mostlyApart),
		Abbreviations: abbreviations,
	}
}

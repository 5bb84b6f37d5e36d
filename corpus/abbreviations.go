package corpus

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// These lists only settle what a full stop means. Text in a language that they
// do not cover is split by the rules of shape and case alone.
var (
	// titles come before what they qualify, so they never end a sentence.
	titles = setOf(`Mr Mrs Ms Messrs Dr Drs Prof Rev Hon St Mt Ft Gen Col Capt Lt Sgt Maj Adm Gov Sen Rep Pres MR MRS DR
		Mme Mlle MM Ste Hr Fr Frl Sra Srta Dra Sig Dott e.g i.e cf Cf vs viz z.B d.h bzw vgl ca sog bspw ggf inkl evtl esim`)

	// commonAbbreviations may also end a sentence.
	commonAbbreviations = setOf(`etc al Inc Corp Co Cos Ltd Bros Jr Sr Esq Ph.D Ave Blvd Rd Dept Univ approx resp ibid
		Jan Feb Aug Sep Sept Oct Nov Dec Apr Calif Conn Fla Ga Mich Minn Okla Tenn Va Wis Ariz Colo Md Ky Nev Neb
		usw Str Mio Mrd jne ym mm osv`)

	// numberLabels are abbreviations only before a number: No. 5, but "No. I won't."
	numberLabels = setOf(`No Nos no Nr Fig Figs fig Eq Eqs Vol vol Ch ch Chap chap Sec Art art Ref ref Tab Abb Abs Bd c p pp Mar Jun Jul`)

	// openers are capitalised only at the start of a sentence.
	openers = setOf(`The This That These Those There Then A An He She It We They You His Her Its Our Their But And However
		In On At If When What Why How Le Les Il Elle Ils Nous Mais Der Die Das Er Es Wir Aber Und`)

	// afterOrdinal are German nouns that follow a number with a full stop.
	afterOrdinal = setOf(`Januar Februar März April Mai Juni Juli August September Oktober November Dezember Jahrhundert Jahrhunderts`)
)

func setOf(words string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
}

// isAbbreviation reports whether word, given without its full stop, keeps it
// wherever it stands.
func (w *wordSplitter) isAbbreviation(word string) bool {
	return titles[word] || commonAbbreviations[word] || isDottedLetters(word) || w.abbreviations[word] && !numberLabels[word] && !isInitial(word)
}

func isInitial(word string) bool {
	r, size := utf8.DecodeRuneInString(word)
	return size == len(word) && unicode.IsUpper(r)
}

// isLetterAndStop reports whether a chunk is one letter and a full stop, perhaps
// with a comma or a closing mark.
func isLetterAndStop(chunk string) bool {
	r, size := utf8.DecodeRuneInString(chunk)
	return unicode.IsLetter(r) && strings.TrimRight(chunk[size:], ",:)") == "."
}

// isDottedLetters knows U.S and p.m from a file name or a number.
func isDottedLetters(word string) bool {
	if !strings.Contains(word, ".") {
		return false
	}
	for part := range strings.SplitSeq(word, ".") {
		if part == "" || utf8.RuneCountInString(part) > 2 || runLength(part, unicode.IsLetter) < len(part) {
			return false
		}
	}
	return true
}

package eval

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/espalier-nlp/espalier/corpus"
	"github.com/espalier-nlp/espalier/internal/lists"
)

// Classes is the protocol of WordClasses.
const Classes Protocol = "classes"

// Agreement is how well classes of words, whatever their names, match gold tags.
type Agreement struct {
	// ManyToOne is the accuracy once each class stands for its commonest tag. It
	// rises with the number of classes.
	ManyToOne Percent `json:"many_to_one"`
	// VMeasure is the harmonic mean of the next two (Rosenberg and Hirschberg
	// 2007, "V-Measure: A Conditional Entropy-Based External Cluster Evaluation Measure").
	VMeasure     Percent `json:"v_measure"`
	Homogeneity  Percent `json:"homogeneity"`  // how much of the tags' entropy the classes explain
	Completeness Percent `json:"completeness"` // how much of the classes' entropy the tags explain
	Classes      int     `json:"classes"`
}

// ClassReport is the result of WordClasses.
type ClassReport struct {
	Protocol  Protocol `json:"protocol"`
	Sentences int      `json:"sentences"` // how many were scored
	Words     int      `json:"words"`     // in those, punctuation aside
	Tags      int      `json:"tags"`      // different gold tags of those words
	Agreement

	// OneClass puts all words together, and EachWord gives each its own class.
	OneClass Agreement `json:"one_class"`
	EachWord Agreement `json:"each_word"`

	Failed  int `json:"failed"`   // sentences without a prediction, whose words share a class
	TooLong int `json:"too_long"` // not scored: over MaxLength, or under it with punctuation alone

	ByClass []ClassTags `json:"by_class,omitempty"` // the largest, if the options ask for errors
}

// ClassTags says which gold tags the words of a class have, commonest first.
type ClassTags struct {
	Class string     `json:"class"`
	Words int        `json:"words"`
	Tags  []TagCount `json:"tags"`
}

// TagCount is how many words have a tag.
type TagCount struct {
	Tag   string `json:"tag"`
	Words int    `json:"words"`
}

// WordClasses scores the predicted tags as a clustering of the words, without
// punctuation. Sentences are matched as Spans matches trees.
func WordClasses(gold, predicted []corpus.Sentence, options Options) (ClassReport, error) {
	for _, sentences := range [][]corpus.Sentence{gold, predicted} {
		for i, s := range sentences {
			if len(s.Tokens) > 0 && s.Tags == nil && (s.Tree == nil || s.Tree.Label != noParse) {
				return ClassReport{}, faultIn(s, i, "has no tags", "give word/TAG text, CoNLL-U or tagged trees")
			}
		}
	}
	pairs, tooLong, err := alignWords(gold, predicted, options)
	if err != nil {
		return ClassReport{}, err
	}
	report := ClassReport{Protocol: Classes, Sentences: len(pairs), TooLong: tooLong}
	result, together, apart := contingency{}, contingency{}, contingency{}
	for _, p := range pairs {
		classes := p.predicted.Tags
		if len(classes) < len(p.gold.Tags) {
			classes = make([]string, len(p.gold.Tags))
			report.Failed++
		}
		for i, tag := range p.gold.Tags {
			result.add(classes[i], tag)
			together.add("", tag)
			apart.add(strings.ToLower(p.gold.Tokens[i]), tag)
			report.Words++
		}
	}
	if report.Words == 0 {
		return ClassReport{}, ErrNoWords
	}
	byClass, overall := result.sorted(), together.sorted()
	report.Tags, report.ByClass = len(overall[0].Tags), byClass[:min(options.Errors, len(byClass))]
	report.Agreement, report.OneClass = agreementOf(byClass, overall[0]), agreementOf(overall, overall[0])
	report.EachWord = agreementOf(apart.sorted(), overall[0])
	return report, nil
}

// contingency counts words by class and by tag.
type contingency map[string]map[string]int

func (c contingency) add(class, tag string) {
	if c[class] == nil {
		c[class] = map[string]int{}
	}
	c[class][tag]++
}

// sorted lists the classes, largest first.
func (c contingency) sorted() (classes []ClassTags) {
	for class, tags := range c {
		row := ClassTags{Class: class}
		for _, tag := range lists.Commonest(tags, len(tags)) {
			row.Words, row.Tags = row.Words+tags[tag], append(row.Tags, TagCount{tag, tags[tag]})
		}
		classes = append(classes, row)
	}
	slices.SortFunc(classes, func(a, b ClassTags) int { return cmp.Or(b.Words-a.Words, strings.Compare(a.Class, b.Class)) })
	return classes
}

// agreementOf scores classes, given the tags of all their words together.
func agreementOf(classes []ClassTags, all ClassTags) Agreement {
	term := func(words int) float64 {
		share := float64(words) / float64(all.Words)
		return -share * math.Log(share)
	}
	var ofTags, ofClasses, joint float64 // entropies
	for _, tag := range all.Tags {
		ofTags += term(tag.Words)
	}
	right := 0
	for _, class := range classes {
		right, ofClasses = right+class.Tags[0].Words, ofClasses+term(class.Words)
		for _, tag := range class.Tags {
			joint += term(tag.Words)
		}
	}
	explained := func(entropy float64) Percent {
		if entropy == 0 {
			return 100
		}
		return Percent(100 * max(ofTags+ofClasses-joint, 0) / entropy)
	}
	a := Agreement{ManyToOne: Share(right, all.Words), Homogeneity: explained(ofTags), Completeness: explained(ofClasses), Classes: len(classes)}
	if sum := a.Homogeneity + a.Completeness; sum > 0 {
		a.VMeasure = 2 * a.Homogeneity * a.Completeness / sum
	}
	return a
}

package neural

import (
	"github.com/espalier-nlp/espalier/model"
)

// The weights in this file turn evidence into the log weight of a span. They
// were fitted once, on treebanks of several languages, and serve every text:
// see docs/neural.md.

// edgeWeights score one end of a span.
type edgeWeights struct {
	inner traits // of the span's word at this end

	// Where the end is at a boundary:
	boundary, sentenceEdge float32
	// and where it is not, of the word outside and of the two together:
	outer                            traits
	glue, classGlue, bothCapitalised float32
}

var (
	startWeights = edgeWeights{
		inner:    traits{first: 0.9, last: -1.2, common: -1.5, commonBefore: 2.5, varietyBefore: 1.6, varietyAfter: 0.6, capitalised: -1},
		boundary: -1.3, sentenceEdge: 0.4,
		outer: traits{last: -1.4, common: -1.3, commonBefore: -1.7, commonAfter: 1.9, capitalised: -0.8},
		glue:  -1.8, bothCapitalised: -1.1,
	}
	endWeights = edgeWeights{
		inner:    traits{first: -0.3, last: 1.9, common: -0.9, commonBefore: 0.8, commonAfter: 0.5, varietyAfter: 0.7, capitalised: 0.8},
		boundary: 0.3, sentenceEdge: 1.1,
		outer: traits{common: -0.4, commonBefore: -1.8, varietyBefore: 1.2, varietyAfter: -1.5, capitalised: -0.5},
		glue:  -2, classGlue: -1,
	}
)

// Weights of a span from word a to word z, with p before it and q after it.
const (
	perLogLength = -2.5

	// How well the classes fit if words are left out:
	withoutSpan   = 1.2  // p next to q
	asOneWord     = -0.6 // p and q one word apart
	asLastWord    = -1   // p next to z
	asFirstWord   = -0.8 // a next to q
	withoutMiddle = 0.9  // a next to z

	twoWords       = 1.4
	twoWordsCommon = -2.4 // by how common a is
	twoWordsGlue   = -1.1

	betweenBoundaries = 1.2
	fillsPair         = 1.4 // it is all that a pair of brackets or quotes holds
	holdsBoundary     = 1.2
	holdsStartingFree = 3.9 // it holds a boundary, and does not start at one
	holdsEndingFree   = -0.6
)

// logLengths spares the inner loop a logarithm.
var logLengths = func() (logs [model.MaxTokens + 1]float32) {
	for length := 1; length < len(logs); length++ {
		logs[length] = log(float32(length))
	}
	return logs
}()

// gapScores is what a gap between words adds to the spans that touch it.
type gapScores struct {
	start, end float32
	inTwoWords float32 // to the span of just the words on either side
}

// scoreGap returns what the gap before word i of places adds.
func (e *evidence) scoreGap(places []place, i int, glue float32) (g gapScores) {
	var previous, next *traits
	if i > 0 {
		p := places[i-1]
		previous = &e.traits[p.word]
		g.end = previous.dot(&endWeights.inner) + e.ends.at(p.class, p.after)
		g.inTwoWords = twoWords + twoWordsCommon*previous.common
	}
	if i < len(places) {
		p := places[i]
		next = &e.traits[p.word]
		g.start = next.dot(&startWeights.inner) + e.starts.at(p.before, p.class)
	}
	atEdge := previous == nil || next == nil
	atBoundary := atEdge || places[i].before == boundaryClass
	if atBoundary {
		glue = 0
	}
	across := func(w *edgeWeights, outer *traits) float32 {
		switch {
		case atEdge:
			return w.boundary + w.sentenceEdge
		case atBoundary:
			return w.boundary
		default:
			return outer.dot(&w.outer) + w.glue*glue + w.classGlue*e.adjacent[places[i-1].class][places[i].class] +
				w.bothCapitalised*previous.capitalised*next.capitalised
		}
	}
	return gapScores{g.start + across(&startWeights, previous), g.end + across(&endWeights, next), g.inTwoWords + twoWordsGlue*glue}
}

// addScores adds strength times the evidence to the score of each span of words.
// Glues has an entry for each token.
func (e *evidence) addScores(s *sentence, glues []float32, strength float32) {
	s.places, s.gaps = e.read(s.places, s), s.gaps[:0]
	n := len(s.places)
	for i := range n + 1 {
		next, glue := i, float32(0) // the word after the gap, in the text's own order
		if e.direction == model.HeadLast {
			next = n - i
		}
		if next < n {
			glue = glues[s.Words[next]]
		}
		s.gaps = append(s.gaps, e.scoreGap(s.places, i, glue))
	}
	for start, a := range s.places {
		holds := false
		for end := start + 2; end <= n; end++ {
			z := s.places[end-1]
			p, q := a.before, z.after
			score := s.gaps[start].start + s.gaps[end].end + perLogLength*logLengths[end-start] +
				withoutSpan*e.adjacent[p][q] + asOneWord*e.oneApart[p][q] +
				asLastWord*e.adjacent[p][z.class] + asFirstWord*e.adjacent[a.class][q] + withoutMiddle*e.adjacent[a.class][z.class]
			if end == start+2 {
				score += s.gaps[start+1].inTwoWords
			}
			if p == boundaryClass && q == boundaryClass {
				score += betweenBoundaries
			}
			if holds = holds || z.before == boundaryClass; holds {
				score += holdsBoundary
				if p != boundaryClass {
					score += holdsStartingFree
				}
				if q != boundaryClass {
					score += holdsEndingFree
				}
			}
			*e.scoreOf(s, start, end) += strength * score
		}
	}
	for _, pair := range s.Pairs {
		if words := s.WordsOf(pair); words.Len() >= 2 {
			s.wordScores.From(words.Start)[words.End] += strength * fillsPair
		}
	}
}

// scoreOf finds a span of places in the sentence's wordScores.
func (e *evidence) scoreOf(s *sentence, start, end int) *float32 {
	if e.direction == model.HeadLast {
		start, end = len(s.places)-end, len(s.places)-start
	}
	return &s.wordScores.From(start)[end]
}

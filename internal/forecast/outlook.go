package forecast

import (
	"math"
	"slices"

	"github.com/espalier-nlp/espalier/lexicon"
	"github.com/espalier-nlp/espalier/model"
)

// outlook is the probability of each of a lexicon's symbols, then of the end.
type outlook struct {
	lexicon *lexicon.Lexicon
	symbols []float32
}

func (o *outlooks) summarise(detail model.Detail) (entropy float64, next []model.NextWord) {
	if len(o.parts) > 1 {
		return o.summariseByWord(detail)
	}
	if detail.Entropy {
		entropy = o.parts[0].entropy()
	}
	return entropy, o.parts[0].likeliest(detail.Next)
}

// summariseByWord is for lexicons that share no symbols. All the new words of
// all of them count as one.
func (o *outlooks) summariseByWord(detail model.Detail) (entropy float64, next []model.NextWord) {
	indices, novel := map[string]int{}, 0.0
	for _, part := range o.parts {
		for _, probability := range part.symbols {
			novel += float64(probability)
		}
		for _, word := range part.likeliest(math.MaxInt) {
			key := part.lexicon.Key(word.Word)
			if _, found := indices[key]; !found {
				indices[key], next = len(next), append(next, model.NextWord{Word: word.Word})
			}
			next[indices[key]].Probability += word.Probability
			novel -= word.Probability
		}
	}
	if detail.Entropy {
		var sum model.Entropy
		for _, word := range next {
			sum = sum.Plus(word.Probability, log2(word.Probability))
		}
		entropy = sum.Plus(novel, log2(novel)).Bits()
	}
	return entropy, slices.Clone(model.Likeliest(next, detail.Next))
}

func (o outlook) entropy() float64 {
	var sum model.Entropy
	common, end := o.lexicon.Common, len(o.symbols)-1
	for _, probability := range o.symbols[:common] {
		sum = sum.Plus(float64(probability), log2(float64(probability)))
	}
	for class, bits := range o.lexicon.ClassEntropies() {
		probability := float64(o.symbols[common+class])
		sum = sum.Plus(probability, log2(probability)-bits)
	}
	return sum.Plus(float64(o.symbols[end]), log2(float64(o.symbols[end]))).Bits()
}

// likeliest lists so many words of the text, and the end if it is among them.
func (o outlook) likeliest(count int) []model.NextWord {
	if count < 1 {
		return nil
	}
	list := model.Shortlist{Size: count}
	end := len(o.symbols) - 1
	list.Offer("", float64(o.symbols[end]))
	for symbol, probability := range o.symbols[:end] {
		if !list.Admits(float64(probability)) {
			continue
		}
		for _, word := range o.lexicon.Members(symbol) {
			if !list.Offer(o.lexicon.Words[word], float64(probability)*o.lexicon.Share(word)) {
				break
			}
		}
	}
	return list.Words()
}

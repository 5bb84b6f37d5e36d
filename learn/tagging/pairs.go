package tagging

import (
	"errors"

	"github.com/espalier-nlp/espalier/model"
)

// Pairs numbers pairs of integers from 0, in the order in which they are added. The
// zero value is empty.
type Pairs struct {
	list    [][2]int32
	numbers map[[2]int32]int32
}

// Len is the number of pairs.
func (p *Pairs) Len() int { return len(p.list) }

// At returns the pair that has a number.
func (p *Pairs) At(number int32) (first, second int32) { return p.list[number][0], p.list[number][1] }

// Find returns the number of a pair, if it has one.
func (p *Pairs) Find(first, second int32) (number int32, found bool) {
	number, found = p.numbers[[2]int32{first, second}]
	return number, found
}

// Add returns the number of a pair, which is Len if it is new.
func (p *Pairs) Add(first, second int32) int32 {
	number, found := p.Find(first, second)
	if !found {
		if p.numbers == nil {
			p.numbers = map[[2]int32]int32{}
		}
		number = int32(len(p.list))
		p.list = append(p.list, [2]int32{first, second})
		p.numbers[p.list[number]] = number
	}
	return number
}

// Store saves the pairs.
func (p *Pairs) Store(into model.Archive) error { return into.Put("pairs", p.list) }

// LoadPairs reads what Store saved. Each pair, with its number, must be valid.
func LoadPairs(from model.Archive, valid func(number, first, second int32) bool) (*Pairs, error) {
	list, err := from.Get[[][2]int32]("pairs")
	if err != nil {
		return nil, err
	}
	p := &Pairs{numbers: make(map[[2]int32]int32, len(list))}
	for i, pair := range list {
		if !valid(int32(i), pair[0], pair[1]) || p.Add(pair[0], pair[1]) != int32(i) {
			return nil, errors.New("the table of pairs does not fit the model")
		}
	}
	return p, nil
}

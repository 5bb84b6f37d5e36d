// Package fuzzseed gives fuzz targets a short run that is the same each time, so
// that a plain go test performs it.
package fuzzseed

import (
	"math/rand/v2"
	"strings"
)

// Mutants returns the seeds, and then so many changed copies of them. The pieces
// are what the format gives a meaning to.
func Mutants(count int, pieces []string, seeds ...string) []string {
	random := rand.New(rand.NewPCG(1, uint64(len(seeds))))
	stretch := func(text string) (start, end int) {
		start = random.IntN(len(text) + 1)
		return start, min(start+random.IntN(4)*random.IntN(4), len(text))
	}
	mutants := append([]string(nil), seeds...)
	for range count {
		text := seeds[random.IntN(len(seeds))]
		for range 1 + random.IntN(3) {
			var insertion string
			switch other := seeds[random.IntN(len(seeds))]; random.IntN(4) {
			case 0:
				start, end := stretch(other)
				insertion = strings.Repeat(other[start:end], 1+random.IntN(3))
			case 1, 2:
				insertion = pieces[random.IntN(len(pieces))]
			}
			start, end := stretch(text)
			text = text[:start] + insertion + text[end:]
		}
		mutants = append(mutants, text)
	}
	return mutants
}

package classes

import (
	"cmp"
	"slices"
)

// loss is what the likelihood loses if two classes become one.
func (p *partition) loss(a, b int) float64 {
	joined := func(counts ...int32) float64 {
		gain, total := 0.0, int32(0)
		for _, count := range counts {
			gain, total = gain-p.f.of(count), total+count
		}
		return gain + p.f.of(total)
	}
	pairs := func(first, second int) int32 { return p.beside[before][first*p.width+second] }
	loss := 2*joined(p.tokens[a], p.tokens[b]) - joined(pairs(a, a), pairs(a, b), pairs(b, a), pairs(b, b))
	for other := range p.width {
		if other != a && other != b {
			loss -= joined(pairs(other, a), pairs(other, b)) + joined(pairs(a, other), pairs(b, other))
		}
	}
	return loss
}

// merged joins so many pairs of classes, those that lose least, each class once.
func (p *partition) merged(joins int) *partition {
	type pair struct {
		later, earlier int
		loss           float64
	}
	var pairs []pair
	for later := range p.classes {
		for earlier := range later {
			pairs = append(pairs, pair{later, earlier, p.loss(later, earlier)})
		}
	}
	slices.SortStableFunc(pairs, func(a, b pair) int { return cmp.Compare(a.loss, b.loss) })
	partner := slices.Repeat([]int{-1}, p.classes)
	for _, pair := range pairs {
		if joins > 0 && partner[pair.later] < 0 && partner[pair.earlier] < 0 {
			partner[pair.later], partner[pair.earlier] = pair.earlier, pair.later
			joins--
		}
	}
	numbers, classes := make([]int32, p.classes), 0
	for class, other := range partner {
		if 0 <= other && other < class {
			numbers[class] = numbers[other]
		} else {
			numbers[class] = int32(classes)
			classes++
		}
	}
	return p.renumbered(numbers, classes)
}

// largestFirst numbers the classes by their tokens.
func (p *partition) largestFirst() *partition {
	order, numbers := make([]int, p.classes), make([]int32, p.classes)
	for class := range order {
		order[class] = class
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(p.tokens[b], p.tokens[a]) })
	for rank, class := range order {
		numbers[class] = int32(rank)
	}
	return p.renumbered(numbers, p.classes)
}

func (p *partition) renumbered(numbers []int32, classes int) *partition {
	classOf := make([]int32, len(p.counts))
	for word := range classOf {
		classOf[word] = numbers[p.classOf[word]]
	}
	return newPartition(p.material, classes, classOf)
}

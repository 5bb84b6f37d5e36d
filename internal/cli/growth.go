package cli

import (
	"fmt"
	"strconv"

	"github.com/espalier-nlp/espalier/model"
)

func (a *app) printGrowth(curve []model.Growth) {
	if len(curve) == 0 {
		return
	}
	percent := func(share *float64) string {
		if share == nil {
			return "-"
		}
		return fmt.Sprintf("%.1f%%", 100**share)
	}
	grown := [][]string{{"trees", "tokens", "rules", "categories", "words", "tagged words"}}
	missed := [][]string{{"trees", "rules", "categories", "words", "tagged words", "trees with a new rule"}}
	for _, point := range curve {
		types, shares := []string{strconv.Itoa(point.Trees), strconv.Itoa(point.Tokens)}, []string{strconv.Itoa(point.Trees)}
		for _, kind := range []model.Coverage{point.Rules, point.Categories, point.Words, point.TaggedWords} {
			types = append(types, strconv.Itoa(kind.Types))
			shares = append(shares, fmt.Sprintf("%s %7s", percent(kind.Missed), "("+percent(&kind.Expected)+")"))
		}
		grown, missed = append(grown, types), append(missed, append(shares, percent(point.TreesMissed)))
	}
	a.printTable("Growth: the types in the treebank's first trees", grown, "rrrrrr")
	a.printTable("Missed: the share of held-out occurrences that are new (and Good-Turing's forecast)", missed, "rrrrrr")
}

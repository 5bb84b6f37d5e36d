package cli

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/espalier-nlp/espalier/model"
)

// printFragments lists single rules apart, as they would crowd out the rest.
func (a *app) printFragments(fragments []model.Fragment, top int) {
	for kind, title := range []string{"Fragments of several rules", "Fragments of one rule"} {
		listed := slices.DeleteFunc(slices.Clone(fragments), func(fragment model.Fragment) bool { return (fragment.Rules == 1) != (kind == 1) })
		if len(listed) == 0 {
			continue
		}
		if most := cmp.Or(top, len(listed)); most < len(listed) {
			listed, title = listed[:most], fmt.Sprintf("%s (the %d commonest)", title, most)
		}
		rows := [][]string{{"count", "weight", "fragment"}}
		for _, fragment := range listed {
			rows = append(rows, []string{fmt.Sprintf("%.6g", fragment.Count), fmt.Sprintf("%.4g", fragment.Weight), fragment.Tree})
		}
		a.printTable(title, rows, "rrl")
	}
}

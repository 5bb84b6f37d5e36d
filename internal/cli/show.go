package cli

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/espalier-nlp/espalier"
	"github.com/espalier-nlp/espalier/draw"
	"github.com/espalier-nlp/espalier/model"
)

func (a *app) showCommand() *cobra.Command {
	var asJSON bool
	top := 20
	command := &cobra.Command{
		Use:   "show MODEL",
		Short: "Present what a model learned",
		Long: `Say how a model was made, and present its categories by their typical phrases
and words. The labels are those that parse puts on trees.

Of a grammar, also list the symbols that are unreachable or unproductive and the
weights that do not sum to one, and say whether derivations end, with their mean
length and entropy.

` + modelHelp(),
		Example: `  espalier show book.esp
  espalier show book.esp --top 0 | less
  espalier show book.esp --json
  espalier show example:garden`,
		Args: arguments(1, 1),
		RunE: func(_ *cobra.Command, args []string) error {
			shown, err := a.loadModel(args)
			if err != nil {
				return err
			}
			var description model.Description
			if shown.Method().Has(espalier.Describing) {
				if description, err = shown.Describe(); err != nil {
					return err
				}
			}
			if asJSON {
				return a.printJSON(struct {
					espalier.Manifest
					model.Description
				}{shown.Manifest(), description})
			}
			a.printFacts(append(factsOf(shown), description.Facts...))
			a.printTransformations(description.Transformations, top)
			a.printCategories("Phrases", ofKind(description.Categories, true), top)
			a.printCategories("Words", ofKind(description.Categories, false), top)
			a.printFragments(description.Fragments, top)
			a.printGrowth(description.Growth)
			return nil
		},
	}
	command.Flags().Var(atLeast(0, &top), "top", "categories and fragments of each kind to list, or 0 for all")
	command.Flags().BoolVar(&asJSON, "json", false, "print everything as JSON")
	return command
}

func factsOf(m *espalier.Model) []model.Fact {
	text := m.Manifest().Corpus
	method := model.Fact{Name: "method", Value: m.Method().Name + ", " + m.Method().Summary}
	if m.Method().Kind == espalier.Written {
		return []model.Fact{method}
	}
	return []model.Fact{
		method,
		{Name: "options", Value: m.Flags()},
		{Name: "text", Value: counted(text.Sentences, "sentence") + ", " + counted(text.Tokens, "token")},
	}
}

func (a *app) printFacts(facts []model.Fact) {
	width := 0
	for _, fact := range facts {
		width = max(width, len(fact.Name))
	}
	for _, fact := range facts {
		fmt.Fprintln(a.out, draw.Printable(fmt.Sprintf("%-*s  %s", width, fact.Name, fact.Value)))
	}
}

func (a *app) printTable(title string, rows [][]string, sides string) {
	fmt.Fprintf(a.out, "\n%s\n", title)
	for _, line := range draw.Columns(rows, sides) {
		fmt.Fprintf(a.out, "  %s\n", line)
	}
}

func ofKind(categories []model.Category, phrasal bool) []model.Category {
	return slices.DeleteFunc(slices.Clone(categories), func(category model.Category) bool { return category.Phrasal != phrasal })
}

// printCategories gives each category a line of examples and, under it, a line
// of its likeliest rules.
func (a *app) printCategories(title string, categories []model.Category, top int) {
	if len(categories) == 0 {
		return
	}
	listed := categories[:min(cmp.Or(top, len(categories)), len(categories))]
	if len(listed) < len(categories) {
		title += fmt.Sprintf(" (the %d commonest of %d categories)", len(listed), len(categories))
	}
	fmt.Fprintf(a.out, "\n%s\n", title)
	width := outputWidth()
	const narrowestLabel, widestLabel = "    ", 24
	labels := [][]string{{narrowestLabel, "100.0%"}}
	for _, category := range listed {
		labels = append(labels, []string{draw.Clip(category.Label, widestLabel), fmt.Sprintf("%.1f%%", 100*category.Share)})
	}
	leads := draw.Columns(labels, "lr")
	for i, category := range listed {
		fmt.Fprintln(a.out, fill("  "+leads[i+1]+"  ", category.Examples, width))
		var rules []string
		for _, rule := range category.Rules {
			rules = append(rules, fmt.Sprintf("%s (%.0f%%)", cmp.Or(strings.Join(rule.Children, " "), "ε"), 100*rule.Probability))
		}
		if rules != nil {
			fmt.Fprintln(a.out, fill(fmt.Sprintf("%*s→ ", len(leads[0])+4, ""), rules, width))
		}
	}
}

// fill follows a line's beginning with as many whole items as fit.
func fill(line string, items []string, width int) string {
	for i, item := range items {
		if i > 0 {
			item = " · " + item
		}
		longer := draw.Printable(line + item)
		if clipped := draw.Clip(longer, width); clipped != longer {
			if i == 0 {
				return clipped
			}
			break
		}
		line = longer
	}
	return line
}

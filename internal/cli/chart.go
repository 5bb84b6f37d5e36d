package cli

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/espalier-nlp/espalier/draw"
	"github.com/espalier-nlp/espalier/internal/record"
)

// appendChart lays out a record's chart, if it has one, with a lead before each line.
func appendChart(text []byte, lead string, result record.Parse) []byte {
	if result.Chart == nil {
		return text
	}
	cell := func(logProb *float64) string {
		if logProb == nil {
			return "0"
		}
		return probability(*logProb)
	}
	const widestWords = 60
	rows := [][]string{{"span", "category", "inside", "viterbi", "words"}}
	for _, row := range result.Chart {
		rows = append(rows, []string{
			fmt.Sprintf("%d-%d", row.Start, row.End), row.Label, cell(row.Inside), cell(row.Viterbi),
			draw.Clip(strings.Join(result.Tokens[row.Start:row.End], " "), widestWords),
		})
	}
	for _, line := range draw.Columns(rows, "lllll") {
		text = append(append(append(text, lead...), line...), '\n')
	}
	return text
}

// probability writes six digits of a probability, however small, from its logarithm.
func probability(logProb float64) string {
	const smallestPlain = -700
	if logProb > smallestPlain {
		return strconv.FormatFloat(math.Exp(logProb), 'g', 6, 64)
	}
	exponent := math.Floor(logProb / math.Ln10)
	return fmt.Sprintf("%.6ge%.0f", math.Exp(logProb-exponent*math.Ln10), exponent)
}

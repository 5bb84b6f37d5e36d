package ccm

import "math"

// splitUniform is the probability of a span when each phrase splits at any place alike.
func splitUniform(words, start, end int) float64 {
	width := float64(end - start)
	if start == 0 || end == words {
		return 1 / width
	}
	return 2 / (width * (width + 1))
}

// treeUniform is the probability of a span when all trees are alike.
func treeUniform(words, start, end int) float64 {
	width := end - start
	return math.Exp(logTrees(width) + logTrees(words-width+1) - logTrees(words))
}

// logTrees is the logarithm of the number of binary trees over so many words.
func logTrees(words int) float64 {
	logFactorial := func(n int) float64 {
		value, _ := math.Lgamma(float64(n + 1))
		return value
	}
	return logFactorial(2*words-2) - logFactorial(words-1) - logFactorial(words)
}

package model

// Predictor reads a sentence from the left, and says how expected each token is.
type Predictor interface {
	// Predict also takes no tokens, and then tells how sentences begin.
	Predict(tokens []string, detail Detail) Prediction
}

// Detail asks for the parts of a prediction that need the whole distribution
// of the next word, and so cost more.
type Detail struct {
	Entropy bool
	Next    int // how many of the likeliest next words to list at each step
}

// Prediction is the probability of a sentence, word by word.
type Prediction struct {
	Score

	// Steps has one entry for each token and a last one for the sentence's
	// end, whatever the status, unless it is TooLong. The surprisals of the
	// steps that are not Ignored sum to -LogProb / ln 2.
	Steps []Step
}

// Step is what a model expected after the tokens before one place.
type Step struct {
	// Surprisal is in bits. It is +Inf at the token where the sentence becomes
	// impossible, and at every step after that.
	Surprisal float64
	// Entropy, in bits, is that of what could have come at this place, the
	// sentence's end included. It is 0 once the sentence is impossible.
	Entropy float64
	Next    []NextWord // what could have come at this place, likeliest first

	Unknown bool // the model has not met the token
	Ignored bool // the model passes over the token, and the numbers are unset
}

// NextWord is one way for a sentence to go on.
type NextWord struct {
	Word        string // empty for the sentence's end
	Probability float64
}

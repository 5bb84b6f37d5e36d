package ensemble

import (
	"github.com/espalier-nlp/espalier/internal/forecast"
	"github.com/espalier-nlp/espalier/model"
)

// forecaster is a member that reads a sentence from the left.
type forecaster interface {
	// Forecast takes at most model.MaxTokens tokens.
	Forecast(tokens []string) forecast.Forecast
}

// Predict divides what Score gives among the words: at each, a member counts in
// proportion to the probability that it gave those before. It is only for the
// methods whose members have prefix probabilities.
func (e *Ensemble) Predict(tokens []string, detail model.Detail) model.Prediction {
	if len(tokens) > model.MaxTokens {
		return model.Prediction{Score: e.members[0].Score(tokens)}
	}
	forecasts := make([]forecast.Forecast, len(e.members))
	for i, member := range e.members {
		forecasts[i] = member.(forecaster).Forecast(tokens)
	}
	return forecast.Predict(detail, forecasts...)
}

// FoldsCase reports whether the members take "The" and "the" for one word.
func (e *Ensemble) FoldsCase() bool { return foldsCase(e.members[0]) }

func foldsCase(learned any) bool {
	folder, mayFold := learned.(CaseFolder)
	return mayFold && folder.FoldsCase()
}

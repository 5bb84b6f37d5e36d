package fit

import (
	"errors"
	"fmt"

	"github.com/espalier-nlp/espalier/lexicon"
	"github.com/espalier-nlp/espalier/model"
)

// ShortEnough numbers the sentences of a text that have at most longest tokens. It
// notes how many it leaves out, and fails if that is all of them.
func ShortEnough(text *lexicon.Text, longest int, run model.Run) ([]int32, error) {
	chosen := make([]int32, 0, text.Len())
	for i := range text.Len() {
		if len(text.Sentence(i)) <= longest {
			chosen = append(chosen, int32(i))
		}
	}
	switch long := text.Len() - len(chosen); {
	case text.Len() == 0:
		return nil, errors.New("there are no sentences to learn from")
	case long == text.Len():
		return nil, fmt.Errorf("every sentence has more than %d tokens; split the text into shorter ones, or raise --max-length", longest)
	case long > 0:
		run.Note("leaving out %d of %d sentences, for having more than %d tokens", long, text.Len(), longest)
	}
	return chosen, nil
}

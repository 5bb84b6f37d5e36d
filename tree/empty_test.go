package tree

import (
	"slices"
	"testing"
)

func TestEmptyPhrasesHoldNoWords(t *testing.T) {
	root := &Node{Label: "S", Children: []*Node{{Label: "A", Children: []*Node{{Label: "O"}}}, {Word: "z"}}}
	if got := root.String(); got != "(S (A (O )) z)" {
		t.Errorf("written as %s", got)
	}
	if !slices.Equal(root.Words(), []string{"z"}) || len(root.Brackets()) != 1 {
		t.Errorf("words %q, brackets %v", root.Words(), root.Brackets())
	}
	if got := RemoveTraces(root).String(); got != "(S z)" {
		t.Errorf("without empty elements: %s", got)
	}
}

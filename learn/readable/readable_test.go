package readable

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/espalier-nlp/espalier/lexicon"
	"github.com/espalier-nlp/espalier/model"
	"github.com/espalier-nlp/espalier/tree"
)

func textOf(lines ...string) *lexicon.Text {
	text := new(lexicon.Text)
	for _, line := range lines {
		text.Add(strings.Fields(line), nil)
	}
	return text
}

// pets builds one grammar from trees or from rules, and takes it through an archive.
func pets(t *testing.T, fromTrees bool) (*Model, model.Archive) {
	t.Helper()
	corpus, err := NewCorpus(textOf("the cat runs", "The cat runs", "the dog sleeps"), model.Options{}, 10, model.Run{})
	if err != nil {
		t.Fatal(err)
	}
	b := NewBuilder(corpus)
	for _, words := range corpus.Sentences {
		if fromTrees {
			b.AddTree(tree.Build(corpus.Spell(words), []string{"", "N", ""}, []tree.Bracket{{Label: "S", End: 3}, {Label: "NP", End: 2}}), 1)
			continue
		}
		b.Add(1, b.Start, b.Category("NP"), b.Terminal(words[2]))
		b.Add(1, b.Category("NP"), b.Terminal(words[0]), b.Category("N"))
		b.Add(1, b.Category("N"), b.Terminal(words[1]))
	}
	m, err := b.Model()
	if err != nil {
		t.Fatal(err)
	}
	archive := model.NewArchive()
	if err := m.Store(archive); err != nil {
		t.Fatal(err)
	}
	if m, err = Open(archive); err != nil {
		t.Fatal(err)
	}
	return m, archive
}

func TestOnlyDerivedSentencesAreAcceptedButAllGetTrees(t *testing.T) {
	for _, fromTrees := range []bool{true, false} {
		m, _ := pets(t, fromTrees)
		for _, c := range []struct {
			sentence, tree string
			probability    float64
		}{
			{"THE dog runs", "(S (NP THE (N dog)) runs)", 2.0 / 9},
			{"the emu runs", "(S (NP the (N emu)) runs)", 0},
			{"runs the cat", "(S runs (NP the (N cat)))", 0},
			{"runs", "(S runs)", 0},
		} {
			tokens := strings.Fields(c.sentence)
			parse, score := m.Parse(tokens), m.Score(tokens)
			if parse.Tree.String() != c.tree || (parse.Status == model.Fallback) != (c.probability == 0) {
				t.Errorf("%s: %s %v", c.sentence, parse.Status, parse.Tree)
			}
			if math.Abs(math.Exp(score.LogProb)-c.probability) > 1e-12 || (score.Status == model.Rejected) != (c.probability == 0) {
				t.Errorf("%s: %+v", c.sentence, score)
			}
		}
		categories := m.Describe().Categories
		phrase := categories[slices.IndexFunc(categories, func(c model.Category) bool { return c.Label == "NP" })]
		if !slices.Equal(phrase.Examples, []string{"the cat", "the dog"}) {
			t.Errorf("examples: %q", phrase.Examples)
		}
	}
}

func TestASentenceTooLongForAChartKeepsItsTokens(t *testing.T) {
	m, _ := pets(t, true)
	tokens := slices.Repeat([]string{"the", "cat", "purrs"}, model.MaxTokens)
	if parse := m.Parse(tokens); parse.Status != model.Fallback || !slices.Equal(parse.Tree.Words(), tokens) {
		t.Errorf("%s %v", parse.Status, parse.Tree)
	}
}

func TestDamagedArchivesAreRefused(t *testing.T) {
	for _, name := range []string{grammarName, documentName} {
		for _, damage := range []string{"null", "{}", `{"start":0,"names":["S"],"terminals":[false]}`} {
			_, archive := pets(t, true)
			archive.Documents[name] = []byte(damage)
			if _, err := Load(archive); err == nil {
				t.Errorf("%s = %s was loaded", name, damage)
			}
		}
	}
}

func TestLongSentencesAreLeftOut(t *testing.T) {
	text, note := textOf("a b c", "a b"), ""
	corpus, err := NewCorpus(text, model.Options{}, 2, model.Run{Progress: func(p model.Progress) { note = p.Note }})
	if err != nil || len(corpus.Sentences) != 1 || !strings.Contains(note, "1 of 2") {
		t.Errorf("%v, %v, %q", corpus, err, note)
	}
	if _, err := NewCorpus(text, model.Options{}, 1, model.Run{}); err == nil {
		t.Error("a corpus without sentences was made")
	}
}

func TestPiecesAreJoinedWithinPunctuationAndTowardsTheHead(t *testing.T) {
	m, _ := pets(t, true)
	for _, c := range []struct {
		sentence string
		headLast bool
		tree     string
	}{
		{"runs sleeps the cat runs", false, "(S runs (X sleeps (X (NP the (N cat)) runs)))"},
		{"runs sleeps the cat runs", true, "(S (X (X runs sleeps) (NP the (N cat))) runs)"},
		{"runs runs runs , sleeps - sleeps runs .", false, "(S (X runs (X runs runs)) , (X (X sleeps - sleeps) runs) .)"},
		{"runs « sleeps ; the cat » runs", false, "(S runs (X (X « sleeps ; (NP the (N cat)) ») runs))"},
		{"! !", true, "(S ! !)"},
	} {
		m.stored.HeadLast = c.headLast
		if parse := m.Parse(strings.Fields(c.sentence)); parse.Status != model.Fallback || parse.Tree.String() != c.tree {
			t.Errorf("%s: %s %v", c.sentence, parse.Status, parse.Tree)
		}
	}
}

//go:build unix

package bench

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/espalier-nlp/espalier"
	"github.com/espalier-nlp/espalier/corpus"
	"github.com/espalier-nlp/espalier/eval"
	"github.com/espalier-nlp/espalier/model"
	"github.com/espalier-nlp/espalier/tree"
)

// BenchmarkLatent trains on each treebank, and parses the plain words of its dev
// sentences of up to 40 words. BERKELEY_JAR names the Berkeley parser 1.7. It trains
// for most of an hour on craft, unless the folder BERKELEY_GRAMMARS has craft.gr.
func BenchmarkLatent(b *testing.B) {
	for _, name := range []string{"wsj", "craft", "sinica", "japanese"} {
		b.Run(name, func(b *testing.B) {
			l := latentRun{train: sentencesOf(b, name+"/train.mrg"), path: filepath.Join(b.TempDir(), "latent.esp")}
			l.berkeley = filepath.Join(cmp.Or(os.Getenv("BERKELEY_GRAMMARS"), b.TempDir()), name+".gr")
			l.dev = slices.DeleteFunc(sentencesOf(b, name+"/dev.mrg"), func(s corpus.Sentence) bool {
				words := tree.RemovePunctuation(tree.RemoveTraces(s.Tree)).Len()
				return words == 0 || words > 40
			})
			b.Run("train", l.timeTraining)
			b.Run("load", l.timeLoading)
			b.Run("parse", l.timeParsing)
			b.Run("200-words", l.timeLongSentence)
		})
	}
}

type latentRun struct {
	train, dev     []corpus.Sentence
	path, berkeley string // of each parser's model
	model          *espalier.Model
}

func (l *latentRun) learn(b *testing.B) {
	sentences := func(yield func(corpus.Sentence, error) bool) {
		for i := 0; i < len(l.train) && yield(l.train[i], nil); i++ {
		}
	}
	var err error
	if l.model, err = espalier.Train(b.Context(), sentences, espalier.Options{Method: "latent"}, espalier.Run{}); err != nil {
		b.Fatal(err)
	}
}

// trained serves a benchmark that is run without that of training.
func (l *latentRun) trained(b *testing.B) *espalier.Model {
	if l.model == nil {
		l.learn(b)
	}
	return l.model
}

func (l *latentRun) berkeleyIsTrained() bool {
	_, err := os.Stat(l.berkeley)
	return err == nil
}

func (l *latentRun) trainBerkeley(b *testing.B, jar string) time.Duration {
	var trees strings.Builder
	for _, sentence := range l.train {
		root := &tree.Node{Label: "ROOT", Children: []*tree.Node{tree.StripFunctionTags(tree.Unwrap(tree.RemoveTraces(sentence.Tree)))}}
		trees.Write(append(root.AppendBrackets(nil, true), '\n'))
	}
	_, used := runProgram(b, "java", "-XX:+UseSerialGC", "-Xmx6g", "-cp", jar, "edu.berkeley.nlp.PCFGLA.GrammarTrainer",
		"-path", temporaryFile(b, trees.String()), "-out", l.berkeley, "-treebank", "SINGLEFILE", "-SMcycles", "5")
	return used
}

func (l *latentRun) timeTraining(b *testing.B) {
	own := processorTime(b, func() { l.learn(b) })
	if !l.berkeleyIsTrained() {
		reportRatio(b, own, "BERKELEY_JAR", func(jar string) time.Duration { return l.trainBerkeley(b, jar) })
	}
}

func (l *latentRun) timeLoading(b *testing.B) {
	if err := espalier.Save(l.path, l.trained(b)); err != nil {
		b.Fatal(err)
	}
	processorTime(b, func() {
		if _, err := espalier.Load(l.path); err != nil {
			b.Fatal(err)
		}
	})
}

func (l *latentRun) timeParsing(b *testing.B) {
	parser, parsed := l.trained(b).Learned().(model.Parser), make([]corpus.Sentence, len(l.dev))
	own := processorTime(b, func() {
		for i, sentence := range l.dev {
			parsed[i].Tree = parser.Parse(sentence.Tokens).Tree
		}
	})
	b.ReportMetric(float64(len(l.dev))/own.Seconds(), "sentences/s")
	b.ReportMetric(l.score(b, parsed), "F1")
	reportRatio(b, own, "BERKELEY_JAR", func(jar string) time.Duration {
		if !l.berkeleyIsTrained() {
			l.trainBerkeley(b, jar)
		}
		parse := func(sentences []corpus.Sentence) time.Duration {
			var text [][]string
			for _, sentence := range sentences {
				text = append(text, tree.MapWords(tree.RemoveTraces(sentence.Tree), tree.Escape).Words())
			}
			_, used := runProgram(b, "java", "-XX:+UseSerialGC", "-jar", jar, "-gr", l.berkeley, "-inputFile", sentenceFile(b, text))
			return used
		}
		return parse(l.dev) - parse(nil) // less the time to load
	})
}

func (l *latentRun) score(b *testing.B, parsed []corpus.Sentence) float64 {
	report, err := eval.Labels(l.dev, parsed, eval.LabelOptions{})
	if err != nil {
		b.Fatal(err)
	}
	return float64(report.F1)
}

func (l *latentRun) timeLongSentence(b *testing.B) {
	var words []string
	for _, sentence := range l.dev {
		words = append(words, sentence.Tokens...)
	}
	parser := l.trained(b).Learned().(model.Parser)
	processorTime(b, func() {
		if parse := parser.Parse(words[:200]); parse.Status != model.OK {
			b.Fatal(parse.Reason)
		}
	})
}

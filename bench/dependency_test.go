//go:build unix

package bench

import (
	"slices"
	"testing"
	"time"

	"github.com/espalier-nlp/espalier"
	"github.com/espalier-nlp/espalier/corpus"
	"github.com/espalier-nlp/espalier/tree"
)

// timeDMVCCM prints the processor time of dmvccm's second EM pass over some lines of tags.
// The package must be on PYTHONPATH.
const timeDMVCCM = `
import sys, time
from dmvccm import ccm, dmv
class Tags:
    def tagged_sents(self):
        return [[(tag, tag) for tag in line.split()] for line in open(sys.argv[2])]
    def parsed_sents(self):
        return []
    get_trees = parsed_sents
learner = {"ccm": ccm.CCM, "dmv": dmv.DMV}[sys.argv[1]](Tags())
learner.MStep()
began = time.clock()
learner.MStep()
print(time.clock() - began)
`

// shortTags are the tags of the wsj sentences of at most ten words, without punctuation.
func shortTags(b *testing.B) (short [][]string) {
	for _, s := range slices.Concat(sentencesOf(b, "wsj/train.dp"), sentencesOf(b, "wsj/dev.dp")) {
		if tags := slices.DeleteFunc(s.Tags, tree.IsPunctuationTag); 0 < len(tags) && len(tags) <= 10 {
			short = append(short, tags)
		}
	}
	return short
}

// BenchmarkDependencyPass times whole runs on one thread, and charges all of it to the passes.
func BenchmarkDependencyPass(b *testing.B) {
	const passes = 40
	sentences := shortTags(b)
	stream := func(yield func(corpus.Sentence, error) bool) {
		for _, tags := range sentences {
			if !yield(corpus.Sentence{Tokens: tags, Tags: tags}, nil) {
				return
			}
		}
	}
	for _, options := range []espalier.Options{{Method: "ccm"}, {Method: "dmv", Published: true}} {
		options.Tags, options.Iterations = true, passes
		b.Run(options.Method, func(b *testing.B) {
			own := processorTime(b, func() {
				if _, err := espalier.Induce(b.Context(), stream, options, espalier.Run{Threads: 1}); err != nil {
					b.Fatal(err)
				}
			})
			b.ReportMetric(own.Seconds()*1000/passes, "cpu-ms/pass")
			reportRatio(b, own, "DMVCCM_PYTHON", func(python string) time.Duration {
				output, _ := runProgram(b, python, "-c", timeDMVCCM, options.Method, sentenceFile(b, sentences))
				return time.Duration(passes * number(b, output) * float64(time.Second))
			})
		})
	}
}

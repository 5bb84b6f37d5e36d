//go:build unix

package bench

import (
	"slices"
	"testing"
	"time"

	"github.com/espalier-nlp/espalier"
	"github.com/espalier-nlp/espalier/corpus"
	"github.com/espalier-nlp/espalier/model"
)

// BenchmarkAlignment learns from every tenth sentence of craft, and then from all.
func BenchmarkAlignment(b *testing.B) {
	sentences := slices.Concat(sentencesOf(b, "craft/train.mrg"), sentencesOf(b, "craft/dev.mrg"))
	timeEvery := func(b *testing.B, stride int, options espalier.Options) time.Duration {
		some := func(yield func(corpus.Sentence, error) bool) {
			for i := 0; i < len(sentences) && yield(sentences[i], nil); {
				i += stride
			}
		}
		return processorTime(b, func() {
			if _, err := espalier.Induce(b.Context(), some, options, espalier.Run{}); err != nil {
				b.Fatal(err)
			}
		})
	}
	for _, variant := range []struct {
		name    string
		options espalier.Options
	}{
		{"adios", espalier.Options{Method: "adios", Seed: 1}},
		{"one-adios", espalier.Options{Method: "adios", Seed: 1, Members: 1}},
		{"suffix", espalier.Options{Method: "abl", Alignment: model.SuffixAlignment}},
		{"edit", espalier.Options{Method: "abl"}},
		{"emile", espalier.Options{Method: "emile"}},
		{"distributional", espalier.Options{Method: "distributional", Seed: 1}},
		{"chunk-merge", espalier.Options{Method: "chunk-merge"}},
		{"from-clusters", espalier.Options{Method: "chunk-merge", Seed: 1, FromClusters: true}},
	} {
		var tenth time.Duration
		b.Run(variant.name+"/tenth", func(b *testing.B) { tenth = timeEvery(b, 10, variant.options) })
		b.Run(variant.name+"/all", func(b *testing.B) {
			if all := timeEvery(b, 1, variant.options); tenth > 0 {
				b.ReportMetric(all.Seconds()/tenth.Seconds(), "×tenth")
			}
		})
	}
}

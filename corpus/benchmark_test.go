package corpus

import (
	"strings"
	"testing"
)

func BenchmarkRead(b *testing.B) {
	const line = "The old gardener , who did n't trust the weather , tied every young branch to the wall .\n"
	samples := map[Format]string{
		Tokens:   line,
		Chars:    line,
		Tagged:   strings.ReplaceAll(strings.ReplaceAll(line, " ", "/NN "), "\n", "/.\n"),
		Prose:    "The old gardener, who didn't trust the weather, tied every young branch\nto the wall. \"It will freeze tonight,\" he told Mrs. Okoro, and went in\nfor his tea.\n\n",
		Brackets: "( (S (NP-SBJ-1 (DT The) (JJ young) (NNS branches)) (VP (VBD were) (VP (VBN tied) (NP (-NONE- *-1)) (PP (TO to) (NP (DT the) (NN wall))))) (. .)))\n",
		CoNLLU:   fullCoNLLU,
	}
	for _, format := range Formats() {
		text := strings.Repeat(samples[format], 1<<20/len(samples[format]))
		b.Run(string(format), func(b *testing.B) {
			b.SetBytes(int64(len(text)))
			b.ReportAllocs()
			for b.Loop() {
				reader, err := NewReader(strings.NewReader(text), "in", ReadOptions{Format: format})
				if err != nil {
					b.Fatal(err)
				}
				for _, err := range reader.All() {
					if err != nil {
						b.Fatal(err)
					}
				}
			}
		})
	}
}

package bench

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/espalier-nlp/espalier"
	"github.com/espalier-nlp/espalier/corpus"
	"github.com/espalier-nlp/espalier/experiment"
)

func adiosOn(b *testing.B, sentences []corpus.Sentence, options espalier.Options) *espalier.Model {
	b.Helper()
	options.Method, options.Seed = "adios", 1
	learned, err := espalier.Induce(b.Context(), func(yield func(corpus.Sentence, error) bool) {
		for i := 0; i < len(sentences) && yield(sentences[i], nil); {
			i++
		}
	}, options, espalier.Run{})
	if err != nil {
		b.Fatal(err)
	}
	return learned
}

func lessonsFrom(b *testing.B, path string, count int) (teacher *espalier.Model, lessons []corpus.Sentence) {
	b.Helper()
	teacher, err := espalier.Load(path)
	if err != nil {
		b.Fatal(err)
	}
	for sample, err := range teacher.Generate(espalier.GenerateOptions{Count: count, Seed: 1}) {
		if err != nil {
			b.Fatal(err)
		}
		lessons = append(lessons, corpus.Sentence{Tokens: sample.Tokens})
	}
	return teacher, lessons
}

// eachVariant runs a benchmark with the defaults, and with the method as published.
func eachVariant(b *testing.B, path string, run func(*testing.B, espalier.Options)) {
	b.Helper()
	name := strings.TrimSuffix(filepath.Base(path), filepath.Ext(path))
	b.Run(name+"/default", func(b *testing.B) { run(b, espalier.Options{}) })
	b.Run(name+"/published", func(b *testing.B) { run(b, espalier.Options{Published: true}) })
}

// BenchmarkAdiosTeachers learns from 2,000 sentences, and is judged on unseen ones.
func BenchmarkAdiosTeachers(b *testing.B) {
	paths, _ := filepath.Glob("testdata/teachers/*.pcfg")
	if data := os.Getenv("ESPALIER_DATA"); data != "" {
		paths = append(paths, filepath.Join(data, "grammars/teacher.pcfg"))
	}
	for _, path := range paths {
		eachVariant(b, path, func(b *testing.B, options espalier.Options) {
			teacher, lessons := lessonsFrom(b, path, 4000)
			var learned *espalier.Model
			for b.Loop() {
				learned = adiosOn(b, lessons[:2000], options)
			}
			verdict, err := experiment.Judge{Train: lessons[:2000], HeldOut: lessons[2000:], Teacher: teacher, Seed: 2}.Measure(b.Context(), learned)
			if err != nil {
				b.Fatal(err)
			}
			b.ReportMetric(float64(verdict.Accepted)/float64(verdict.Sentences), "recall")
			b.ReportMetric(float64(verdict.Grammatical)/float64(verdict.Generated), "precision")
		})
	}
}

// BenchmarkAdiosWords finds the spaces in a text cut at .!?;: and left with only its
// letters, in lower case. The ends of lines do not count as boundaries.
func BenchmarkAdiosWords(b *testing.B) {
	marks, letters := regexp.MustCompile(`[.!?;:]`), regexp.MustCompile(`\pL+`)
	for _, name := range []string{"alice.txt", "genesis/german.txt"} {
		eachVariant(b, name, func(b *testing.B, options espalier.Options) {
			text, err := os.ReadFile(filepath.Join(setting(b, "ESPALIER_DATA", "the folder of corpora"), "text", name))
			if err != nil {
				b.Fatal(err)
			}
			var gold [][]string
			var lines []corpus.Sentence
			for _, line := range marks.Split(strings.ToLower(strings.ReplaceAll(string(text), "'", "")), -1) {
				if words := letters.FindAllString(line, -1); words != nil {
					gold, lines = append(gold, words), append(lines, corpus.Sentence{Tokens: strings.Split(strings.Join(words, ""), "")})
				}
			}
			var learned *espalier.Model
			for options.Characters = true; b.Loop(); {
				learned = adiosOn(b, lines, options)
			}
			var right, found, wanted float64
			for i, line := range lines {
				parse, err := learned.Parse(line)
				if err != nil {
					b.Fatal(err)
				}
				own, truth := boundaries(parse.Segments), boundaries(gold[i])
				found, wanted = found+float64(len(own)), wanted+float64(len(truth))
				right += float64(len(slices.DeleteFunc(own, func(at int) bool { return !slices.Contains(truth, at) })))
			}
			b.ReportMetric(right/found, "precision")
			b.ReportMetric(right/wanted, "recall")
			b.ReportMetric(2*right/(found+wanted), "F")
		})
	}
}

func boundaries(words []string) (places []int) {
	at := 0
	for _, word := range words[:len(words)-1] {
		at += len(word)
		places = append(places, at)
	}
	return places
}

package espalier

import (
	"bytes"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/espalier-nlp/espalier/corpus"
	"github.com/espalier-nlp/espalier/model"
)

func TestAlignmentMethodsDeriveTheirTextAtAnyThreadCount(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	// The last has words enough for distributional to class them.
	for _, words := range []int{1, 2, 5, 20, 300} {
		lines := make([]string, 100)
		for i := range lines {
			for range 1 + random.IntN(6) {
				lines[i] += " w" + strconv.Itoa(random.IntN(1+random.IntN(words)))
			}
		}
		for _, options := range []Options{
			{Method: "abl"}, {Method: "emile"}, {Method: "distributional"}, {Method: "chunk-merge"}, {Method: "chunk-merge", FromClusters: true},
		} {
			var files [2][]byte
			for i := range files {
				learned, err := Induce(t.Context(), text(lines...), options, Run{Threads: 1 + 2*i})
				check(t, err)
				for _, line := range lines {
					if score, _ := learned.Score(corpus.Sentence{Tokens: strings.Fields(line)}); score.Status != model.OK {
						t.Fatalf("%s: %q is %s", learned.Flags(), line, score.Status)
					}
				}
				path := filepath.Join(t.TempDir(), "m.esp")
				check(t, Save(path, learned))
				files[i], err = os.ReadFile(path)
				check(t, err)
			}
			if !bytes.Equal(files[0], files[1]) {
				t.Errorf("%s on %d words depends on the threads", options.Method, words)
			}
		}
	}
}

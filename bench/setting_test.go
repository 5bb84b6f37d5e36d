package bench

import (
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/espalier-nlp/espalier/corpus"
)

// setting reads a variable that says where something is, or skips.
func setting(b *testing.B, name, what string) string {
	b.Helper()
	value := os.Getenv(name)
	if value == "" {
		b.Skipf("set %s to %s", name, what)
	}
	return value
}

func sentencesOf(b *testing.B, name string) (sentences []corpus.Sentence) {
	b.Helper()
	reader, err := corpus.Open(filepath.Join(setting(b, "ESPALIER_DATA", "the folder of corpora"), name), corpus.ReadOptions{})
	if err != nil {
		b.Fatal(err)
	}
	defer reader.Close()
	for sentence, err := range reader.All() {
		if err != nil {
			b.Fatal(err)
		}
		sentences = append(sentences, sentence)
	}
	return sentences
}

// figureFrom runs a peer on one thread, and returns the number that it prints.
func figureFrom(b *testing.B, peer *exec.Cmd) float64 {
	b.Helper()
	// An inherited OPENBLAS_CORETYPE would hold OpenBLAS to an older kernel.
	for _, variable := range os.Environ() {
		if !strings.HasPrefix(variable, "OPENBLAS_") {
			peer.Env = append(peer.Env, variable)
		}
	}
	peer.Env, peer.Stderr = append(peer.Env, "OPENBLAS_NUM_THREADS=1", "OMP_NUM_THREADS=1"), os.Stderr
	if kernel := os.Getenv("PEER_CORETYPE"); kernel != "" {
		peer.Env = append(peer.Env, "OPENBLAS_CORETYPE="+kernel)
	}
	output, err := peer.Output()
	if err != nil {
		b.Fatalf("%s: %v", peer, err)
	}
	figure, err := strconv.ParseFloat(strings.TrimSpace(string(output)), 64)
	if err != nil {
		b.Fatal(err)
	}
	return figure
}

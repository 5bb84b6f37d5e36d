//go:build unix

package main

import (
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"regexp"
	"strings"
)

// peers are the benchmarks of package bench that time another program, by the
// variable that says where it is.
var peers = []struct{ variable, name, benchmark string }{
	{"OPENBLAS", "OpenBLAS", "Product"},
	{"TN_PCFG", "FastTNPCFG", "NeuralTraining/FastTNPCFG"},
	{"NLTK_PYTHON", "NLTK", "ATIS"},
	{"LLNCKY", "llncky", "Viterbi$"},
	{"JOHNSON_IO", "io", "EM$"},
	{"DMVCCM_PYTHON", "dmvccm", "DependencyPass"},
	{"BERKELEY_JAR", "Berkeley Parser", "Latent/wsj/(train|parse)"},
}

var peerRatio = regexp.MustCompile(`(?m)^Benchmark(\S+?)(?:-\d+)?\s.*?(\S+) ×`)

func printPeers(ctx context.Context, out io.Writer) error {
	header := "\n| benchmark | peer | times as fast |\n|---|---|--:|\n"
	for _, peer := range peers {
		if os.Getenv(peer.variable) == "" {
			continue
		}
		output, err := exec.CommandContext(ctx, "go", "test", "github.com/espalier-nlp/espalier/bench",
			"-run", "^$", "-bench", peer.benchmark, "-benchtime", "1x", "-timeout", "0", "-v").CombinedOutput()
		ratios := peerRatio.FindAllStringSubmatch(string(output), -1)
		if err != nil || ratios == nil {
			return fmt.Errorf("there is no comparison with %s: %s", peer.name, strings.TrimSpace(string(output)))
		}
		fmt.Fprint(out, header)
		header = ""
		for _, ratio := range ratios {
			printRow(out, []string{"`" + ratio[1] + "`", peer.name, ratio[2]})
		}
	}
	return nil
}

//go:build unix

package cli

import (
	"bufio"
	"io"
	"net/http"
	"os"
	"strings"
	"testing"

	"github.com/espalier-nlp/espalier/model"
	"github.com/espalier-nlp/espalier/tree"
)

func TestServeAnswersOnLoopbackAsParseDoes(t *testing.T) {
	const sentence = "Ines sees a pear near the wall"
	parse := program(t, "parse example:garden --to jsonl --nbest 2 --count")
	parse.Stdin = strings.NewReader(sentence)
	record, err := parse.Output()
	check(t, err)

	for _, call := range []string{"serve example:garden --port 0", "serve example:garden --port 0 --host="} {
		server := program(t, call)
		output, err := server.StdoutPipe()
		check(t, err)
		check(t, server.Start())
		address, err := bufio.NewReader(output).ReadString('\n')
		if !strings.HasPrefix(address, "http://127.0.0.1:") {
			t.Fatalf("%s printed %q (%v)", call, address, err)
		}
		response, err := http.Post(strings.TrimSpace(address)+"api/parse", "", strings.NewReader(`{"text": "`+sentence+`", "nbest": 2, "count": true}`))
		check(t, err)
		got, err := io.ReadAll(response.Body)
		if response.Body.Close(); string(got) != `{"records":[`+strings.TrimSpace(string(record))+"]}\n" {
			t.Errorf("got %s (%v), want %s", got, err, record)
		}
		again := program(t, "serve --port "+strings.Trim(address[len("http://127.0.0.1:"):], "/\n"))
		if message, err := again.CombinedOutput(); err == nil || !strings.Contains(string(message), "try another --port") {
			t.Errorf("a second server on the port said %q (%v)", message, err)
		}
		check(t, server.Process.Signal(os.Interrupt))
		check(t, server.Wait())
	}
}

func TestDependenciesAreDrawnAsArcs(t *testing.T) {
	words := []string{"owls", "hoot"}
	got := drawing(model.Parse{Status: model.OK, Tree: tree.Build(words, nil, []tree.Bracket{{Label: "X", End: 2}}), Dependencies: &tree.Dependencies{Heads: []int{2, 0}}})
	if strings.Count(got, "▼") != 2 || strings.Contains(got, "X") {
		t.Errorf("got\n%s", got)
	}
}

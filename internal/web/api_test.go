package web

import (
	"fmt"
	"math"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/espalier-nlp/espalier"
	"github.com/espalier-nlp/espalier/internal/gallery"
	"github.com/espalier-nlp/espalier/internal/record"
	"github.com/espalier-nlp/espalier/model"
)

const sums = "E -> E '+' E [0.25] | 'n' [0.75]"

func sum(terms int) string { return strings.Repeat("n + ", terms-1) + "n" }

func TestRepliesAreTheCommandLinesRecords(t *testing.T) {
	c := start(t, Config{Model: must(espalier.Load("example:garden")), ModelName: "garden.esp"})
	const coin = "S -> 'a' [0.5] | 'b' [0.5]"
	for _, test := range []struct {
		path    string
		request object
		want    string
	}{
		{"parse", object{"grammar": coin, "text": "a\n\nc", "count": true}, `
{"line":1,"status":"ok","tokens":["a"],"parses":[{"tree":"(S a)","logprob":-0.6931471805599453}],"count":"1"},
{"line":3,"status":"rejected","reason":`},
		{"parse", object{"tokens": []string{"Ines", "rests"}}, `
{"line":1,"status":"ok","tokens":["Ines","rests"],"parses":[{"tree":"(S (NP (Name Ines)) (VP rests))"`},
		{"score", object{"grammar": coin, "text": "b", "per_word": true}, `
{"line":1,"status":"ok","tokens":["b"],"accepted":true,"logprob":-0.6931471805599453,"unknown":[],"surprisal":[1,0],"entropy":[1,0]}]}`},
		{"generate", object{"grammar": "S -> 'a' 'b'", "n": 2}, `
{"line":1,"status":"ok","tokens":["a","b"],"tree":"(S a b)","logprob":0},
{"line":2,`},
	} {
		want := `{"records":[` + test.want[1:]
		if status, got := c.post("/api/"+test.path, test.request); status != http.StatusOK || !strings.HasPrefix(string(got), want) {
			t.Errorf("%s of %v gave %d:\n%s\nwant:\n%s", test.path, test.request, status, got, want)
		}
	}
}

func TestGenerateFollowsItsOptions(t *testing.T) {
	c := start(t, Config{})
	sample := func(seed int) (sentences []string) {
		request := object{"model": "example:garden", "n": 30, "seed": seed, "min_length": 5, "max_length": 6, "unique": true}
		for _, sample := range c.ask[records[record.Sample]]("/api/generate", request).Records {
			if len(sample.Tokens) < 5 || len(sample.Tokens) > 6 {
				t.Errorf("%q has the wrong length", sample.Tokens)
			}
			sentences = append(sentences, strings.Join(sample.Tokens, " "))
		}
		return sentences
	}
	first := sample(0)
	if len(slices.Compact(slices.Sorted(slices.Values(first)))) != 30 || !slices.Equal(first, sample(0)) || slices.Equal(first, sample(1)) {
		t.Errorf("want 30 different sentences that depend on the seed alone, got %q", first)
	}
}

// A sum of n terms has as many trees as the Catalan number of n-1, all equally likely.
func TestAHundredClientsGetTheirOwnAnswers(t *testing.T) {
	c := start(t, Config{})
	var clients sync.WaitGroup
	for i := range 100 {
		clients.Go(func() {
			terms, trees, p := 1+i%25, 1, float64(1+i)/200
			for n := 1; n < terms; n++ {
				trees = trees * (4*n - 2) / (n + 1)
			}
			request := object{"grammar": fmt.Sprintf("E -> E '+' E [%v] | 'n' [%v]", p, 1-p), "text": sum(terms), "count": true}
			_, reply := c.post("/api/parse", request)
			logProb := float64(terms-1)*math.Log(p) + float64(terms)*math.Log(1-p)
			var got float64
			_, tail, _ := strings.Cut(string(reply), `"logprob":`)
			if _, err := fmt.Sscanf(tail, `%g}],"count":"`+fmt.Sprint(trees)+`"`, &got); err != nil || math.Abs(got-logProb) > 1e-6 {
				t.Errorf("client %d wants %d trees at %v, got %s", i, trees, logProb, reply)
			}
		})
	}
	clients.Wait()
}

func TestALongSentenceCostsOnlyItself(t *testing.T) {
	c := start(t, Config{})
	words := func(count int) string { return strings.Repeat("k ", count) + "\n" }
	request := object{"grammar": "S -> 'k' S | 'k'", "text": words(maxTokens) + words(maxTokens+1) + words(1)}
	for _, path := range []string{"/api/parse", "/api/score"} {
		var statuses []model.Status
		for _, head := range c.ask[records[record.Head]](path, request).Records {
			statuses = append(statuses, head.Status)
		}
		if !slices.Equal(statuses, []model.Status{model.OK, model.TooLong, model.OK}) {
			t.Errorf("%s gave %v", path, statuses)
		}
	}
}

func TestALateErrorFollowsTheRecords(t *testing.T) {
	c := start(t, Config{Model: must(espalier.Load("example:garden")).OverTags(), ModelName: "tags"})
	reply := c.ask[records[record.Parse]]("/api/parse", object{"text": "(S (Ines she) (rests sleeps))\n(S she sleeps)"})
	if len(reply.Records) != 1 || !strings.HasPrefix(reply.Error, "text:2: ") {
		t.Errorf("got %+v", reply)
	}
}

func TestWordsStayTextInRecords(t *testing.T) {
	c := start(t, Config{Model: induce(t, "a b", espalier.Options{Method: "right"}), ModelName: "right"})
	if got := c.ask[records[record.Parse]]("/api/parse", object{"tokens": gallery.Markup}).Records[0].Tokens; !slices.Equal(got, gallery.Markup) {
		t.Errorf("got %q", got)
	}
}

func TestBadRequestsAreExplained(t *testing.T) {
	c := start(t, Config{Model: induce(t, "a b", espalier.Options{Method: "right"}), ModelName: "right"})
	for _, test := range []struct {
		path   string
		body   any
		status int
		want   string
	}{
		{"/api/parse", "text=a", 400, "not a JSON object"},
		{"/api/parse", "{\"text\": \"\xff\"}", 400, "invalid UTF-8"},
		{"/api/parse", object{"sentence": "a"}, 400, `no field \"sentence\"`},
		{"/api/parse", object{"text": 1}, 400, `\"text\" has the wrong kind`},
		{"/api/parse", object{}, 400, "there are no sentences"},
		{"/api/parse", object{"tokens": []string{"a", ""}}, 400, "none of them empty"},
		{"/api/parse", object{"tokens": []string{"a"}, "text": "a"}, 400, "does not go with"},
		{"/api/parse", object{"text": "a", "from": "pdf"}, 400, "pdf"},
		{"/api/parse", object{"text": "a", "nbest": maxListed + 1}, 400, "from 1 to 100"},
		{"/api/parse", object{"text": "a", "nbest": 2}, 400, "which the method right lacks"},
		{"/api/parse", object{"text": strings.Repeat("a\n", maxSentences+1), "from": "tokens"}, 413, "over 1000 sentences"},
		{"/api/parse", object{"grammar": sums + "\nE -> 'open", "text": "n"}, 400, `"line":2`},
		{"/api/parse", object{"grammar": "", "text": "n"}, 400, "grammar"},
		{"/api/parse", object{"grammar": sums, "model": "right"}, 400, "not both"},
		{"/api/score", object{"text": "a"}, 400, "which the method right lacks"},
		{"/api/generate", object{"grammar": sums, "n": maxSentences + 1}, 400, "from 1 to 1000"},
		{"/api/generate", object{"grammar": sums, "max_length": maxTokens + 1}, 400, "from 1 to 150"},
		{"/page/export", object{"grammar": sums, "to": "pdf"}, 400, "takes one of"},
		{"/page/learn", object{"text": "a", "method": "magic"}, 400, "has no method"},
		{"/page/learn", object{"text": "a", "settings": object{"steps": "-1"}}, 400, "steps: give a whole number"},
		{"/page/learn", object{"text": "a", "method": "left", "settings": object{"steps": "1"}}, 400, "does not take --steps"},
		{"/api/tag", object{}, 404, "POST a JSON object to /api/parse"},
		{"/page/stop/nothing", object{}, 404, "no such job"},
	} {
		if status, got := c.post(test.path, test.body); status != test.status || !strings.Contains(string(got), test.want) {
			t.Errorf("%s of %.60v gave %d %s; want %d and %s", test.path, test.body, status, got, test.status, test.want)
		}
	}
}

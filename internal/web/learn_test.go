package web

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json/v2"
	"io"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/espalier-nlp/espalier"
	"github.com/espalier-nlp/espalier/model"
)

const (
	smallText     = "the dog sees a cat\nthe cat sees a dog\na dog sleeps\nthe cat sleeps\n"
	smallTreebank = "(S (NP (DT the) (NN dog)) (VP (VBZ sees) (NP (DT a) (NN cat))))\n(S (NP (DT a) (NN cat)) (VP (VBZ sleeps)))\n"
)

func TestTheDownloadIsWhatInduceMakes(t *testing.T) {
	c := start(t, Config{})
	last := c.learned(object{"text": smallText, "settings": object{"members": "2", "steps": "3"}})
	var want bytes.Buffer
	if err := espalier.Write(&want, induce(t, smallText, espalier.Options{Seed: 1, Members: 2, Steps: 3})); err != nil {
		t.Fatal(err)
	}
	if _, got := c.post("/page/save", object{"model": last.Model.ID}); !bytes.Equal(got, want.Bytes()) {
		t.Errorf("the download has %d bytes, which are not the %d of the same model from the library", len(got), want.Len())
	}
}

func TestEveryMethodFillsTheViewsThatItCan(t *testing.T) {
	c := start(t, Config{})
	var offered form
	response := must(c.Client().Get(c.URL + "/page/form"))
	defer response.Body.Close()
	if err := json.UnmarshalRead(response.Body, &offered); err != nil || len(offered.Methods) < 2 {
		t.Fatal(offered, err)
	}
	for _, method := range offered.Methods {
		t.Run(method.Name, func(t *testing.T) {
			c := client{t, c.Server, c.workbench}
			settings := object{"effort": "quick"}
			for _, setting := range method.Settings {
				if setting.Option == espalier.Steps || setting.Option == espalier.Members {
					settings[string(setting.Option)] = "2"
				}
			}
			last := c.learned(object{"text": strings.Repeat(smallTreebank, 3), "method": method.Name, "settings": settings})
			if last.Model == nil {
				t.Fatal(last.Error)
			}
			can := func(capability espalier.Capability) bool { return slices.Contains(last.Model.Can, capability.Command) }
			found := c.ask[inspection]("/page/inspect", object{"model": last.Model.ID, "text": last.Model.Try})
			if can(espalier.Parsing) != (len(found.Drawings) > 0 && last.Preview != "") || can(espalier.Scoring) != (found.Score != nil) {
				t.Errorf("a model that can %v gave %+v", last.Model.Can, found)
			}
			for path, capability := range map[string]espalier.Capability{"/page/describe": espalier.Describing, "/api/generate": espalier.Generating} {
				if status, reply := c.post(path, object{"model": last.Model.ID}); can(capability) != (status == http.StatusOK) {
					t.Errorf("%s gave %d %s", path, status, reply)
				}
			}
		})
	}
}

// endless is a job that outlasts any test.
var endless = object{"text": smallText, "settings": object{"members": "1", "steps": "100000000"}}

// begin returns once the job is learning.
func (c client) begin(ctx context.Context) (job string, rest *bufio.Reader) {
	response := must(c.open(ctx, "/page/learn", endless))
	c.Cleanup(func() { response.Body.Close() })
	rest = bufio.NewReader(response.Body)
	for n := (news{}); n.Progress == nil; job = n.Job {
		if err := json.Unmarshal(must(rest.ReadBytes('\n')), &n); err != nil {
			c.Fatal(err)
		}
	}
	return job, rest
}

func TestStoppingKeepsTheModelSoFar(t *testing.T) {
	c := start(t, Config{})
	job, rest := c.begin(t.Context())
	c.ask[struct{}]("/page/stop/"+job, object{})
	if last := must(io.ReadAll(rest)); !bytes.Contains(last, []byte(`"finished":false`)) {
		t.Fatalf("the news ends with %s", last)
	}
	if found := c.ask[inspection]("/page/inspect", object{"model": "neural-1", "text": "a cat sleeps"}); found.Status != model.OK {
		t.Errorf("got %+v", found.Head)
	}
}

func TestJobsAreLimitedAndEndWithTheirClients(t *testing.T) {
	c := start(t, Config{})
	ctx, leave := context.WithCancel(t.Context())
	for range maxJobs {
		c.begin(ctx)
	}
	if status, reply := c.post("/page/learn", endless); status != http.StatusTooManyRequests {
		t.Errorf("one more gave %d %s", status, reply)
	}
	leave()
	c.await("no job runs", func() bool { return c.jobsRunning() == 0 })
	if kept := c.workbench.shelf.entries()[0]; kept.Method != "grammar" {
		t.Errorf("%s was kept", kept.ID)
	}
}

func TestOnlyTheNewestModelsAreKept(t *testing.T) {
	c := start(t, Config{})
	for range maxLearned + 1 {
		c.learned(object{"text": smallText, "method": "left"})
	}
	for id, want := range map[string]int{"left-1": 404, "left-2": 200, "example:garden": 200} {
		if status, _ := c.post("/api/parse", object{"model": id, "text": "a"}); status != want {
			t.Errorf("%s gave %d", id, status)
		}
	}
}

func TestLearningFromAGrammarDrawsItsCurve(t *testing.T) {
	c := start(t, Config{})
	last := c.learned(object{"text": "n + n\nn\n", "method": "inside-outside", "grammar": sums})
	if last.Model == nil || !strings.Contains(last.Curve, "bits per token") {
		t.Errorf("got %+v", last)
	}
}

func TestAModelThatCannotRankStillOffersAlternatives(t *testing.T) {
	c := start(t, Config{Model: induce(t, smallText, espalier.Options{Members: 2, Steps: 1}), ModelName: "raw"})
	found := c.ask[inspection]("/page/inspect", object{"text": "a cat sees the dog the cat sees a dog."})
	trees := map[string]bool{}
	for _, parse := range found.Parses {
		trees[parse.Tree] = true
	}
	if len(trees) < 2 || len(trees) != len(found.Drawings) || found.Spans == "" {
		t.Errorf("got %d drawings of %v", len(found.Drawings), found.Parses)
	}
}
